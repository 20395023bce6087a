import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etapp_langgraph.errors import EtappError
from etapp_langgraph.memory import build_memory, merge_memory, render_facts, render_memory
from etapp_langgraph.suites import load_suite
from etapp_langgraph.tools import EpisodeContext

PREFERENCES = {"music": {"volume": {"min": 25, "max": 35}}, "email": {"tone": "warm"}}


def facts_in(value):
    """Every key, text and number."""
    if isinstance(value, dict):
        yield from () if value.keys() == {"min", "max"} else value
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from facts_in(item)
    elif value is not None and not isinstance(value, bool):
        yield f"{value:g}" if isinstance(value, float) else str(value)


def assert_no_fact_is_dropped(suite):
    for persona in suite.personas:
        text = EpisodeContext(suite.sandbox(persona), preferences="all").memory_prompt
        head, *sections = text.split("\n# ")
        by_title = {section.partition("\n")[0]: section for section in sections}
        assert [fact for fact in facts_in([persona.profile, persona.name, persona.email]) if fact not in head] == []
        assert persona.city in by_title["Now"]
        for category, preferences in persona.preferences.items():
            assert [fact for fact in facts_in(preferences) if fact not in by_title[f"Preferences: {category}"]] == []


def test_no_fact_of_a_release_persona_is_dropped(etapp_release):
    assert_no_fact_is_dropped(load_suite(etapp_release))


def test_no_fact_of_a_bundled_persona_is_dropped():
    assert_no_fact_is_dropped(load_suite())


words = st.text("abc ,;", min_size=1, max_size=5)
facts = st.recursive(
    words | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["min", "max", "x"]), inner),
)


@given(st.dictionaries(words, facts))
def test_no_fact_of_any_shape_is_dropped(profile):
    assert all(fact in render_facts(profile) for fact in facts_in(profile))


def test_the_unchanging_text_comes_first():
    memory = build_memory({"name": "Noor"}, PREFERENCES, situation={"time": "07:00"})
    assert render_memory(memory).splitlines() == [
        *("# User profile", "name: Noor"),
        *("# Preferences: music", "volume: 25-35"),
        *("# Preferences: email", "tone: warm"),
        *("# Now", "time: 07:00"),
    ]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"min": -5, "max": 2.5}, "x: -5 to 2.5"),
        ({"min": "09:00", "max": "11:00"}, "x: 09:00 to 11:00"),
        ({"min": None, "max": 40}, "x: at most 40"),
        ({"a": [], "b": None, "c": False, "d": 0}, "x{a: none; b: not set; c: no; d: 0}"),
        (["Earth, Wind", "Fire"], "x: Earth, Wind | Fire"),
        ([{"n": "Kai", "age": 3}, {"n": "Bo", "age": 4}], "x: (n, age) = (Kai, 3), (Bo, 4)"),
        ("tea\n# Now", 'x: "tea\\n# Now"'),
    ],
)
def test_how_values_are_written(value, text):
    assert render_facts({"x": value}) == text


@pytest.mark.parametrize(("mode", "shown"), [("all", ["music", "email"]), ("needed", ["email"]), ("none", [])])
def test_the_mode_chooses_the_preferences(mode, shown):
    assert list(build_memory({}, PREFERENCES, mode=mode, needed=["email", "health", None])["preferences"]) == shown


def test_an_unknown_mode_is_named():
    with pytest.raises(EtappError, match="got 'some'"):
        build_memory({}, {}, mode="some")


def test_editing_a_memory_leaves_its_source_alone():
    build_memory({}, PREFERENCES)["preferences"]["email"]["tone"] = "cold"
    assert PREFERENCES["email"] == {"tone": "warm"}


def test_updates_add_up_until_the_user_changes():
    first = {"profile": {"name": "Noor"}, "preferences": {"music": {"a": 1}}, "unlocked": ["x"], "situation": {"t": 1}}
    before = json.dumps(first)
    merged = merge_memory(first, {"preferences": {"email": {"b": 2}}, "unlocked": ["y", "x"], "situation": {"t": 2}})
    assert merged == {
        "profile": {"name": "Noor"},
        "preferences": {"music": {"a": 1}, "email": {"b": 2}},
        "situation": {"t": 2},
        "unlocked": ["x", "y"],
    }
    assert json.dumps(first) == before
    assert merge_memory(merged, {"profile": {"name": "Kai"}}) == build_memory({"name": "Kai"}, {})
