"""Users' long-term memory in a LangGraph store: one item for each user, keyed by their id."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from langgraph.store.base import BaseStore, Item
from pydantic_core import PydanticSerializationError

from etapp_langgraph.errors import EtappError
from etapp_langgraph.memory import Memory, build_memory
from etapp_langgraph.schema.base import JsonDict

# The id is the key and not a namespace label, which cannot hold a dot and is searched by prefix.
NAMESPACE = ("etapp", "memory")

UserId = str | int | UUID


def save_memory(
    store: BaseStore, user_id: UserId, *, profile: JsonDict, preferences: Mapping[str, JsonDict] | None = None
) -> None:
    """Store what is known about a user, for `PersonalizationMiddleware`. It replaces what was stored before.

    Args:
        store: The store that the agent is compiled with.
        user_id: What the agent is invoked with as `user_id`.
        profile: Facts that are always shown. `{}` for a user of whom nothing is known yet.
        preferences: Facts by category, such as `{"music": {"volume": 30}}`.

    Raises:
        EtappError: The id is empty, or the facts are not JSON of that shape.
    """
    store.put(NAMESPACE, user_key(user_id), _record(user_id, profile, preferences or {}), index=False)


async def asave_memory(
    store: BaseStore, user_id: UserId, *, profile: JsonDict, preferences: Mapping[str, JsonDict] | None = None
) -> None:
    """`save_memory`, for an async store."""
    await store.aput(NAMESPACE, user_key(user_id), _record(user_id, profile, preferences or {}), index=False)


def user_key(user_id: object) -> str:
    if isinstance(user_id, bool) or not isinstance(user_id, UserId) or not str(user_id).strip():
        raise EtappError(f"A user id is a non-empty string, an integer or a UUID, not {user_id!r}.")
    return str(user_id)


def read_item(user_id: str, item: Item | None) -> Memory:
    if item is None:
        raise EtappError(
            f"The store has no memory of the user {user_id!r}. "
            f"Put it there with save_memory(store, {user_id!r}, profile={{...}}); an empty profile will do."
        )
    record = _record(user_id, item.value.get("profile", {}), item.value.get("preferences", {}))
    return Memory(profile=record["profile"], preferences=record["preferences"])


def _record(user_id: UserId, profile: Any, preferences: Any) -> JsonDict:
    whose = f"The memory of the user {str(user_id)!r}"
    if not isinstance(profile, Mapping):
        raise EtappError(f"{whose} needs a dict of facts as its profile, not {type(profile).__name__}.")
    if not isinstance(preferences, Mapping) or not all(isinstance(facts, Mapping) for facts in preferences.values()):
        raise EtappError(f'{whose} needs a dict for each category of preferences: {{"music": {{"volume": 30}}}}.')
    try:
        memory = build_memory(dict(profile), preferences)
    except PydanticSerializationError as error:
        raise EtappError(f"{whose} is not JSON: {error}.") from None
    return {"profile": memory["profile"], "preferences": memory["preferences"]}
