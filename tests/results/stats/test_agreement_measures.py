import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from etapp_langgraph.results.stats.agreement import limits_of_agreement, share_within, spearman, weighted_kappa


@pytest.mark.parametrize("seed", range(5))
def test_kappa_and_spearman_match_the_libraries(seed):
    random = np.random.default_rng(seed)
    first = random.choice([0, 1, 4, 5], size=40)
    second = np.clip(first + random.integers(-2, 2, size=40), 0, 5)
    kappa = cohen_kappa_score(first, second, labels=list(range(6)), weights="quadratic")
    assert weighted_kappa(first, second) == pytest.approx(kappa)
    assert spearman(first, second) == pytest.approx(stats.spearmanr(first, second).statistic)


def test_limits_and_share_on_a_worked_example():
    first, second = np.array([3.0, 4, 5]), np.array([3.0, 3, 3])
    assert limits_of_agreement(first, second) == pytest.approx([1 - 1.96, 1 + 1.96])
    assert share_within(first, second, 1) == pytest.approx(2 / 3)


def test_undefined_measures_are_none():
    same = np.array([3.0, 3, 3])
    assert weighted_kappa(same, same) is None
    assert spearman(same, np.array([1.0, 2, 3])) is None
    assert limits_of_agreement(same[:1], same[:1]) is None
    assert share_within(same[:0], same[:0], 1) is None
