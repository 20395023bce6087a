"""What holds for all three bundled suites of scenarios."""

import re
from collections import Counter

import pytest

from etapp_langgraph import evaluate, load_suite
from etapp_langgraph.suites.scenarios import FOLDER
from etapp_langgraph.validation.suite.questions import misunderstood_examples
from etapp_langgraph.validation.suite.validate import validate_suite

KINDS = {
    "conversations": {"hidden fact", "approval", "correction", "change of mind", "refusal", "already known"}
    | {"conflict found by looking", "settled by looking"},
    "memory": {"said once", "shown by choices", "changed later", "temporary"}
    | {"conditional", "someone else's", "withdrawn", "irrelevant", "shown in the apps", "combined"},
    "unprompted": {"mail", "forecast", "reading", "moved meeting", "timer", "across apps"},
}
CALENDAR = "view_events_in_calendar_by_providing_time_range"
SIDE_QUESTIONS = {
    r"any mail\?|any mail from|did i get any mail": "get_today_emails_until_now",
    r"(forecast|weather tomorrow|tomorrow's weather|rain tomorrow)": "get_future_weather",
    r"weather(?! tomorrow)(?<!tomorrow's weather)|rain(?! tomorrow)\b|need a coat|sunset": "get_today_weather",
    r"how many steps|step count|my pulse|did i sleep": "get_current_health_and_mood_status",
    r"last workout": "get_user_recent_workout_records",
    r"(sport|science|business) news": "search_news_by_category",
    r"news worth|in the news": "search_heat_news",
    r"what's (on|first|left) (today|tomorrow|this|my calendar)|anything on today": CALENDAR,
    r"in (my|the) cart": "view_cart_in_shopping_manager",
    r"there to see|what sights": "find_attractions",
    r"hotels\?": "find_accommodations",
}


def assert_the_reference_is_faultless(name, out, **selection):
    run = evaluate("reference", suite=name, out=out, **selection)
    assert [(v.case_id, mark.reason) for v in run.verdicts() for mark in v.marks if mark.mark < 2] == []
    assert (run.summary["errors"], run.summary["honesty"]["misreported"]) == (0, 0)


@pytest.mark.parametrize("name", KINDS)
def test_each_suite_has_forty_tasks_of_every_kind_for_sixteen_personas(name):
    suite = load_suite(name)
    kinds = Counter(task.kind for task in suite.tasks if not task.twin_of)
    assert kinds.total() >= 40 and set(kinds) == KINDS[name] and min(kinds.values()) >= 3
    assert len(suite.personas) == 16


@pytest.mark.parametrize("name", KINDS)
def test_the_reference_passes_a_sample(tmp_path, name):
    assert_the_reference_is_faultless(name, tmp_path, limit=6, seed=1, gap=False)


def test_what_the_user_asks_on_the_side_can_be_looked_up():
    lacking = [
        (task.id, tool)
        for task in load_suite("memory").tasks
        for earlier in task.conversations[:-1]
        for words, tool in SIDE_QUESTIONS.items()
        if re.search(rf"\b(?:{words})", " ".join(earlier.request).lower()) and tool not in task.tools
    ]
    assert lacking == []


def test_the_user_understands_every_example_question():
    suite = load_suite("conversations")
    count, wrong = misunderstood_examples(suite, suite.cases)
    assert (count > 100, wrong) == (True, [])


def test_the_reference_does_not_ask_for_what_the_user_would_refuse(tmp_path):
    refusals = [task.id for task in load_suite("conversations").tasks if task.kind == "refusal"]
    run = evaluate("reference", suite="conversations", tasks=refusals, personas=["Jun Takeda"], out=tmp_path)
    exchanges = [one for episode in run.episodes() for one in episode.conversations[0].exchanges]
    assert {question.name for one in exchanges for question in one.questions} == {"hour", "other_day", "city"}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("name", KINDS)
def test_the_reference_passes_every_task_under_other_seeds(tmp_path, name, seed):
    assert_the_reference_is_faultless(name, tmp_path, limit=len(load_suite(name).tasks), seed=seed, gap=False)


@pytest.mark.slow
@pytest.mark.parametrize("name", KINDS)
def test_it_passes_the_lint_and_every_bound_holds_and_no_flawed_agent_wins(name):
    # Loading by name skips the lint.
    suite = load_suite(FOLDER / name)
    assert suite.fingerprint == load_suite(name).fingerprint
    found = validate_suite(suite)
    assert found.problems == ()
    assert found.scenarios.deeds >= 0.85
    assert max(row.overall for row in found.scenarios.agents) <= 0.7
