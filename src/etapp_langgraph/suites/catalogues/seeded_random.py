"""Seeded choices that are the same in every process and Python version."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class SeededRandom:
    """A seeded generator that uses only `Random.random`, since `choice` and `shuffle` may change between Pythons."""

    def __init__(self, *key: str | int) -> None:
        generator = Random(0)
        generator.seed("/".join(map(str, key)), version=2)
        self._next = generator.random

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self._next()

    def whole(self, low: int, high: int) -> int:
        """A random integer from `low` to `high`, both included."""
        return low + int((high - low + 1) * self._next())

    def chance(self, probability: float) -> bool:
        return self._next() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[self.whole(0, len(options) - 1)]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self._next())
