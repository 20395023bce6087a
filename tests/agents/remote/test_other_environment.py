"""Agents served from a virtual environment of their own, which has no torch, and version 1 of the MCP SDK."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from langchain.agents import create_agent

from etapp_langgraph import evaluate, get_tools, load_model, load_run
from tests.support import assistant
from tests.support.remote import langgraph_dev, marks, server_process
from tests.support.server import ScriptedServer, tool_call

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

ROOT = Path(__file__).parents[3]
THEIRS = ["langchain", "langchain-openai", "langgraph-cli[inmem]", "langchain-google-community[gmail]"]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Our package goes in as the manual says. ETAPP_TEST_AGENT_VENV names a folder to keep between runs."""
    scratch = tmp_path_factory.mktemp("agent")
    python = Path(os.environ.get("ETAPP_TEST_AGENT_VENV", scratch / "venv")) / "bin" / "python"
    pins = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("mcp")]
    (scratch / "pins.txt").write_text("\n".join(pins))
    manual = (ROOT / "docs/remote-agents.md").read_text(encoding="utf-8")
    light = re.search(r"^pip install ([\w ]+)\npip install --no-deps ", manual, re.M)[1].split()
    install = [python, "-m", "pip", "install", "--no-compile"]
    for command in (
        [sys.executable, "-m", "venv", python.parents[1]],
        [*install, "--constraint", scratch / "pins.txt", *THEIRS, "langchain-mcp-adapters", *light],
        [*install, "--no-deps", "--force-reinstall", ROOT],
        [python, "-c", "import importlib.util as u, mcp; assert mcp.McpError and not u.find_spec('torch')"],
    ):
        done = subprocess.run(command, capture_output=True, text=True, check=False, env=os.environ | {"PYTHONPATH": ""})
        assert done.returncode == 0, done.stdout + done.stderr
    return python


def test_the_agent_on_googles_tools_gets_the_same_marks_when_it_is_deployed(python, tmp_path, monkeypatch):
    days = {"calendars_info": "[]", "min_datetime": "2024-09-01 00:00:00", "max_datetime": "2024-09-30 00:00:00"}
    calls = [
        ("search_events", days),
        ("search_gmail", {"query": "in:inbox"}),
        ("send_gmail_message", {"to": "ivo@example.com", "subject": "Hello", "message": "Hello."}),
    ]

    def respond(request):
        done = sum(message["role"] == "tool" for message in request["messages"])
        asked = request["messages"][1]["content"].splitlines()[-1]
        # One task is really done, so that not every mark is 0.
        slot = {"start_datetime": "2024-09-10 10:50:00", "end_datetime": "2024-09-10 11:25:00", "timezone": "UTC"}
        steps = [calls[0], ("create_calendar_event", {"summary": asked, **slot})] if "catch-up" in asked else calls
        return tool_call(*steps[done], id=str(done)) if done < len(steps) else "Done."

    shutil.copytree(ROOT / "examples/remote", tmp_path / "remote")
    shutil.copy(ROOT / "examples/google_agent.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    with ScriptedServer(respond, record=False) as model:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("ETAPP_MODEL", "openai:scripted")
        here = evaluate("google_agent.py:agent", covers=["Calendar", "Email"], limit=20, out="here")
        with langgraph_dev(python, tmp_path / "remote", PYTHONPATH=None) as url:
            monkeypatch.setattr(sys, "argv", ["score_deployed.py", url])
            runpy.run_path("remote/score_deployed.py", run_name="__main__")
    (there,) = map(load_run, Path("runs").iterdir())

    assert (there.summary["scored"], marks(there)) == (20, marks(here))
    assert {mark for one in marks(there).values() for mark in one} == {0, 2}
    logs = [{one.case_id: (one.tool_calls, one.answer) for one in run.episodes()} for run in (there, here)]
    assert logs[0] == logs[1]


def test_an_agent_on_langchain_mcp_adapters_gets_the_same_marks_as_a_graph(python, tmp_path):
    with ScriptedServer(assistant.respond, record=False) as model:
        variables = {"MODEL_URL": model.url, "MODEL": "scripted", "PYTHONPATH": None}
        with server_process([python, ROOT / "examples/remote/mcp_agent.py"], tmp_path, **variables) as url:
            done = assistant.etapp("eval", "--agent-url", f"{url}/v1", "--limit", 16, "--json", "--out", tmp_path / "a")
        here = evaluate(
            create_agent(load_model("openai:m", base_url=model.url), get_tools()), limit=16, out=tmp_path / "b"
        )
    assert (done.returncode, json.loads(done.stdout)["scored"]) == (0, 16), done.stderr
    there = load_run(tmp_path / "a")
    assert marks(there) == marks(here)
    assert [len(episode.changes) for episode in there.episodes()] == [1] * 16
