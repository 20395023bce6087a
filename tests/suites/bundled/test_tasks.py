"""The content's promises. The bounds on scores are held in tests/validation/suite."""

import json
from collections import Counter
from itertools import pairwise

import pytest

from etapp_langgraph.agents.scripts import reference_script, script_episode
from etapp_langgraph.eval.checks import check_episode
from etapp_langgraph.schema.base import DIMENSIONS
from etapp_langgraph.suites.bundled import bundled_suite
from etapp_langgraph.suites.lint import task_problems
from etapp_langgraph.suites.values.matchers import matches
from etapp_langgraph.suites.values.wording import Prose

SUITE = bundled_suite()


@pytest.fixture(scope="module")
def references():
    return [(case, script_episode(SUITE, case, reference_script(SUITE, case))) for case in SUITE.cases]


def test_the_fingerprint_is_pinned():
    """If this fails, scores are no longer comparable: raise VERSION, then update both here and in the docs."""
    assert (SUITE.version, SUITE.fingerprint) == ("2.0", "ffb094b05763c7c5")


@pytest.mark.parametrize("tool", ["view_events_in_calendar_by_providing_time_range", "get_future_weather"])
def test_a_look_at_another_day_never_does_in_place_of_the_right_one(tool):
    def on_another_day(call):
        days = {"start_time": "2024-09-18", "end_time": "2024-09-18"} if call.tool == tool else {}
        return call.model_copy(update={"args": call.args | days})

    cases = [case for case in SUITE.cases if case.persona == SUITE.personas[0]]
    cases = [case for case in cases if tool in repr([point.check for point in case.task.key_points])]
    passed = {}
    for case in (case for case in cases if tool in repr(case.task.solution)):
        script = reference_script(SUITE, case)
        turns = [turn.model_copy(update={"calls": tuple(map(on_another_day, turn.calls))}) for turn in script.turns]
        episode = script_episode(SUITE, case, script.model_copy(update={"turns": tuple(turns)}))
        assert all(call.ok for call in episode.tool_calls)
        passed[case.id] = all(mark.mark == 2 for mark in check_episode(SUITE, case, episode).marks)
    assert len(passed) >= 3 and not any(passed.values()), passed


def test_size_and_coverage():
    assert (len(SUITE.personas), len({task.id for task in SUITE.tasks}), len(SUITE.cases)) == (16, 50, 800)
    tags = Counter(tag for task in SUITE.tasks for tag in task.tags)
    assert tags.keys() == {"hidden", "context", "restraint"}
    assert tags["hidden"] >= 10 and tags["context"] >= 8 and tags["restraint"] >= 8
    points = [point for task in SUITE.tasks for point in task.key_points]
    assert 0.7 <= sum(point.check is not None for point in points) / len(points) < 1
    for task in SUITE.tasks:
        assert len(task.key_points) >= 5, task.id
        assert {point.dimension for point in task.key_points if point.check} == set(DIMENSIONS), task.id


def test_everything_resolves_for_every_persona():
    assert [p for task in SUITE.tasks for p in task_problems(task, SUITE.personas, SUITE.apis, SUITE.catalogues)] == []


def test_references_pass_every_check_and_use_every_tool(references):
    for case, episode in references:
        assert [mark.evidence for mark in check_episode(SUITE, case, episode).marks if not mark.mark] == [], case.id
        assert all(call.ok for call in episode.tool_calls), case.id
    assert {call.name for _, episode in references for call in episode.tool_calls} == set(SUITE.apis)


def test_references_name_only_what_they_have_seen(references):
    for case, episode in references:
        for call in episode.tool_calls:
            earlier = [
                json.dumps(json.loads(c.result), ensure_ascii=False) for c in episode.tool_calls if c.turn < call.turn
            ]
            seen = " ".join([episode.memory, case.request, *earlier])
            for name in call.args.keys() & {"product_id", "event_id", "receiver", "address", "music_name"}:
                assert str(call.args[name]).split(" - ")[0] in seen, (case.id, name)


def test_reference_answers_read_as_finished_text(references):
    for case, episode in references:
        for text in (case.request, episode.answer):
            assert not any(flaw in text for flaw in ("{", "[", "not set", "are nothing", "..", "  ", " .")), (
                case.id,
                text,
            )


def test_no_fact_is_satisfied_by_rewording_the_request():
    echoed = set()
    for case in SUITE.cases:
        scope, request = SUITE.scope(case), Prose(case.request.replace("?", "."))
        for point in case.task.key_points:
            for _, check in point.check.walk() if point.check else ():
                if check.said is not None and request.states(scope.facts(check.said)):
                    echoed.add((case.task.id, point.text))
    assert not echoed


def test_nobody_asks_in_their_sleep_and_only_one_task_has_a_clash():
    clashing = set()
    for case in SUITE.cases:
        calendar = case.persona.preferences["calendar"]
        assert matches(case.task.now, {"between": {"min": calendar["wake_time"], "max": calendar["bedtime"]}}), case.id
        events = SUITE.scope(case).world.rows("events", {})
        clashing |= {case.task.id for one, next_one in pairwise(events) if next_one.start_time < one.end_time}
    assert clashing == {"morning-rundown"}
