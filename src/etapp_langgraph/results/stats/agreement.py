"""How closely two raters agree. A measure that is undefined for the data is None."""

import numpy as np

from etapp_langgraph.results.stats.intervals import Floats

_NORMAL_95 = 1.96


def limits_of_agreement(first: Floats, second: Floats) -> list[float] | None:
    """Bland and Altman's range for 95% of the differences."""
    if len(first) < 2:
        return None
    differences = first - second
    reach = _NORMAL_95 * differences.std(ddof=1)
    return [float(differences.mean() - reach), float(differences.mean() + reach)]


def share_within(first: Floats, second: Floats, points: float) -> float | None:
    return float(np.mean(np.abs(first - second) <= points + 1e-9)) if len(first) else None


def weighted_kappa(first: Floats, second: Floats) -> float | None:
    """Cohen's kappa with quadratic weights, in a form that also takes half points and means of several raters."""
    if len(first) < 2:
        return None
    by_chance = first.var() + second.var() + (first.mean() - second.mean()) ** 2
    return float(1 - np.mean((first - second) ** 2) / by_chance) if by_chance > 1e-12 else None


def spearman(first: Floats, second: Floats) -> float | None:
    if len(first) < 2 or not np.ptp(first) or not np.ptp(second):
        return None
    from scipy.stats import spearmanr  # slow to import, so not at start-up

    return float(spearmanr(first, second).statistic)
