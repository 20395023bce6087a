"""The bundled suites of scenarios, in the format of users' own suites. All are model-written and model-labelled."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from etapp_langgraph.suites.custom import load_custom
from etapp_langgraph.suites.suite import Suite

FOLDER = Path(__file__).parent


@cache
def scenario_suite(name: str) -> Suite:
    # Our tests load these with every check, so that a user does not wait for that.
    return replace(load_custom(FOLDER / name, checked=False), source=name)
