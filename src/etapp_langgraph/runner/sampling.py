"""Choosing which cases to run."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from etapp_langgraph.errors import require_count

Item = TypeVar("Item")


def spread_sample(
    items: Sequence[Item], limit: int | None, seed: int, strata: Callable[[Item], tuple[str, str]]
) -> list[Item]:
    """A seeded sample, in the given order, as even as can be over each of two labels (task, then persona).

    A smaller limit picks a subset of what a larger one does.
    """
    require_count("limit", limit, 1)
    if limit is None or limit >= len(items):
        return list(items)

    def shuffled(text: object) -> bytes:
        return hashlib.sha256(f"{seed}:{text}".encode()).digest()

    labels = [strata(item) for item in items]
    groups: dict[str, list[int]] = {}
    for index in sorted(range(len(items)), key=lambda index: shuffled((labels[index], index))):
        groups.setdefault(labels[index][0], []).append(index)
    queues = [groups[name] for name in sorted(groups, key=shuffled)]
    used: Counter[str] = Counter()
    chosen: list[int] = []
    while len(chosen) < limit:
        for queue in [queue for queue in queues if queue][: limit - len(chosen)]:
            index = min(queue, key=lambda index: used[labels[index][1]])
            queue.remove(index)
            used[labels[index][1]] += 1
            chosen.append(index)
    return [items[index] for index in sorted(chosen)]


def even_shares(limit: int | None, sizes: Sequence[int]) -> list[int]:
    """How many to take from each of several groups, as equally as their sizes allow."""
    require_count("limit", limit, 1)
    dealt = Counter(
        [group for turn in range(max(sizes, default=0)) for group, n in enumerate(sizes) if turn < n][:limit]
    )
    return [dealt[group] for group in range(len(sizes))]
