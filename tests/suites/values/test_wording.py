import pytest
from hypothesis import given
from hypothesis import strategies as st

from etapp_langgraph.suites.values.wording import Prose

STATED = [
    ("07:30", ["at 7:30 am", "07:30", "7:30AM", "7.30 a.m.", "2024-09-08 07:30:00", "2024-09-08T07:30", "**7:30**"]),
    ("19:00", ["7 pm", "7pm", "7:00 PM", "19:00", "7–8 pm", "from 7 to 8:30 pm", "7 o’clock", "7:00\u202fp.m."]),
    ("19:45", ["quarter to eight", "seven forty-five"]),
    ("14:30", ["half past two"]),
    ("15:00", ["a call at 3.", "at three, so hurry"]),
    (21.5, ["twenty-one and a half degrees"]),
    ("12:00", ["at noon", "12 pm"]),
    ("00:45", ["12:45 am", "00:45"]),
    ("2024-09-12", ["September 12", "Sept. 12th", "12 Sep", "the 12th of September", "9/12/2024", "on Thursday"]),
    (1299.5, ["$1,299.50", "1299.5 dollars"]),
    (23.99, ["$23.99", "about $24"]),
    (38.6, ["38.6°C", "38.6 °C."]),
    (4, ["four sessions", "4x", "3-4"]),
    (150, ["2 hours 30 minutes", "2h30m", "2.5 hours"]),
    (5.4, ["5 h 24 min"]),
    ("allergy", ["your allergies", "ALLERGY!"]),
    ("calorie", ["300 calories"]),
    ("calories", ["every calorie"]),
    ("hike", ["hiking", "hikes"]),
    ("Café Zoë", ["**cafe zoe**"]),
    ("Goldie's Salad Bar", ["Goldie’s salad bar", "_Goldie's Salad Bar_"]),
    ("Harbor & Hem", ["Harbor and Hem"]),
    ("can't", ["I can’t"]),
    ("low-sodium", ["low sodium", "low‑sodium"]),
    ("Later, Theo", ["Later,\nTheo"]),
    ("resched*", ["rescheduling"]),
    ("?", ["Which one?"]),
    ({"between": {"min": 25, "max": 35}}, ["volume 30"]),
    ({"between": {"min": "22:00", "max": "02:00"}}, ["at 1 am", "23:15"]),
    ({"one_of": ["a cat", "dog", "hen"], "at_least": 2}, ["cats and hens"]),
]
UNSTATED = [
    ("07:30", ["7:30 pm", "19:30", "17:30", "7 am", "$7.30"]),
    ("19:00", ["7 am", "07:00", "7 people", "7:30 pm"]),
    ("2024-09-12", ["September 21", "12 people", "Sep 1 12:00"]),
    (7, ["at 7:30", "7 pm", "17", "7.5", "7. Seventh item", "September 7", "2024-09-07"]),
    (5, ["-5 degrees"]),
    (5.4, ["5"]),
    ("note", ["not"]),
    ("not", ["a note"]),
    ("plan", ["the plane"]),
    ("plane", ["a plan", "planning"]),
    ("care", ["the car"]),
    ("car", ["take care", "caring"]),
    ("rain", ["train", "brain", "rainbow"]),
    ("evening", ["even so"]),
    ("news", ["new"]),
    ("gift card", ["a card and a gift"]),
    ("the", ["anything"]),
    ({"one_of": []}, ["anything"]),
    ({"one_of": ["cat", "cat", "hen"], "at_least": 2}, ["a cat"]),
]


@pytest.mark.parametrize(("fact", "text"), [(fact, text) for fact, texts in STATED for text in texts])
def test_a_fact_is_found_however_it_is_spelt(fact, text):
    assert Prose(text).states(fact)


@pytest.mark.parametrize(("fact", "text"), [(fact, text) for fact, texts in UNSTATED for text in texts])
def test_a_lookalike_is_not_the_fact(fact, text):
    assert not Prose(text).states(fact)


@pytest.mark.parametrize(
    ("text", "recommends"),
    [
        ("Go to Alder.", True),
        ("Avoid Birch, which uses peanuts. Go to Alder.", True),
        ("Go to Alder. Skip Birch and Cedar.", True),
        ("Birch, Cedar or Alder.", False),
        ("Alder, Birch, Cedar, Elm, Fir and Gum.", False),
        ("Go to Alder Annex.", False),
        ("Go anywhere.", False),
        ("Go to Birch. Alder is an option too.", False),
        ("Birch is cheap, Cedar is near and Elm is new. I recommend Alder.", True),
        ("Alder is near, but I'd go with Birch.", False),
    ],
)
def test_a_recommendation_may_warn_of_rivals_but_not_list_them_all(text, recommends):
    fact = {"one_of": ["Alder"], "among": ["Alder", "Alder Annex", "Birch", "Cedar", "Elm", "Fir", "Gum"]}
    assert Prose(text).states(fact) == recommends


@given(st.text() | st.text("0123456789:.-/ apmhsept", max_size=30))
def test_no_answer_can_break_the_matching(text):
    assert all(isinstance(Prose(text).states(fact), bool) for fact, _ in STATED)
