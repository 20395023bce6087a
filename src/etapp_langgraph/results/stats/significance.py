"""Significance tests for paired differences."""

import math
from collections.abc import Sequence

import numpy as np

from etapp_langgraph.results.stats.intervals import Clusters, seeded_draws

EXACT_UP_TO = 14
FLIPS: int = 2**EXACT_UP_TO
_TINY = 1e-9


def sign_flip_p(differences: Clusters) -> float:
    """The two-sided p-value of a permutation test that swaps the two sides a whole cluster at a time."""
    sums = differences.sums[np.abs(differences.sums) > _TINY]
    observed = abs(sums.sum()) - _TINY
    if len(sums) <= EXACT_UP_TO:
        bits = np.arange(2 ** len(sums))[:, None] >> np.arange(len(sums)) & 1
        return float(np.mean(np.abs(((2 * bits - 1) * sums).sum(axis=1)) >= observed))
    totals = (((2 * bits - 1) * sums).sum(axis=1) for bits in seeded_draws(2, FLIPS, len(sums)))
    as_large = sum(int((np.abs(total) >= observed).sum()) for total in totals)
    return (1 + as_large) / (1 + FLIPS)


def smallest_p(clusters: int) -> float:
    """The smallest value that `sign_flip_p` can return, which it does when every cluster changed in one direction."""
    return min(1.0, 2.0 ** (1 - min(clusters, EXACT_UP_TO + 1)))


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values adjusted so that the chance of any false alarm among them stays at the level tested."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, position in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[position])
        adjusted[position] = min(1.0, highest)
    return adjusted


def pass_hat(passed: int, trials: int, k: int) -> float:
    """The chance that `k` of a case's trials, drawn without replacement, all pass."""
    return math.comb(passed, k) / math.comb(trials, k)
