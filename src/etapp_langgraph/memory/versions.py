"""The changes made to a user's profile and preferences, and which of them still hold."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pydantic_core import to_jsonable_python

from etapp_langgraph.schema.base import JsonDict

FactPath = tuple[str, ...]


@dataclass(frozen=True)
class MemoryVersion:
    """One write: a value at a path, a deletion, or with an empty path the whole record."""

    order: int
    target: str
    """The path's digest. A deletion keeps only this, since a key such as "takes_warfarin" tells as much as a value."""
    path: Sequence[str] | None = None
    value: Any = None
    position: int = 0
    """Its place among the values of one update."""

    @classmethod
    def of(cls, order: int, path: FactPath, value: Any, position: int = 0) -> "MemoryVersion":
        return cls(order, digest(path)) if value is None else cls(order, digest(path), list(path), value, position)


def still_valid(versions: Sequence[MemoryVersion]) -> list[MemoryVersion | None]:
    """Each version without what a later one replaced or deleted, or None if nothing is left of it."""
    # Every model call loads the memory, and most versions share their parents.
    digest_of = cache(digest)
    written: dict[str, int] = {}
    made_a_dict: dict[FactPath, int] = {}
    for version in sorted(versions, key=lambda version: version.order):
        written[version.target] = version.order
        made_a_dict |= dict.fromkeys(_parents(version.path or ()), version.order)

    def is_replaced(path: FactPath, value: Any, order: int) -> bool:
        now_a_dict = not isinstance(value, dict) and made_a_dict.get(path, 0) > order
        return now_a_dict or written.get(digest(path), 0) > order

    def pruned(facts: JsonDict, path: FactPath, order: int) -> JsonDict:
        return {
            key: pruned(value, (*path, key), order) if isinstance(value, dict) else value
            for key, value in facts.items()
            if not is_replaced((*path, key), value, order)
        }

    def left_of(version: MemoryVersion) -> MemoryVersion | None:
        path, order = tuple(version.path or ()), version.order
        if any(written.get(target, 0) > order for target in (version.target, *map(digest_of, [(), *_parents(path)]))):
            return None
        if isinstance(version.value, dict):
            return replace(version, value=pruned(version.value, path, order))
        return None if made_a_dict.get(path, 0) > order else version

    return list(map(left_of, versions))


def merged(versions: Sequence[MemoryVersion]) -> JsonDict:
    """The profile and preferences that these versions add up to."""
    record: JsonDict = {"profile": {}, "preferences": {}}
    for version in sorted(filter(None, still_valid(versions)), key=lambda one: (one.order, one.position)):
        if version.path:
            _apply(record, version.path, to_jsonable_python(version.value))
        elif version.path is not None:
            record = to_jsonable_python(version.value)
    return record


def leaves(facts: Mapping[str, Any], path: FactPath = ()) -> Iterator[tuple[FactPath, Any]]:
    """Every value that is not a dict, with the keys that lead to it."""
    for key, value in facts.items():
        if isinstance(value, Mapping):
            yield from leaves(value, (*path, key))
        else:
            yield (*path, key), value


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def _parents(path: Sequence[str]) -> list[FactPath]:
    return [tuple(path[:end]) for end in range(1, len(path))]


def _apply(record: JsonDict, path: Sequence[str], value: Any) -> None:
    for key in path[:-1]:
        if not isinstance(record.get(key), dict):
            record[key] = {}
        record = record[key]
    record[path[-1]] = value
