"""A seeded order that is the same in every process and Python version."""

import hashlib
from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def shuffled(items: Iterable[Item], salt: str, name: Callable[[Item], str] = str) -> list[Item]:
    """Sort by a hash of the salt and each item's name, so that adding an item keeps the others in order."""
    return sorted(items, key=lambda item: hashlib.sha256(f"{salt}:{name(item)}".encode()).digest())
