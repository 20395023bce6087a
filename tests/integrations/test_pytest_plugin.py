import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from etapp_langgraph import Budget, EtappError
from etapp_langgraph.integrations.assertions import AgentTester
from tests.support.assistant import verdict_for
from tests.support.models import ScriptedModel

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
PLUGIN = PROJECT["entry-points"]["pytest11"]["etapp"]
CASE = {"tasks": "focus-music", "personas": "Jun Takeda"}


@pytest.fixture
def tester(tmp_path_factory):
    return AgentTester(lambda: tmp_path_factory.mktemp("run"))


def test_the_fixture_in_somebody_elses_tests(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makepyfile(f"""
        def test_good(etapp):
            assert etapp.assert_meets("reference", **{CASE}).manifest.cases == 1

        def test_bad(etapp):
            etapp.assert_meets("idle", **{CASE})
    """)
    result = pytester.runpytest_subprocess("-p", PLUGIN)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(
        [
            "*By checks, the agent met 0 of * key points*",
            "*focus-music/jun-takeda: I need to concentrate*",
            "*missed (personalization): Uses their afternoon volume.",
            "*The agent skipped a step that this needs. *",
            "*calls: none",
            "*Report: *report.html",
        ]
    )


def test_importing_the_plugin_loads_nothing_else():
    code = f"import sys, pytest; before = set(sys.modules); import {PLUGIN}; print(*sorted(set(sys.modules) - before))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert loaded == ["etapp_langgraph", "etapp_langgraph.integrations", PLUGIN]


@pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
def test_what_was_not_scored_fails_at_any_bar(tester):
    def broken(tools, memory_prompt):
        raise RuntimeError("no database")

    with pytest.raises(AssertionError, match=r"broke off: .*no database"):
        tester.assert_meets(broken, at_least=0.01, **CASE)
    with pytest.raises(AssertionError, match="unscored by scripted:scripted: no valid verdict"):
        tester.assert_meets("reference", judge=ScriptedModel(["Hmm."]), at_least=0.01, **CASE)
    judge, budget = ScriptedModel(lambda messages: verdict_for(messages[1].text)), Budget(max_tokens=1)
    with pytest.raises(AssertionError, match="unplayed"):
        tester.assert_meets("reference", judge=judge, budget=budget, tasks="focus-music", concurrency=1)


async def test_a_judge_is_held_to_the_bar_in_the_chosen_dimensions(tester):
    def partly_meets_the_first(messages):
        return verdict_for(messages[1].text).replace('"mark": 2', '"mark": 1', 1)

    options = {"judge": ScriptedModel(partly_meets_the_first), **CASE}
    with pytest.raises(AssertionError, match=r"by scripted:scripted, partly met \(procedure\)"):
        await tester.aassert_meets("reference", **options)
    await tester.aassert_meets("reference", dimensions="personalization", **options)
    await tester.aassert_meets("reference", at_least=0.5, **options)


@pytest.mark.parametrize("options", [{"dimensions": "style"}, {"dimensions": []}, {"at_least": 0}, {"out": "runs"}])
def test_options_that_could_not_fail_are_refused(tester, options):
    with pytest.raises(EtappError):
        tester.assert_meets("idle", **CASE, **options)
