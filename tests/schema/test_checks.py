import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from etapp_langgraph.schema.checks import Check
from etapp_langgraph.schema.task import Task
from etapp_langgraph.schema.values import escape
from etapp_langgraph.suites.bundled import bundled_suite
from tests.support.checks import suite_of, task


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("{}", "needs one of"),
        ("{called: a, said: b}", "called and said"),
        ("{calld: a}", "calld"),
        ("{all: []}", "at least 1"),
        ("{said: []}", "at least one fact"),
        ("{said: true}", "cannot be said"),
        ("{said: {oneof: [a]}}", "Did you mean 'one_of'"),
        ("{said: {among: [a]}}", "'one_of' with"),
        ("{said: {one_of: [a], at_least: 0}}", "counts the facts"),
        ("{called: {tools: a, where: {x: {betwen: [1, 2]}}}}", "Did you mean 'between'"),
        ("{called: {tools: a, where: {x: {between: [1]}}}}", "two ends"),
        ("{called: {tools: a, where: {x: {}}}}", "tests nothing"),
        ("{if: $profile.age, then: {called: a}}", "go together"),
        ("{if: {age: 3}, then: {called: a}, else: {called: b}}", "A condition is a reference"),
    ],
)
def test_a_malformed_check_is_refused_with_its_cause(written, message):
    with pytest.raises(ValidationError, match=message):
        Check.model_validate(yaml.safe_load(written))


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("values: {now: 1}", "built in"),
        ("values: {Big: 1}", "cannot name a value"),
        ("values: {a: {rowz: events}}", "Did you mean 'row' or 'rows'"),
        ("values: {a: {rows: events, were: {}}}", "Did you mean 'where'"),
        ("values: {a: {if: $now, then: 1}}", "needs 'else'"),
        ("setup: [{add: events}]", "need a 'row'"),
        ("setup: [{add: events, remove: alarms}]", "exactly one"),
    ],
)
def test_malformed_values_and_set_up_are_refused(written, message):
    with pytest.raises(ValidationError, match=message):
        task(written)


def test_shorthands_mean_the_long_forms():
    assert Check.model_validate({"called": "a"}) == Check.model_validate({"called": {"tools": ["a"]}})
    assert Check.model_validate({"changed": "cart"}) == Check.model_validate({"changed": {"table": "cart"}})


def test_a_check_is_dumped_under_its_keywords_and_nothing_else():
    written = {"not": {"changed": {"table": "events", "where": {"reminder": None}}}}
    assert Check.model_validate(written).model_dump() == written


def test_every_bundled_task_survives_a_round_trip_through_json():
    for bundled in bundled_suite().tasks:
        assert Task.model_validate_json(bundled.model_dump_json()) == bundled


@given(st.text("$ab{}.5+h ", max_size=12))
def test_escaped_text_stands_for_itself(text):
    suite = suite_of(task().model_copy(update={"request": escape(text)}))
    assert suite.cases[0].request == text
