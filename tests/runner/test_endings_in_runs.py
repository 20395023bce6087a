import errno
import json
import threading

import pytest
from langgraph.graph import START, MessagesState, StateGraph
from typer.testing import CliRunner

from etapp_langgraph import RunWarning, World, check_gates, compare, evaluate, load_suite, sandbox_tool
from etapp_langgraph.cli.main import app
from etapp_langgraph.runs import store
from tests.support.runs import make_run


def write_suite(path, words, tool="get_today_weather"):
    tasks = [
        {
            "id": task,
            "request": f"Request {task}.",
            "tools": [tool],
            "key_points": {"procedure": [{"text": "Says it.", "check": {"said": word}}]},
            "solution": {"turns": [{"calls": [{"tool": tool}]}], "answer": "apple"},
        }
        for task, word in words.items()
    ]
    path.write_text(json.dumps({"now": "2024-09-07 19:00", "reuse": {"personas": ["Jun Takeda"]}, "tasks": tasks}))
    return path


def test_evaluate_warns_of_crashes_and_records_whose_they_are(tmp_path):
    def node(state):
        if "Request b" in state["messages"][-1].text:
            raise KeyError("city")
        return {"messages": [("ai", "apple")]}

    graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile()
    suite = write_suite(tmp_path / "suite.json", {"a": "apple", "b": "apple"})
    with pytest.warns(RunWarning, match="1 episode of 2 ended in a crash.*counted as zero: Procedure 0.50"):
        run = evaluate(graph, suite=suite, out=tmp_path / "run")
    assert {episode.fault for episode in run.episodes()} == {None, "agent"}


@pytest.mark.parametrize("agent", ["reference", "baseline"])
def test_a_suites_tool_that_hangs_ends_at_the_time_limit_as_the_suites_fault(tmp_path, agent):
    release = threading.Event()

    @sandbox_tool(category="Mine")
    def stuck(world: World) -> str:
        """Answers a request."""
        return str(release.wait(30))

    suite = load_suite(write_suite(tmp_path / "suite.json", {"a": "apple"}, "stuck"), tools=[stuck])
    with pytest.warns(RunWarning):
        (episode,) = evaluate(agent, suite=suite, timeout=1, out=tmp_path / "run").episodes()
    release.set()
    assert (episode.fault, episode.error) == ("infrastructure", "The tool stuck did not return within the time limit.")


def test_after_a_suite_is_edited_its_unchanged_cases_are_gated_and_compared(tmp_path):
    def run(name, words):
        return evaluate("reference", suite=write_suite(tmp_path / f"{name}.json", words), out=tmp_path / name)

    old, new = run("old", {"a": "apple", "b": "apple"}), run("new", {"added": "pear", "a": "apple", "b": "pear"})
    (result,) = check_gates(new, baseline=old, max_drop=0)
    assert result.passed and "1 that changed (b); 1 only in this run (added)" in result.message
    assert compare(old, new)["pairs"][0]["conclusion"].endswith("score the same on 1 paired case.")


@pytest.mark.parametrize("flags", [[], ["--json"], ["--markdown", "-"], ["--fail-under", "procedure=0.5"]])
def test_a_read_only_run_is_reported_from_its_episodes(tmp_path, monkeypatch, flags):
    def refuse(lock):
        raise OSError(errno.EROFS, "Read-only file system")

    run = make_run(tmp_path, 0.75)
    (run.path / "summary.json").unlink()
    monkeypatch.setattr(store.FileLock, "acquire", refuse)
    result = CliRunner().invoke(app, ["report", str(run.path), *flags], catch_exceptions=False)
    assert result.exit_code == 0 and "0.75" in result.stdout and "read-only" in result.stderr
    assert not (run.path / "summary.json").exists()
