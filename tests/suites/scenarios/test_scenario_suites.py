"""What holds for all three bundled suites of scenarios."""

import pytest

from etapp_langgraph import load_suite
from etapp_langgraph.suites.names import SCENARIO_SUITES
from etapp_langgraph.suites.scenarios import FOLDER
from etapp_langgraph.validation.suite.validate import validate_suite


@pytest.mark.parametrize("name", SCENARIO_SUITES)
def test_it_passes_the_checks_that_loading_by_name_skips(name):
    assert load_suite(FOLDER / name).fingerprint == load_suite(name).fingerprint


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENARIO_SUITES)
def test_every_bound_holds_and_no_flawed_agent_wins(name):
    found = validate_suite(load_suite(name))
    assert found.problems == ()
    assert found.scenarios.deeds >= 0.85
    assert max(row.overall for row in found.scenarios.agents) <= 0.7
