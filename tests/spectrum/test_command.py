import json

from typer.testing import CliRunner

from etapp_langgraph.cli.main import app
from tests.support.server import ScriptedServer

AGENT = """
from langchain_core.runnables import RunnableLambda

def make(tools, memory_prompt):
    print("chatter")
    return RunnableLambda(lambda state: tools[-1].invoke({"reason": "No."}))
"""


def spectrum(*arguments):
    return CliRunner().invoke(app, ["spectrum", *map(str, arguments)], catch_exceptions=False)


def test_the_tables_and_the_faults_are_printed(kite_folder, tmp_path):
    result = spectrum("--suite", kite_folder, "--out", tmp_path / "run")
    assert result.exit_code == 0
    for text in ("F1 by split", "always declining", "counted one by one", "F1 by domain", "Exact duplicates"):
        assert text in result.stdout
    assert (tmp_path / "run" / "report.html").exists()


def test_a_file_agent_with_json_output_and_a_failed_gate(kite_folder, tmp_path):
    (tmp_path / "mine.py").write_text(AGENT)
    options = ("--agent", f"{tmp_path}/mine.py:make", "--json", "--fail-under", "app=0.5", "--split", "both")
    result = spectrum("--suite", kite_folder, "--out", tmp_path / "run", *options)
    assert (result.exit_code, json.loads(result.stdout)["spectrum"]["refusals"]["precision"]) == (1, 2 / 3)


def test_a_dry_run_sends_nothing_and_shows_that_narrowing_saves_tokens():
    with ScriptedServer(lambda body: "") as server:
        model = ("--model", "openai:scripted", "--base-url", server.url, "--dry-run", "--json", "--limit", 10)
        flat, narrow = (
            json.loads(spectrum("--agent", name, *model).stdout)["agent"] for name in ("flat", "hierarchical")
        )
    assert (server.requests, flat["requests"], narrow["requests"]) == ([], 10, 20)
    assert narrow["input_tokens"] < flat["input_tokens"] / 3
