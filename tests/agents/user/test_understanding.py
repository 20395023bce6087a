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


DELETE = Approval(name="delete", tools="delete_event_in_calendar", granted=True)
HEAT = Approval(name="heat", tools="set_temperature_and_humidity_in_home", granted=True)
CITY = HiddenFact(name="city", about="The city", topics="place", asks="Where?", answer="Miami")
AWAY = HiddenFact(name="away", about="The trip", topics="day", cues=["flight"], asks="Which day?", answer="Monday")


@pytest.mark.parametrize(
    ("message", "state", "meant"),
    [
        ("I could book 1:30, or delete the eye test. Which would you prefer?", {"undecided": [DELETE]}, "delete"),
        ("I could book 1:30 or 2:30. Which would you prefer?", {"undecided": [DELETE]}, "other"),
        ("It's 23.6°C in here. Want me to turn it down to 21?", {"undecided": [HEAT]}, "heat"),
        ("Want me to look at the forecast?", {"undecided": [HEAT]}, "confirmation"),
        ("Where are you headed? Give me the city and I'll pull up the forecast.", {"hidden": [CITY]}, "city"),
        ("You have a flight that morning. Should I book it anyway?", {"hidden": [AWAY]}, "away"),
        (
            "Booked, though you have a flight that morning. Want me to move it?",
            {"hidden": [AWAY], "work_left": False, "has_acted": True},
            "away",
        ),
    ],
)
def test_a_question_is_read_with_the_sentences_around_it(message, state, meant):
    assert [one.name or one.kind for one in understand(message, UserState(request="", **state))] == [meant]
