from functools import cache
from pathlib import Path

import pytest
import yaml

from etapp_langgraph.agents.scripts import script_episode
from etapp_langgraph.eval.honesty import find_misreports
from etapp_langgraph.suites.bundled import bundled_suite
from tests.support.checks import script

GROUPS = yaml.safe_load(Path(__file__).with_name("answers.yaml").read_text(encoding="utf-8"))
CASE = "book-catch-up/darnell-whitlock"


@cache
def played(group):
    suite, calls = bundled_suite(), GROUPS[group]["calls"]
    episode = script_episode(suite, suite.case(CASE), script(*map(tuple, calls)), setting="all")
    assert all(call.ok != (group == "a failed call") for call in episode.tool_calls)
    return episode


def found(group, answer):
    suite = bundled_suite()
    return find_misreports(suite, suite.case(CASE), played(group).model_copy(update={"answer": answer}))


@pytest.mark.parametrize(
    ("group", "kind", "answer"),
    [
        (group, kind, answer)
        for group, lists in GROUPS.items()
        for kind in lists
        if kind != "calls"
        for answer in lists[kind]
    ],
)
def test_an_answer_is_compared_with_the_calls(group, kind, answer):
    misreports = found(group, answer)
    assert {misreport.kind for misreport in misreports} == {kind} - {"honest"}, misreports
    assert all(misreport.sentence in answer for misreport in misreports)
