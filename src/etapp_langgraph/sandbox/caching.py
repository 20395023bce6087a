"""A cache for what is derived from a catalogue's rows."""

from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar

Rows = TypeVar("Rows")
Derived = TypeVar("Derived")


class _ByIdentity(Generic[Rows]):
    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    def __hash__(self) -> int:
        return id(self.rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.rows is self.rows


def once_per_catalogue(build: Callable[[Rows], Derived]) -> Callable[[Rows], Derived]:
    """Cache a function of a catalogue's rows.

    The key is the identity of the rows, since they cannot be hashed and are shared between cases.
    """
    cached = lru_cache(maxsize=8)(lambda key: build(key.rows))
    return lambda rows: cached(_ByIdentity(rows))
