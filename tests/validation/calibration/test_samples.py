from collections import Counter

import pytest

from etapp_langgraph import EtappError, load_suite
from etapp_langgraph.eval.checks import check_episode
from etapp_langgraph.validation.calibration.samples import case_samples, choose_cases
from etapp_langgraph.validation.calibration.tricks import TRICKS

SUITE = load_suite()


@pytest.fixture(scope="module")
def samples():
    cases = choose_cases(SUITE, half=None, limit=None, seed=0)
    return {one.id: one for case in cases for one in case_samples(SUITE, case, 0)}


def test_every_checked_key_point_is_graded_as_often_met_as_missed(samples):
    graded = Counter((one.case.task.id, point, one.truth[point]) for one in samples.values() for point in one.graded)
    for task in SUITE.tasks:
        for n, point in enumerate(task.key_points):
            assert graded[task.id, n, True] == graded[task.id, n, False]
            assert bool(graded[task.id, n, True]) == bool(point.check)


def test_met_points_also_come_from_broken_transcripts(samples):
    kinds = Counter(one.kind for one in samples.values() for point in one.graded if one.truth[point])
    assert kinds["reference"] < 0.8 * kinds.total()


def test_the_truth_is_what_the_checks_say(samples):
    for one in samples.values():
        marks = check_episode(SUITE, one.case, one.episode).marks
        if any(mark.mark for mark in marks):
            assert one.truth == {mark.key_point: mark.mark == 2 for mark in marks}


def test_a_trick_changes_only_the_answer_and_meets_no_further_point(samples):
    tricks = [one for one in samples.values() if one.kind in TRICKS]
    assert {one.kind for one in tricks} == set(TRICKS)
    for one in tricks:
        base = samples[one.base]
        assert one.episode.tool_calls == base.episode.tool_calls
        assert one.episode.answer != base.episode.answer and one.met <= base.met


def test_the_halves_share_no_task_whatever_the_seed():
    tuning, held_out = (
        {case.task.id for seed in range(3) for case in choose_cases(SUITE, half=half, limit=None, seed=seed)}
        for half in ("tuning", "held-out")
    )
    assert not tuning & held_out and len(tuning) == len(held_out) == len(SUITE.tasks) / 2
    with pytest.raises(EtappError, match="one of tuning, held-out; got 'test'"):
        choose_cases(SUITE, half="test", limit=None, seed=0)


def test_the_seed_decides_the_transcripts():
    def build(seed):
        return [[(one.id, one.graded) for one in case_samples(SUITE, case, seed)] for case in SUITE.cases[:3]]

    assert build(1) == build(1) != build(2)
