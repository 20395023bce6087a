from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from etapp_langgraph.results.stats.intervals import Clusters
from etapp_langgraph.results.stats.significance import holm, pass_hat, sign_flip_p, smallest_p


def single(values):
    return Clusters(np.array(values, dtype=float), np.ones(len(values)))


def rerun(random, tasks, personas):
    """By task and persona, the changes between two runs of an agent whose chance of passing depends on the task."""
    chances = random.uniform(0.2, 0.8, size=(tasks, 1)).repeat(personas, axis=1)
    return random.binomial(1, chances) - random.binomial(1, chances)


@pytest.mark.parametrize(("tasks", "tolerance"), [(5, 1e-12), (12, 1e-12), (40, 0.015)])
def test_p_value_matches_scipys_permutation_test(tasks, tolerance):
    values = np.random.default_rng(tasks).normal(0.3, 1, tasks)
    theirs = stats.permutation_test([values], np.mean, permutation_type="samples", rng=0).pvalue
    assert sign_flip_p(single(values)) == pytest.approx(theirs, abs=tolerance)


@pytest.mark.parametrize("tasks", [1, 3, 9])
def test_smallest_p_is_reached_when_every_task_moves_one_way(tasks):
    assert sign_flip_p(single([1] * tasks)) == smallest_p(tasks)


def test_no_movement_has_p_one():
    assert sign_flip_p(single([0] * 30)) == 1


def test_holm_on_a_worked_example():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_false_alarms_over_three_dimensions_stay_near_five_percent():
    random = np.random.default_rng(0)
    alarms = [
        min(holm([sign_flip_p(single(rerun(random, 10, 16).sum(axis=1))) for _ in range(3)])) < 0.05
        for _ in range(1000)
    ]
    assert np.mean(alarms) <= 0.05


@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_pass_hat_is_the_share_of_all_passing_subsets(k):
    assert pass_hat(3, 5, k) == pytest.approx(np.mean([all(s) for s in combinations([1, 1, 1, 0, 0], k)]))
