"""Users' long-term memory in a LangGraph store.

A store has no transactions, so no item is read in order to be written back under its key. `save_memory` writes one
record. Each value from `update_memory` is a new item, which hides what it replaces until that has been deleted.
"""

import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any
from uuid import UUID, uuid4

from langgraph.store.base import BaseStore, GetOp, Item, Op, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore
from pydantic_core import PydanticSerializationError, to_jsonable_python
from typing_extensions import TypedDict

from etapp_langgraph.errors import EtappError
from etapp_langgraph.event_loop import run_blocking
from etapp_langgraph.memory.facts import LearnedFact, topic_key, topics_of
from etapp_langgraph.memory.versions import MemoryVersion, digest, leaves, merged, still_valid
from etapp_langgraph.schema.base import JsonDict

# The id is the key and not a namespace label, which cannot hold a dot and is searched by prefix.
NAMESPACE = ("etapp", "memory")
_MOST_ITEMS = 50_000
# PostgreSQL takes at most 65,535 parameters in a statement.
_WRITES_A_BATCH = 5_000
# InMemoryStore's search fails if another thread writes meanwhile.
_IN_MEMORY = threading.Lock()

UserId = str | int | UUID
_Address = tuple[tuple[str, ...], str]


class StoredMemory(TypedDict):
    profile: JsonDict
    preferences: dict[str, JsonDict]
    facts: list[JsonDict]
    """What the assistant has learned, oldest first. Each has a `topic`, `text`, `source` and `time`."""


def save_memory(
    store: BaseStore, user_id: UserId, *, profile: JsonDict, preferences: Mapping[str, JsonDict] | None = None
) -> None:
    """Replace a user's whole profile and preferences. To change some of them, use `update_memory`.

    Args:
        store: The store that the agent is compiled with.
        user_id: What the agent is invoked with as `user_id`.
        profile: Facts that are always shown.
        preferences: Facts by category, such as `{"music": {"volume": 30}}`.

    Raises:
        EtappError: The id is empty, or the facts are not JSON of that shape.
    """
    run_blocking(UserStore(store, user_id, blocking=True).save(profile, preferences or {}))


async def asave_memory(
    store: BaseStore, user_id: UserId, *, profile: JsonDict, preferences: Mapping[str, JsonDict] | None = None
) -> None:
    """`save_memory`, for an async store."""
    await UserStore(store, user_id).save(profile, preferences or {})


def update_memory(
    store: BaseStore,
    user_id: UserId,
    *,
    profile: JsonDict | None = None,
    preferences: Mapping[str, JsonDict | None] | None = None,
) -> None:
    """Merge values into a user's memory, and keep the rest. Concurrent updates lose nothing, even across processes.

    Dicts merge at any depth. Any other value, a list included, replaces the old one, and None deletes it. The
    arguments are those of `save_memory`, and the user need not exist yet.
    """
    run_blocking(UserStore(store, user_id, blocking=True).update(profile, preferences))


async def aupdate_memory(
    store: BaseStore,
    user_id: UserId,
    *,
    profile: JsonDict | None = None,
    preferences: Mapping[str, JsonDict | None] | None = None,
) -> None:
    """`update_memory`, for an async store."""
    await UserStore(store, user_id).update(profile, preferences)


def load_memory(store: BaseStore, user_id: UserId) -> StoredMemory:
    """A user's `profile`, `preferences` and learned `facts`. All three are empty for a new user."""
    return run_blocking(UserStore(store, user_id, blocking=True).load())


async def aload_memory(store: BaseStore, user_id: UserId) -> StoredMemory:
    """`load_memory`, for an async store."""
    return await UserStore(store, user_id).load()


def user_key(user_id: object) -> str:
    if isinstance(user_id, bool) or not isinstance(user_id, UserId) or not str(user_id).strip():
        raise EtappError(f"A user id is a non-empty string, an integer or a UUID, not {user_id!r}.")
    return str(user_id)


