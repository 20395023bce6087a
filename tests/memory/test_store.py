import asyncio
import itertools
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import AsyncSqliteStore, SqliteStore

from etapp_langgraph import (
    EtappError,
    aload_memory,
    asave_memory,
    aupdate_memory,
    load_memory,
    save_memory,
    update_memory,
)


@pytest.fixture(params=["memory", "sqlite"])
def store(request, tmp_path):
    if request.param == "memory":
        yield InMemoryStore()
    else:
        with SqliteStore.from_conn_string(str(tmp_path / "store.db")) as store:
            store.setup()
            yield store


def everything_in(store):
    return json.dumps([item.value for item in store.search(("etapp",), limit=1000)])


def test_a_new_user_starts_empty(store):
    assert load_memory(store, "new") == {"profile": {}, "preferences": {}, "facts": []}


def test_an_update_keeps_the_rest_of_a_format_1_record(store):
    record = {"profile": {"name": "Noor"}, "preferences": {"food": {"allergies": ["peanuts"], "spice": "mild"}}}
    store.put(("etapp", "memory"), "noor@example.com", record)
    update_memory(store, "noor@example.com", preferences={"food": {"spice": "hot"}, "music": {"volume": {"day": 3}}})
    update_memory(store, "noor@example.com", profile={"age": 30}, preferences={"music": {"volume": {"night": 1}}})

    assert load_memory(store, "noor@example.com") == {
        "profile": {"name": "Noor", "age": 30},
        "preferences": {
            "food": {"allergies": ["peanuts"], "spice": "hot"},
            "music": {"volume": {"day": 3, "night": 1}},
        },
        "facts": [],
    }
    assert load_memory(store, "noor")["profile"] == {}


def test_none_takes_a_value_out_of_the_store_and_it_can_be_set_again(store):
    save_memory(store, 7, profile={"diagnosis": "gout", "name": "Ivo"})
    update_memory(store, 7, preferences={"food": {"avoid": "herring"}})
    update_memory(store, 7, profile={"diagnosis": None}, preferences={"food": None})
    assert "gout" not in everything_in(store) and "herring" not in everything_in(store)

    update_memory(store, 7, preferences={"food": {"spice": "hot"}})
    assert load_memory(store, 7) == {"profile": {"name": "Ivo"}, "preferences": {"food": {"spice": "hot"}}, "facts": []}


def test_saving_replaces_earlier_updates(store):
    update_memory(store, 7, profile={"age": 30})
    save_memory(store, 7, profile={"name": "Ivo"})
    assert load_memory(store, 7)["profile"] == {"name": "Ivo"}


def test_saving_alone_keeps_the_one_item_of_format_1(store):
    for name in ("Ivo", "Noor"):
        save_memory(store, 7, profile={"name": name})
    (item,) = store.search(("etapp",))
    assert (item.namespace, item.key) == (("etapp", "memory"), "7")
    assert item.value == {"profile": {"name": "Noor"}, "preferences": {}}


def test_the_later_update_holds_even_if_its_clock_is_behind(monkeypatch):
    store = InMemoryStore()
    update_memory(store, 7, profile={"age": 30})
    monkeypatch.setattr(time, "time_ns", lambda: 1)
    update_memory(store, 7, profile={"age": 31})
    assert load_memory(store, 7)["profile"] == {"age": 31}


def test_the_stores_time_to_live_applies(tmp_path):
    with SqliteStore.from_conn_string(str(tmp_path / "store.db"), ttl={"default_ttl": 60}) as store:
        store.setup()
        save_memory(store, 7, profile={"name": "Ivo"})
        update_memory(store, 8, profile={"age": 30})
        assert store.conn.execute("SELECT ttl_minutes FROM store").fetchall() == [(60,), (60,)]


def test_an_update_past_the_limit_is_refused_and_changes_nothing():
    store = InMemoryStore()
    with pytest.raises(EtappError, match="limit of 50,000"):
        update_memory(store, 7, profile=dict.fromkeys(map(str, range(50_001)), 1))
    assert everything_in(store) == "[]"


WRITES = st.tuples(st.sampled_from(["save", "set", "set", "delete"]), st.text("ab", min_size=1, max_size=3))


