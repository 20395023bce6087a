import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import AsyncSqliteStore, SqliteStore

from etapp_langgraph import EtappError, aload_memory, aupdate_memory, load_memory, save_memory, update_memory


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
