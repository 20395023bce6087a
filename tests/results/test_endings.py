from typing import get_args

import pytest

from etapp_langgraph.agents.wiring import LOST_CONFIG, OTHER_SANDBOX
from etapp_langgraph.cli.display import print_summary
from etapp_langgraph.results.endings import ABNORMAL_ENDINGS, fault_of
from etapp_langgraph.results.report import markdown, write_report
from etapp_langgraph.schema.episode import Episode, StopReason, Usage
from tests.support.runs import CRASH, ERROR, make_run

ENDINGS = {
    **{name: (0.0, {"stop_reason": name}) for name in set(get_args(StopReason)) - {"answered", "error", "timeout"}},
    "token_limit": (0.0, {"stop_reason": "format_errors", "usage": Usage(requests=3, cut_off_replies=3)}),
    "timeout": (CRASH, {"stop_reason": "timeout"}),
    "crash": (CRASH, {}),
    "infrastructure": (ERROR, {}),
}


@pytest.mark.parametrize("name", sorted(ENDINGS))
def test_every_abnormal_ending_is_shown_with_its_remedy(tmp_path, capsys, name):
    score, fields = ENDINGS[name]
    run = make_run(tmp_path, score, tasks=2, personas=1, episode=fields)
    meaning, remedy = ABNORMAL_ENDINGS[name]
    assert run.summary["endings"] == {name: {"episodes": 2, "meaning": meaning, "remedy": remedy}}
    print_summary(run)
    assert f"2 episodes of 2 {meaning}. {remedy}" in capsys.readouterr().out
    assert f"2 episodes of 2 {meaning}." in markdown(run)
    assert remedy[:8] in write_report(run).read_text()


def test_an_answer_is_no_abnormal_ending(tmp_path):
    assert make_run(tmp_path).summary["endings"] == {}


@pytest.mark.parametrize(
    ("error", "fault"),
    [
        ("KeyError: 'city' (agent.py, line 12)", "agent"),
        ("AssertionError (agent.py, line 3)", "agent"),
        ("ValueError: the server said HTTP 500", "agent"),
        ("the agent cancelled its own task", "agent"),
        ("it ended its worker's process even when it ran alone", "agent"),
        (LOST_CONFIG, "agent"),
        (OTHER_SANDBOX, "agent"),
        ("HTTP 503: overloaded", "infrastructure"),
        ("APIConnectionError: Connection error. (agent.py, line 9)", "infrastructure"),
        ("ReadTimeout", "infrastructure"),
        ("openai:m at http://127.0.0.1:1/v1 failed 7 times (last: HTTP 500: oops)", "infrastructure"),
        ("openai:m rejected a request (HTTP 400: filtered)", "infrastructure"),
        ("a model request failed, and the agent went on without its reply: HTTP 429", "infrastructure"),
        ("The tool crm raised KeyError: 'id'", "infrastructure"),
    ],
)
def test_the_fault_of_an_error_in_format_1_is_read_from_its_text(error, fault):
    assert fault_of(Episode(case_id="c", persona="p", stop_reason="error", error=error)) == fault


def test_a_recorded_fault_goes_before_the_text():
    assert fault_of(Episode(case_id="c", persona="p", stop_reason="error", error="HTTP 404", fault="agent")) == "agent"


def test_beside_each_mean_is_the_one_with_crashes_as_zero_and_outages_left_out(tmp_path):
    def scores(task, persona, trial):
        return {0: CRASH, 1: ERROR}.get(task, 1.0) if trial else 1.0

    run = make_run(tmp_path, scores, tasks=4, personas=1, trials=2, judges={"j": 4})
    summary = run.summary
    assert (summary["errors"], summary["crashes"]) == (2, 1)
    music = summary["groups"]["tool category"]["music"]["scores"]["checks"]["procedure"]
    means = [summary["checks"]["procedure"], summary["judge"]["procedure"], music, summary["pass_k"]["2"]]
    assert [(mean["mean"], mean["crashes_as_zero"]["mean"]) for mean in means] == [
        (1, 0.875),
        (4, 3.5),
        (1, 0.875),
        (1, pytest.approx(2 / 3)),
    ]
    assert "(0.88 with crashes as 0)" in markdown(run)


def test_a_crash_is_no_zero_in_a_dimension_that_its_case_does_not_check(tmp_path):
    run = make_run(
        tmp_path, lambda task, *_: 1.0 if task else CRASH, card=lambda task, *_: {} if task else {"key_points": []}
    )
    assert run.summary["checks"]["procedure"]["crashes_as_zero"]["mean"] == 1
