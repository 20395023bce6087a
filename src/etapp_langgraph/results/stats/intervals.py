"""Means with 95% intervals that treat a task, not a case, as the independent unit."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
RESAMPLES = 2000
_BATCH_CELLS = 100_000

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Clusters:
    """The sum and size of each cluster of values, sorted by name so that the input's order does not matter."""

    sums: Floats
    sizes: Floats

    @classmethod
    def of(cls, values: Iterable[tuple[str, float]]) -> "Clusters":
        """Group (cluster name, value) pairs."""
        members = defaultdict(list)
        for cluster, value in values:
            members[cluster].append(value)
        ordered = [members[name] for name in sorted(members)]
        return cls(np.array([math.fsum(m) for m in ordered]), np.array([len(m) for m in ordered], dtype=float))

    def __len__(self) -> int:
        return len(self.sums)

    @property
    def count(self) -> int:
        return int(self.sizes.sum())

    @property
    def mean(self) -> float | None:
        return math.fsum(self.sums) / self.count if len(self) else None

    @property
    def all_alike(self) -> bool:
        return bool(len(self) and np.ptp(self.sums / self.sizes) < 1e-9)


def interval(clusters: Clusters, lowest: float, highest: float) -> list[float] | None:
    """The 95% interval of the mean of values between `lowest` and `highest`; None below two clusters.

    A percentile bootstrap follows skew but is too narrow with few clusters, so each end reaches at least
    as far as the jackknife's t interval.
    """
    mean, count = clusters.mean, len(clusters)
    if mean is None or count < 2:
        return None
    if clusters.all_alike:
        # Equal values do not make the mean certain: this fraction of all tasks could differ without appearing in the
        # sample.
        unseen = 1 - ALPHA ** (1 / count)
        low, high = mean - unseen * (mean - lowest), mean + unseen * (highest - mean)
    else:
        low, high = np.quantile(_resampled_means(clusters), [ALPHA / 2, 1 - ALPHA / 2])
        reach = t_critical(count - 1) * jackknife_error(clusters)
        low, high = min(low, mean - reach), max(high, mean + reach)
    return [float(max(lowest, low)), float(min(highest, high))]


def difference_interval(differences: Clusters, lowest: float, highest: float) -> list[float] | None:
    """As `interval`, for paired differences.

    Where every task moved by the same amount, unseen ones may move as far the other way, as in the permutation test.
    Allowing them the whole scale would call a gain on every task noise, and a less even one real.
    """
    mean = differences.mean
    if mean is not None and abs(mean) > 1e-9 and differences.all_alike:
        lowest, highest = (max(lowest, -mean), highest) if mean > 0 else (lowest, min(highest, -mean))
    return interval(differences, lowest, highest)


def jackknife_error(clusters: Clusters) -> float:
    """The standard error of the mean, from leaving out one cluster at a time."""
    means = (clusters.sums.sum() - clusters.sums) / (clusters.sizes.sum() - clusters.sizes)
    return math.sqrt((len(clusters) - 1) * means.var())


def t_critical(degrees: int) -> float:
    """The two-sided 95% point of Student's t."""
    from scipy.special import stdtrit  # slow to import, so not at start-up

    return float(stdtrit(degrees, 1 - ALPHA / 2))


def seeded_draws(below: int, rows: int, columns: int) -> Iterator[NDArray[np.int32]]:
    """The same random integers on every call, a few rows at a time so that memory stays flat."""
    # RandomState's stream is frozen across NumPy releases; Generator's is not.
    random = np.random.RandomState(0)
    step = max(1, _BATCH_CELLS // columns)
    for start in range(0, rows, step):
        yield random.randint(below, size=(min(step, rows - start), columns), dtype=np.int32)


def _resampled_means(clusters: Clusters) -> Floats:
    draws = seeded_draws(len(clusters), RESAMPLES, len(clusters))
    return np.concatenate([clusters.sums[d].sum(axis=1) / clusters.sizes[d].sum(axis=1) for d in draws])
