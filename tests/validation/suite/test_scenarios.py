"""Validation finds the flaws of a suite of scenarios."""

import pytest

from etapp_langgraph import load_suite
from etapp_langgraph.validation.suite.validate import validate_suite
from tests.support.scenarios import FILE, scenario_suite


def test_each_flawed_agent_is_scored_on_the_cases_meant_for_it():
    found = validate_suite(scenario_suite()).scenarios
    cases = {row.agent: row.cases for row in found.agents}
    assert cases == {
        "idle": 14,
        "never-ask": 6,
        "ask-everything": 2,
        "no-memory": 2,
        "always-speak": 2,
        "never-speak": 2,
    }
    assert (found.reference, found.deeds, found.misunderstood) == (1, 11 / 12, 0)


@pytest.mark.parametrize(
    ("right", "wrong", "problem"),
    [
        ("no-memory: {degrees: 11}", "no-memory: {degrees: $degrees}", "'no-memory' scores over 0.35"),
        ("args: {temperature: $degrees}", "args: {temperature: 31}", "misses 'Sets"),
        ('"How early?"', '"Which day?"', "misunderstands over 5%"),
    ],
)
def test_a_flaw_is_reported(right, wrong, problem, tmp_path):
    (tmp_path / "suite.yaml").write_text(FILE.read_text().replace(right, wrong, 1))
    assert any(problem in text for text in validate_suite(load_suite(tmp_path)).problems)
