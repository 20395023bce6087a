"""What holds whatever an agent sends."""

import json
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import validate

from etapp_langgraph.sandbox import BUILTIN_APIS
from etapp_langgraph.sandbox.world import WRITABLE_TABLES
from etapp_langgraph.schema.episode import ToolCall
from tests.support.small_world import PERSONA, VALID_CALLS, small_sandbox


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


CYCLE = []
CYCLE.append(CYCLE)
HOSTILE = [
    float("nan"), float("inf"), 10**5000, -(2**63), "9" * 5000, "1e999", "\ud800", '["\\ud800"]', "\0", "x" * 1_000_000,
    "\n" * 19_000 + "x", "_" * 19_000, "a@" * 9000, "[" * 19_000, "9999-12-31 23:59:59", "0001-01-01",
    "2200-12-31 24:00", b"bytes", {1, 2}, object(), {1: 2}, {"\ud800": 1}, nested(2000), CYCLE, ["x"] * 100_000,
]  # fmt: skip
PLAUSIBLE = ["20°C", "40%", "True", "tomorrow", "7:30 pm", "nyc", "off", "residence", "P2", "OLD1", "kiln", 1, 3, 25]
VALUES = st.one_of(
    st.sampled_from(PLAUSIBLE),
    st.datetimes(datetime(2031, 3, 9), datetime(2031, 3, 16)).map(str),
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=4,
    ),
)


@st.composite
def calls(draw, names=tuple(BUILTIN_APIS)):
    """A valid call with some of its arguments replaced, so that both outcomes are common."""
    name = draw(st.sampled_from(names))
    keys = st.sampled_from([*BUILTIN_APIS[name].parameters["properties"], "stray"])
    return name, VALID_CALLS.get(name, {}) | draw(st.dictionaries(keys, VALUES, max_size=2))


def state(box):
    return {table: box.rows(table) for table in WRITABLE_TABLES}


def assert_sound(box, call):
    assert box.fault is None
    assert len(call.result) <= box.max_result_chars
    result = json.loads(call.result.encode(), parse_constant=pytest.fail)
    assert result["status"] == ("success" if call.ok else "error")
    assert ToolCall.model_validate_json(call.model_dump_json()) == call


@settings(max_examples=150)
@given(st.lists(calls(), max_size=8), st.sampled_from([256, 700, 8192]))
def test_results_are_sound_and_only_logged_changes_happen(script, limit):
    box = small_sandbox()
    box.max_result_chars = limit
    for name, args in script:
        expected = state(box)
        call = box.call(name, args)
        assert_sound(box, call)
        assert call.ok or not call.changes
        for change in call.changes:
            rows = expected[change.table]
            if change.kind == "updated":
                rows[rows.index(change.before)] = change.row
            else:
                (rows.append if change.kind == "added" else rows.remove)(change.row)
        assert state(box) == expected


@settings(max_examples=150)
@given(st.lists(calls(), max_size=6))
def test_logged_arguments_fit_the_schema_and_replay_to_the_same_results(script):
    box, replay = small_sandbox(), small_sandbox()
    for name, args in script:
        call = box.call(name, args)
        if call.ok:
            validate(call.args, BUILTIN_APIS[name].parameters)
            again = replay.call(name, call.args)
            assert (again.args, again.result) == (call.args, call.result)


@given(st.datetimes(datetime(2031, 3, 10), datetime(2031, 3, 14)), st.lists(calls(), max_size=3))
def test_no_result_depends_on_the_future(now, script):
    past = PERSONA.history
    known = {
        "emails": tuple(row for row in past.emails if row.timestamp <= now),
        "health": tuple(row for row in past.health if row.timestamp <= now),
        "health_summaries": tuple(row for row in past.health_summaries if row.date < now.date()),
        "workouts": tuple(row for row in past.workouts if row.end_time <= now),
    }
    without_future = small_sandbox(
        now=now, persona=PERSONA.model_copy(update={"history": past.model_copy(update=known)})
    )
    box = small_sandbox(now=now)
    for name, args in [*script, *((name, VALID_CALLS.get(name)) for name in BUILTIN_APIS)]:
        assert box.call(name, args) == without_future.call(name, args)


@pytest.mark.parametrize("place", range(len(HOSTILE)))
def test_hostile_values_are_harmless_anywhere(box, place):
    value = HOSTILE[place]
    assert_sound(box, box.call(value, {}))
    assert_sound(box, box.call("play_music", value))
    if isinstance(value, str | int | bytes):
        assert_sound(box, box.call("play_music", {value: 1}))
    for name, api in BUILTIN_APIS.items():
        for parameter in api.parameters["properties"]:
            assert_sound(box, box.call(name, VALID_CALLS.get(name, {}) | {parameter: value}))
