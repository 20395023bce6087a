"""The LangGraph store that an agent gets for one episode."""

import json
from collections.abc import Iterable

from langgraph.store.base import BaseStore, Op, PutOp, Result
from langgraph.store.memory import InMemoryStore

from etapp_langgraph.schema.dialogue import StoreWrite
from etapp_langgraph.schema.text import compact_json, whole_characters

_MAX_RECORDED_CHARS = 2000


class EpisodeStore(BaseStore):
    """An empty store in memory that records its writes. It ends with the episode, so nothing is left behind."""

    supports_ttl = True  # An expiry is accepted, so that the agent runs unchanged, and is never reached.

    def __init__(self) -> None:
        self.writes: list[StoreWrite] = []
        self._items = InMemoryStore()

    def index_like(self, own: object) -> None:
        """Search by meaning as the agent's own store does. Call it before the first write."""
        if (index := getattr(own, "index_config", None)) and not self._items.index_config and not self.writes:
            self._items = InMemoryStore(index=index)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return self._items.batch(self._recorded(ops))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await self._items.abatch(self._recorded(ops))

    def _recorded(self, ops: Iterable[Op]) -> list[Op]:
        listed = list(ops)
        self.writes += [_write(op) for op in listed if isinstance(op, PutOp)]
        return listed


def _write(op: PutOp) -> StoreWrite:
    try:
        text = whole_characters(compact_json(op.value, default=str))
        # An agent that rewrites one growing record would otherwise make the episode grow with the square.
        value = json.loads(text) if len(text) <= _MAX_RECORDED_CHARS else {"end": f"…{text[-_MAX_RECORDED_CHARS:]}"}
    except (TypeError, ValueError):
        value = {"value": str(op.value)[:_MAX_RECORDED_CHARS]}
    if value is not None and not isinstance(value, dict):
        value = {"value": value}
    return StoreWrite(namespace=tuple(map(str, op.namespace)), key=str(op.key), value=value)
