import signal
import subprocess
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from etapp_langgraph.cli.main import app
from tests.support.assistant import ETAPP
from tests.support.server import Fault, ScriptedServer, tool_call

EXAMPLES = Path(__file__).parents[2] / "examples"
ALARM = {"alarm_time": "2024-09-12 06:00:00", "message": "Glaze"}


def respond(request):
    last = request["messages"][-1]
    if last["role"] == "tool":
        return "The alarm is set."
    names = [tool["function"]["name"] for tool in request["tools"]]
    current = last["content"].rpartition("Now:\n")[2]
    return tool_call("add_alarm", ALARM) if "Wake me" in current and "add_alarm" in names else "[red]Hi[/] \x1b[2J"


@pytest.fixture
def server(monkeypatch):
    with ScriptedServer(respond) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("ETAPP_MODEL", "openai:scripted")
        yield server


def chat(typed, agent=None, *more):
    chosen = ["--agent", f"{EXAMPLES}/{agent}"] if agent else ["--model", "openai:scripted"]
    result = CliRunner().invoke(app, ["chat", "--persona", "jun-takeda", *chosen, *more], typed, catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


def last_sent(server):
    return "\n".join(message.get("content") or "" for message in server.requests[-1]["messages"])


@pytest.mark.parametrize("agent", [None, "approval_agent.py:agent", "own_state_graph.py:agent", "multi_agent.py:agent"])
def test_any_agent_remembers_the_turn_before(server, agent):
    shown = chat("Wake me early\n\nThanks\n/changes\n", agent)
    assert shown.index('add_alarm(alarm_time="2024-09-12') < shown.index("assistant> The alarm is set.")
    assert shown.count("+ alarms: ") == 2
    assert "assistant> [red]Hi[/] \ufffd[2J" in shown
    assert "Warning" not in shown
    assert [last_sent(server).count(part) for part in ("name: Jun Takeda", "Wake me early", "alarm is set")] == [1] * 3


@pytest.mark.parametrize("agent", [None, "approval_agent.py:agent"])
def test_a_model_failure_loses_nothing(server, agent):
    replies = iter(["Noted.", Fault.bad_key(), tool_call("add_alarm", ALARM), Fault.bad_key(), "Back."])
    server.respond = lambda request: next(replies)
    shown = chat("I am vegan\nLost words\nWake me\nStill there?\n", agent)
    assert shown.count("The turn failed") == 2
    assert "assistant> Back." in shown
    sent = last_sent(server)
    assert all(part in sent for part in ("I am vegan", "Noted.", "Wake me", "already succeeded: add_alarm"))
    assert "Lost words" not in sent


@pytest.mark.parametrize(("reply", "changed"), [("y\n", True), ("n\n", False), ("", False)])
def test_the_person_approves_calls(server, reply, changed):
    shown = chat(f"Wake me\n{reply}", "approval_agent.py:graph")
    assert "wants to call add_alarm" in shown
    assert ("+ alarms: " in shown) == changed


def test_commands(server):
    shown = chat("Wake me\n/memory\n/reset\n/changes\n/typo\nHello\n/quit\nUnread\n", None, "--setting", "all")
    assert "name: Jun Takeda" in shown
    assert "Nothing has changed." in shown
    assert [message["content"] for message in server.requests[-1]["messages"][1:]] == ["Hello"]


def test_the_baseline_in_a_tasks_situation():
    shown = CliRunner().invoke(app, ["chat", "--task", "focus-music"], "What is on my calendar today?\n").output
    assert "The task's request: I need to concentrate" in shown
    assert "Video call with" in shown


def test_ctrl_c_ends_it_cleanly(monkeypatch):
    def interrupted(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupted)
    assert CliRunner().invoke(app, ["chat"], catch_exceptions=False).exit_code == 130


@pytest.mark.slow
def test_ctrl_c_at_an_approval_prompt_shows_no_traceback(server):
    command = [*ETAPP, "chat", "--agent", f"{EXAMPLES}/approval_agent.py:graph"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b"Wake me\n")
        process.stdin.flush()
        shown = b""
        while b"allow?" not in shown:
            more = process.stdout.read1()
            assert more, shown
            shown += more
        # Python does not act on a signal that lands between input()'s prompt and its read until the read returns.
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--agent", "reference"], "cannot converse"),
        (["--persona", "Jun Takada"], "Did you mean 'Jun Takeda'"),
        (["--now", "noon", "--task", "focus-music"], "not both"),
    ],
)
def test_bad_options(options, message):
    assert message in str(CliRunner().invoke(app, ["chat", *options]).exception)