class UserStore:
    """One user's items in a store. With `blocking`, its coroutines use the store's sync methods and never suspend."""

    def __init__(self, store: BaseStore, user_id: UserId, *, blocking: bool = False) -> None:
        if not isinstance(store, BaseStore):
            raise EtappError(f"The first argument must be a LangGraph store, not {type(store).__name__}.")
        self._store, self._user, self._blocking = store, user_key(user_id), blocking
        self._record: _Address = (NAMESPACE, self._user)
        self._updates, self._facts, self._sources = (
            ("etapp", kind, digest(self._user)) for kind in ("updates", "facts", "sources")
        )
        self._ttl = store.ttl_config.get("default_ttl") if store.ttl_config else None
        self._refresh = store.ttl_config.get("refresh_on_read", True) if store.ttl_config else True

    async def load(self) -> StoredMemory:
        record, updates, *learned = await self._run(*self._reading_values(), *self._reading_facts())
        self._require_room(max(len(updates), len(learned[0])))
        values = merged(list(self._versions(record, updates).values()))
        facts = [fact.model_dump(mode="json") for fact in _with_sources(*learned)]
        return StoredMemory(profile=values["profile"], preferences=values["preferences"], facts=facts)

    async def save(self, profile: Any, preferences: Any) -> None:
        record = self._checked({"profile": profile, "preferences": preferences})
        await self._write({self._record: record})
        # An update that began earlier may be about to delete the record, so from the first update on it is a version.
        if (versions := await self._read_versions()).keys() - {self._record}:
            await self._add([MemoryVersion.of(_next_order(versions), (), record)])

    async def update(self, profile: Any, preferences: Any) -> None:
        given = {"profile": profile, "preferences": preferences}
        patch = self._checked({part: facts for part, facts in given.items() if facts is not None}, deleting=True)
        values = list(leaves(patch))
        record, updates, *learned = await self._run(*self._reading_values(), *self._reading_facts())
        versions = self._versions(record, updates)
        order = _next_order(versions)
        new = [MemoryVersion.of(order, path, value, position) for position, (path, value) in enumerate(values)]
        if any(version.path for version in new):
            self._require_room(len({version.target for version in (*versions.values(), *new)}))
        await self._add(new)
        # A prompt would show these facts as overriding the newer values.
        topics = {topic for path, _ in values for topic in topics_of(path)}
        await self.forget([f for f in _with_sources(*learned) if f.is_replaceable and topic_key(f.topic) in topics])

    async def remember(self, fact: LearnedFact, replacing: Sequence[LearnedFact] = ()) -> None:
        """The source is an item of its own, which can be deleted if it also states a fact that is forgotten."""
        await self._erase_sources(replacing)
        key, order = digest(fact.identity), time.time_ns()
        value = {"fact": fact.with_own_words_only().model_dump(mode="json"), "order": order}
        await self._write({(self._facts, key): value, (self._sources, key): {"source": fact.source, "order": order}})

    async def forget(self, facts: Sequence[LearnedFact]) -> None:
        await self._erase_sources(facts)
        keys = [digest(fact.identity) for fact in facts]
        await self._write(dict.fromkeys((namespace, key) for namespace in (self._facts, self._sources) for key in keys))

    async def _erase_sources(self, gone: Sequence[LearnedFact]) -> None:
        if gone:
            facts = _with_sources(*await self._run(*self._reading_facts()))
            telling = [fact for fact in facts if any(map(fact.source_also_states, gone))]
            await self._write(dict.fromkeys((self._sources, digest(fact.identity)) for fact in telling))

    async def _add(self, new: Sequence[MemoryVersion]) -> None:
        """Write versions, and then erase what they replace. Until then, that is only hidden from `load`."""
        stale: list[_Address] = []
        # A shortened record is a new version too, and a concurrent update may have outdated it already.
        while new or stale:
            await self._write({(self._updates, uuid4().hex): asdict(version) for version in new})
            await self._write(dict.fromkeys(stale))
            versions = await self._read_versions()
            left = dict(zip(versions, still_valid(list(versions.values())), strict=True))
            stale = [address for address, version in versions.items() if left[address] != version]
            new = list({version.order: version for address in stale if (version := left[address])}.values())

    async def _read_versions(self) -> dict[_Address, MemoryVersion]:
        return self._versions(*await self._run(*self._reading_values()))

    def _versions(self, record: Item | None, updates: Sequence[Item]) -> dict[_Address, MemoryVersion]:
        saved = {self._record: MemoryVersion.of(0, (), self._checked(record.value))} if record else {}
        return {(self._updates, item.key): MemoryVersion(**item.value) for item in updates} | saved

    def _reading_values(self) -> tuple[Op, Op]:
        return GetOp(*self._record, refresh_ttl=self._refresh), self._search(self._updates)

    def _reading_facts(self) -> tuple[Op, Op]:
        return self._search(self._facts), self._search(self._sources)

    def _search(self, namespace: tuple[str, ...]) -> SearchOp:
        # An update holds both the new and the old versions for a moment.
        return SearchOp(namespace, limit=3 * _MOST_ITEMS, refresh_ttl=self._refresh)

    async def _write(self, values: Mapping[_Address, JsonDict | None]) -> None:
        """None deletes an item. Writers that lock rows in the same order cannot deadlock."""
        puts = [PutOp(*address, values[address], index=False, ttl=self._ttl) for address in sorted(values)]
        for start in range(0, len(puts), _WRITES_A_BATCH):
            await self._run(*puts[start : start + _WRITES_A_BATCH])

    async def _run(self, *operations: Op) -> list[Any]:
        if isinstance(self._store, InMemoryStore):
            with _IN_MEMORY:
                return self._store.batch(operations)
        return self._store.batch(operations) if self._blocking else await self._store.abatch(operations)

    def _require_room(self, items: int) -> None:
        if items > _MOST_ITEMS:
            raise EtappError(f"The memory of the user {self._user!r} is over the limit of {_MOST_ITEMS:,} items.")

    def _checked(self, record: Mapping[str, Any], *, deleting: bool = False) -> JsonDict:
        """A plain JSON copy, with both parts."""
        profile, preferences = record.get("profile", {}), record.get("preferences", {})
        whose = f"The memory of the user {self._user!r}"
        if not isinstance(profile, Mapping):
            raise EtappError(f"{whose} needs a dict of facts as its profile, not {type(profile).__name__}.")
        if not isinstance(preferences, Mapping) or not all(
            isinstance(facts, Mapping) or (deleting and facts is None) for facts in preferences.values()
        ):
            raise EtappError(f'{whose} needs a dict for each category of preferences: {{"music": {{"volume": 30}}}}.')
        try:
            copy: JsonDict = to_jsonable_python({"profile": dict(profile), "preferences": dict(preferences)})
        except PydanticSerializationError as error:
            raise EtappError(f"{whose} is not JSON: {error}.") from None
        return copy


def _next_order(versions: Mapping[_Address, MemoryVersion]) -> int:
    """Later than every earlier write, even if that came from a machine whose clock is ahead."""
    return max([time.time_ns(), *(version.order + 1 for version in versions.values())])


def _with_sources(facts: Sequence[Item], sources: Sequence[Item]) -> list[LearnedFact]:
    """The facts, oldest first, each with its whole source if that is still kept."""
    whole = {(item.key, item.value["order"]): {"source": item.value["source"]} for item in sources}
    return [
        LearnedFact.model_validate(item.value["fact"] | whole.get((item.key, item.value["order"]), {}))
        for item in sorted(facts, key=lambda item: item.value["order"])
    ]
