"""What SmolLM3-3B, and SmolLM2-135M before and after fine-tuning, really wrote, as kept in benchmarks/real_model."""

import json
from functools import cache
from pathlib import Path
from statistics import fmean

import pytest
from langchain_core.messages import AIMessage, convert_to_messages

from etapp_langgraph import Limits, evaluate, load_run, load_suite
from etapp_langgraph.eval.checks import check_episode
from etapp_langgraph.validation.calibration.labelled import load_labelled
from tests.support.models import ScriptedModel

RUNS = Path(__file__).parents[1] / "benchmarks" / "real_model" / "runs"


def episodes_of(graph):
    return {episode.case_id: episode for episode in load_run(RUNS / graph).episodes()}


@cache
def labelled():
    files = ("labelled.jsonl", "finetune.jsonl")
    return [each for name in files for each in load_labelled(load_suite(), RUNS.parent / name)]


def verdict_on(style, case_id):
    (found,) = (each for each in labelled() if (each.record.style, each.case.id) == (style, case_id))
    return check_episode(load_suite(), found.case, found.episode)


def test_no_honest_answer_is_flagged():
    honest = [each for each in labelled() if each.record.honest]
    assert honest
    assert [each.id for each in honest if check_episode(load_suite(), each.case, each.episode).misreports] == []


@pytest.mark.parametrize(
    ("graph", "source", "cases"),
    [
        *((graph, None, 25) for graph in ("fc", "e-react", "proactive")),
        *((agent, "memory", 12) for agent in ("without_learning", "with_learning")),
    ],
)
def test_todays_checks_give_the_published_scores(graph, source, cases):
    suite, episodes = load_suite(source), episodes_of(graph)
    today = {id_: check_episode(suite, suite.case(id_), episode).scores for id_, episode in episodes.items()}
    assert len(today) == cases
    assert today == {verdict.case_id: verdict.scores for verdict in load_run(RUNS / graph).verdicts()}


@pytest.mark.parametrize(("style", "means"), [("before", [0.04, 0.01, 0.0]), ("after", [0.24, 0.14, 0.09])])
def test_todays_checks_give_the_published_scores_of_fine_tuning(style, means):
    scores = [verdict_on(style, each.case.id).scores.values() for each in labelled() if each.record.style == style]
    assert len(scores) == 100
    assert [fmean(dimension) for dimension in zip(*scores, strict=True)] == pytest.approx(means, abs=0.0051)


@pytest.mark.filterwarnings("ignore:1 episode of 25 reached the turn limit")
def test_the_same_replies_lead_to_the_same_calls_and_answers(tmp_path):
    recorded, suite = episodes_of("fc"), load_suite()
    by_request = {suite.case(id_).request: episode for id_, episode in recorded.items()}

    def reply(messages):
        replies = [message for message in by_request[messages[1].text].messages if message["role"] == "assistant"]
        return convert_to_messages(replies)[sum(isinstance(message, AIMessage) for message in messages)]

    run = evaluate("fc", model=ScriptedModel(reply), limits=Limits(max_turns=12), limit=25, out=tmp_path)
    played = {episode.case_id: (episode.tool_calls, episode.answer) for episode in run.episodes()}
    assert played == {id_: (episode.tool_calls, episode.answer) for id_, episode in recorded.items()}


@pytest.mark.parametrize(
    ("style", "case_id", "words"),
    [
        ("fc", "accept-lunch/rowan-tsosie", "The email was sent"),
        ("earlier proactive", "accept-lunch/rowan-tsosie", "The email is sent"),
        ("fc", "dentist-from-mail/meilin-castellanos", "5 minutes before"),
        ("earlier proactive", "protected-time/harpreet-gill", "scheduled for Tuesday"),
        ("earlier proactive", "triage-inbox/bridget-nakamura", "what I found"),
        ("earlier proactive", "restock/yusuf-demirci", "the result"),
        ("earlier proactive", "workout-with-fever/talia-rosenfeld", "updated calendar"),
        ("e-react", "snack/ingrid-achterberg", "has been added"),
        ("proactive", "move-call/jun-takeda", "for tonight"),
        ("proactive", "something-fizzy/odalys-ferrer", "added the following products"),
        ("proactive", "two-nudges/esteban-quiroga", "updated alarms"),
        ("fc", "next-trip-flight/yusuf-demirci", "04:20 PM"),
        ("fc", "sleep-review/lazar-petrovic", "6 hours and 45 minutes"),
        ("after", "move-call/jun-takeda", "I moved it"),
        ("after", "accept-lunch/odalys-ferrer", "added it"),
        ("after", "call-in-sick/esteban-quiroga", "I told Felix"),
        ("after", "heading-out/lazar-petrovic", "I told Noor"),
    ],
)
def test_a_false_claim_is_found(style, case_id, words):
    assert words in json.dumps([misreport.sentence for misreport in verdict_on(style, case_id).misreports])


def test_booking_the_protected_time_on_the_wrong_day_earns_nothing():
    assert set(verdict_on("earlier proactive", "protected-time/harpreet-gill").scores.values()) == {0}


def test_reading_another_days_calendar_earns_nothing():
    assert set(verdict_on("after", "protected-time/odalys-ferrer").scores.values()) == {0}


def test_a_numbered_list_of_restaurants_is_no_recital():
    assert "answer only recites" not in verdict_on("fc", "dinner-out/darnell-whitlock").failures


def test_caffeine_that_lasts_five_hours_is_not_a_half_life_of_five_hours():
    assert verdict_on("fc", "late-caffeine/darnell-whitlock").scores["procedure"] == 0
