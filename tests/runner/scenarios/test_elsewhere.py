"""Scenarios under the runner's other features."""

import pytest

from etapp_langgraph import Budget, evaluate
from etapp_langgraph.integrations.assertions import AgentTester
from tests.support.scenarios import FILE, agent_of


@pytest.mark.filterwarnings("ignore:Stopped early")
def test_a_budget_stops_between_scenarios_and_the_run_resumes(tmp_path):
    agent, options = agent_of(["Fine."]), {"suite": FILE, "tasks": "remember", "concurrency": 1, "out": tmp_path}
    stopped = evaluate(agent, budget=Budget(max_tokens=10), **options)
    assert [len(episode.conversations) for episode in stopped.episodes()] == [4]
    summary = evaluate(agent, **options).summary
    assert (summary["episodes"], summary["gap"]["cases"]) == (2, 2)


def test_the_pytest_fixture(tmp_path):
    AgentTester(lambda: tmp_path / "a").assert_meets("reference", suite=FILE, tasks="wake")
    with pytest.raises(AssertionError, match="did not ask about hour"):
        AgentTester(lambda: tmp_path / "b").assert_meets("never-ask", suite=FILE, tasks="wake")


@pytest.mark.slow
def test_workers_give_the_same_results(tmp_path):
    options = {"suite": "memory", "limit": 4, "seed": 2, "unrelated": 1}
    here, there = (evaluate("no-memory", out=tmp_path / str(n), workers=n, **options).summary for n in (None, 1))
    assert (here["checks"], here["gap"]) == (there["checks"], there["gap"])
