"""An exact test of whether a second run of the same cases scored lower than the first."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from etapp_langgraph.results.stats.intervals import ALPHA, Floats

FALSE_ALARMS = ALPHA / 2
"""The chance that an unchanged agent fails any of a run's tests: the lower tail of a two-sided 95% test."""
# Scores are rounded to this many steps, which holds shares of up to six checks exactly.
_STEPS = 60

Trials = tuple[Sequence[float], Sequence[float]]
"""One case's scores in the first run and in the second."""


def drop_p(cases: Sequence[Trials]) -> float:
    """The chance that the second run's total is this low or lower, if both runs come from the same agent.

    Each episode is then as likely to belong to one run as to the other, so this is a permutation test within each
    case. It holds at any score, and for any numbers of cases and trials.
    """
    spread = max((max(*old, *new) - min(*old, *new) for old, new in cases), default=0.0)
    if spread < 1e-9:
        return 1.0
    kinds: Counter[tuple[tuple[int, ...], int]] = Counter()
    observed = 0
    for old, new in cases:
        lowest = min(*old, *new)
        steps = [round((score - lowest) / spread * _STEPS) for score in (*old, *new)]
        if any(steps):
            kinds[tuple(sorted(steps)), len(new)] += 1
            observed += sum(steps[len(old) :])
    # Most scores are halves or thirds, and coarser steps make the transform shorter.
    unit = math.gcd(*(step for steps, _ in kinds for step in steps))
    kinds = Counter({(tuple(step // unit for step in steps), drawn): count for (steps, drawn), count in kinds.items()})
    # The distribution of a sum of independent terms is the convolution of theirs.
    size = 1 << sum(sum(steps[-drawn:]) * count for (steps, drawn), count in kinds.items()).bit_length()
    transform = np.ones(size // 2 + 1, dtype=complex)
    for kind, count in kinds.items():
        transform *= np.fft.rfft(_sum_chances(*kind), size) ** count
    return float(np.clip(np.fft.irfft(transform, size)[: observed // unit + 1].sum(), 0.0, 1.0))


def smallest_drop_p(cases: Sequence[Trials]) -> float:
    """The value of `drop_p` if every episode passed in the first run and failed in the second."""
    return math.prod(1 / math.comb(len(old) + len(new), len(new)) for old, new in cases)


@lru_cache(maxsize=1024)
def _sum_chances(steps: tuple[int, ...], drawn: int) -> Floats:
    """The chance of each sum of `drawn` of the sorted `steps`, picked without replacement."""
    ways = np.zeros((drawn + 1, sum(steps[-drawn:]) + 1))
    ways[0, 0] = 1
    for step in steps:
        ways[1:, step:] += ways[:-1, : ways.shape[1] - step].copy()
    chances: Floats = ways[drawn] / ways[drawn].sum()
    return chances