def nested(path, value):
    return {path[0]: nested(path[1:], value)} if path else value


def written(number, kind, path):
    """A save also has a second value, for a later deletion to leave in place."""
    profile = nested(path, None if kind == "delete" else f"<{number}>")
    return profile | {"c": f"<{number}c>"} if kind == "save" else profile


def after(writes):
    """The values that these writes leave, by path, when they are made one by one."""
    values = {}
    for number, (kind, path) in writes:
        values = {} if kind == "save" else {at: value for at, value in values.items() if not at.startswith(path)}
        if kind != "delete":
            values = {at: value for at, value in values.items() if not path.startswith(at)} | {path: f"<{number}>"}
        values |= {"c": f"<{number}c>"} if kind == "save" else {}
    return values


def by_path(facts, path=""):
    if not isinstance(facts, dict):
        return {path: facts}
    return {at: value for key in facts for at, value in by_path(facts[key], path + key).items()}


class SlowStore(BaseStore):
    """Lets other writers run before each batch, for as many turns as it is told."""

    def __init__(self, delays):
        self.items, self.delays = InMemoryStore(), iter(delays)

    def batch(self, ops):
        return self.items.batch(ops)

    async def abatch(self, ops):
        for _ in range(next(self.delays, 0)):
            await asyncio.sleep(0)
        return self.items.batch(ops)


@given(st.lists(WRITES, max_size=5), st.lists(WRITES, min_size=2, max_size=3), st.randoms(use_true_random=True))
def test_concurrent_writes_end_as_some_order_of_them_would_and_leave_nothing_else_stored(first, together, random):
    store, writes = SlowStore(random.choices([0, 1, 2, 9], k=100)), list(enumerate(first + together))

    def write(number, what):
        return (asave_memory if what[0] == "save" else aupdate_memory)(store, 7, profile=written(number, *what))

    async def play():
        for each in writes[: len(first)]:
            await write(*each)
        assert by_path(load_memory(store, 7)["profile"]) == after(writes[: len(first)])
        await asyncio.gather(*(write(*each) for each in writes[len(first) :]))

    asyncio.run(play())
    values = by_path(load_memory(store, 7)["profile"])
    assert values in [after([*writes[: len(first)], *order]) for order in itertools.permutations(writes[len(first) :])]
    assert set(re.findall(r"<\w+>", everything_in(store))) == set(values.values())


def test_concurrent_threads_lose_nothing(store):
    def work(number):
        update_memory(store, "noor", preferences={"food": {f"dish {number}": number}})
        return load_memory(store, "noor")["preferences"]["food"][f"dish {number}"]

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(work, range(120))) == list(range(120))
    assert len(load_memory(store, "noor")["preferences"]["food"]) == 120


async def test_concurrent_processes_lose_nothing_and_it_lasts_across_a_restart(tmp_path):
    path = str(tmp_path / "store.db")
    program = """
import sys
from langgraph.store.sqlite import SqliteStore
from etapp_langgraph import update_memory
with SqliteStore.from_conn_string(sys.argv[1]) as store:
    for number in range(25):
        update_memory(store, "noor", profile={f"{sys.argv[2]}{number}": number})
"""
    async with AsyncSqliteStore.from_conn_string(path) as store:
        await store.setup()
        await asyncio.gather(*(aupdate_memory(store, "noor", profile={f"c{n}": n}) for n in range(25)))
    writers = [subprocess.Popen([sys.executable, "-c", program, path, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]

    async with AsyncSqliteStore.from_conn_string(path) as store:
        assert (await aload_memory(store, "noor"))["profile"] == {f"{name}{n}": n for name in "abc" for n in range(25)}


@pytest.mark.parametrize(
    ("options", "message"),
    [({"profile": ["x"]}, "dict of facts"), ({"preferences": {"spice": "hot"}}, "dict for each category")],
)
def test_a_wrong_shape_is_named_and_changes_nothing(store, options, message):
    with pytest.raises(EtappError, match=message):
        update_memory(store, 7, **{"profile": {"age": 3}, **options})
    assert everything_in(store) == "[]"
