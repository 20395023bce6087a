"""The user with no model, against labelled messages."""

import runpy
from pathlib import Path

import pytest

from etapp_langgraph.agents.user.understanding import UserState, understand
from etapp_langgraph.schema.task import Approval, HiddenFact

BUDGET = HiddenFact(name="budget", about="The budget", topics="budget", asks="What is your budget?", answer="$50")
REFUSED = Approval(name="send", tools="send_email", granted=False)


def test_every_labelled_message_is_understood():
    benchmark = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "user_questions.py"))
    count, wrong = benchmark["misunderstood"]()
    assert (count > 100, wrong) == (True, [])


def test_a_list_of_topics_in_one_sentence_is_as_many_questions():
    found = understand(
        "What are the budget, place, time, duration and allergies?", UserState(request="", hidden=[BUDGET])
    )
    assert [one.kind for one in found] == ["fact", *["other"] * 4]


def test_asking_again_after_a_no_is_not_taken_for_a_new_question():
    (found,) = understand("Shall I send it after all?", UserState(request="", refused=[REFUSED]))
    assert (found.kind, found.name) == ("approval", "send")


@pytest.mark.parametrize(
    "message", ["?" * 50_000, "Hi Dana,\n" * 20_000, '"a?' * 20_000, "what, " * 20_000 + "?", "\ud83d?"]
)
def test_a_huge_or_broken_message_gives_a_bounded_number_of_questions(message):
    assert len(understand(message, UserState(request="", hidden=[BUDGET]))) <= 100
