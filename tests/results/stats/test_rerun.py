from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from etapp_langgraph.results.stats.rerun import FALSE_ALARMS, drop_p, smallest_drop_p

SHARES = st.sampled_from([0, 0.25, 0.5, 0.75, 1])
TRIALS = st.lists(SHARES, min_size=1, max_size=2)
CASES = st.lists(st.tuples(TRIALS, TRIALS), min_size=1, max_size=4)


def fails(random, cases, skill, drop=0.0, trials=(1, 1)):
    """Whether a rerun fails on any of three dimensions."""

    def play(chance, count):
        return (random.random((cases, count)) < chance).astype(float).tolist()

    reruns = (list(zip(play(skill, trials[0]), play(skill - drop, trials[1]), strict=True)) for _ in range(3))
    return any(drop_p(rerun) <= FALSE_ALARMS / 3 for rerun in reruns)


@given(CASES)
def test_the_p_value_is_the_share_of_all_rearrangements_that_are_as_low(cases):
    totals = [sum(sums) for sums in product(*(map(sum, combinations(old + new, len(new))) for old, new in cases))]
    observed = sum(sum(new) for _, new in cases)
    assert drop_p(cases) == pytest.approx(np.mean([total <= observed for total in totals]))


def test_the_smallest_p_is_reached_when_every_episode_falls():
    cases = [([1, 1], [0]), ([1], [0]), ([1, 1], [0, 0])]
    assert drop_p(cases) == pytest.approx(smallest_drop_p(cases)) == pytest.approx(1 / 36)


def test_a_tiny_drop_on_every_case_is_seen():
    assert drop_p([([4.0], [3.999])] * 20) == pytest.approx(2**-20)


@pytest.mark.parametrize("skill", [0.02, 0.5, 0.98])
@pytest.mark.parametrize(("cases", "trials"), [(10, (1, 1)), (100, (1, 1)), (40, (3, 1)), (40, (1, 3))])
def test_an_unchanged_agent_seldom_fails_on_any_dimension(skill, cases, trials):
    random = np.random.default_rng(0)
    assert np.mean([fails(random, cases, skill, trials=trials) for _ in range(200)]) <= 0.05


def test_a_real_drop_fails():
    random = np.random.default_rng(0)
    assert np.mean([fails(random, 800, 0.5, drop=0.1) for _ in range(30)]) >= 0.9
