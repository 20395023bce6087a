import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from etapp_langgraph.results.stats.intervals import Clusters, interval, jackknife_error, t_critical


def clustered(rows):
    return Clusters.of((f"task-{task:03}", float(value)) for task, row in enumerate(rows) for value in row)


def simulate(random, tasks, personas, shape):
    """Tasks differ in difficulty, and each persona passes or fails."""
    chances = random.beta(*shape, size=tasks)
    return Clusters(random.binomial(personas, chances).astype(float), np.full(tasks, float(personas)))


@pytest.mark.parametrize(("degrees", "printed"), [(1, 12.706), (2, 4.303), (7, 2.365), (49, 2.010), (1000, 1.962)])
def test_t_critical_matches_the_printed_table(degrees, printed):
    assert t_critical(degrees) == pytest.approx(printed, abs=5e-4)


def test_with_equal_clusters_the_error_is_that_of_their_means():
    rows = np.random.default_rng(1).random((12, 4))
    assert jackknife_error(clustered(rows)) == pytest.approx(stats.sem(rows.mean(axis=1)))


def test_interval_is_close_to_scipys_bootstrap_over_tasks():
    random = np.random.default_rng(2)
    rows = random.random((50, 16)) < random.beta(2, 2, size=(50, 1))
    theirs = stats.bootstrap([rows.mean(axis=1)], np.mean, method="percentile", rng=random).confidence_interval
    assert interval(clustered(rows), 0, 1) == pytest.approx(list(theirs), abs=0.006)


def test_more_personas_with_the_same_score_add_no_certainty():
    means = np.random.default_rng(3).random(20)
    alone, repeated = (interval(clustered([[mean] * copies for mean in means]), 0, 1) for copies in (1, 16))
    assert repeated == pytest.approx(alone)


@pytest.mark.parametrize(
    ("tasks", "personas", "shape", "least"),
    [
        (50, 16, (2, 2), 0.93),
        (50, 16, (0.5, 2), 0.93),
        (8, 16, (2, 2), 0.93),
        (8, 16, (0.5, 2), 0.88),
        (8, 1, (9, 1), 0.93),
        (3, 16, (2, 2), 0.90),
    ],
)
def test_coverage_by_simulation(tasks, personas, shape, least):
    random, truth = np.random.default_rng(4), shape[0] / sum(shape)
    ends = np.array([interval(simulate(random, tasks, personas, shape), 0, 1) for _ in range(600)])
    covered = np.mean((ends[:, 0] <= truth) & (truth <= ends[:, 1]))
    print(f"{tasks} tasks, {personas} personas, Beta{shape}: {covered:.1%}")
    assert least <= covered <= (0.98 if personas > 1 else 1)


def test_no_interval_below_two_tasks():
    assert interval(clustered([[0, 1, 1, 0]]), 0, 1) is None
    assert interval(clustered([]), 0, 1) is None
    assert clustered([]).mean is None


def test_no_spread_is_not_certainty():
    exact = stats.binomtest(4, 4, alternative="greater").proportion_ci()
    assert interval(clustered([[1, 1]] * 4), 0, 1) == pytest.approx([exact.low, 1])


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.floats(0, 5)), min_size=1), st.integers(0, 99))
def test_interval_holds_its_mean_stays_in_range_and_ignores_order(values, seed):
    clusters = Clusters.of(values)
    shuffled = Clusters.of(random.Random(seed).sample(values, len(values)))
    found = interval(clusters, 0, 5)
    assert (shuffled.mean, interval(shuffled, 0, 5)) == (clusters.mean, found)
    assert found is None or 0 <= found[0] <= clusters.mean <= found[1] <= 5
