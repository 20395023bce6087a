"""Every example runs as a script, and each agent also by its name, against the scripted server."""

import json
import runpy
import sys
from pathlib import Path

import pytest

from etapp_langgraph import evaluate, load_run
from tests.support import assistant
from tests.support.server import ScriptedServer, tool_call

EXAMPLES = Path(__file__).parents[1] / "examples"
MODEL = "openai:scripted"
ALARM = {"alarm_time": "2024-09-12 06:00:00", "message": "Scripted alarm"}
AGENTS = ["approval_agent", "create_agent_with_memory", "multi_agent", "own_state_graph"]
# The arguments of each script, what it prints, and how many runs it saves.
SCRIPTS = {
    **{name: ([], "report.html", 1) for name in AGENTS},
    "import_the_tools": ([MODEL], "Scripted alarm", 0),
    "run_the_eval_graph": ([MODEL, "openai:judge"], "Scripted.", 0),
    "swap_graphs": ([MODEL], "e-react", 3),
}


def respond(request):
    """Sets an alarm if it can, reading the tool's doc first if it must."""
    if assistant.is_judging(request):
        return assistant.respond(request)
    if "tools" not in request:
        return "Thought: Nothing to do.\nFinal Answer: Done."
    offered = [tool["function"]["name"] for tool in request["tools"]]
    made = [call["function"]["name"] for message in request["messages"] for call in message.get("tool_calls") or ()]
    for name, args in (("get_tool_doc", {"tools_name": ["add_alarm"]}), ("add_alarm", ALARM)):
        if name in offered and name not in made:
            return tool_call(name, args, id=name)
    return "Done."


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    with ScriptedServer(respond) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("ETAPP_MODEL", MODEL)
        monkeypatch.chdir(tmp_path)
        yield server


def test_every_example_is_listed():
    assert {path.stem for path in EXAMPLES.glob("*.py")} == SCRIPTS.keys()


# That one searches with the real embedding model.
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name == "create_agent_with_memory")) for name in SCRIPTS]
)
def test_as_a_script(name, server, monkeypatch, capsys):
    arguments, printed, saved = SCRIPTS[name]
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
    assert printed in capsys.readouterr().out
    assert server.requests
    endings = [{episode.stop_reason for episode in load_run(path).episodes()} for path in Path().glob("runs/*")]
    assert endings == [{"answered"}] * saved


@pytest.mark.filterwarnings("error::etapp_langgraph.RunWarning")
@pytest.mark.parametrize("name", AGENTS)
def test_as_a_named_agent(name, server):
    (episode,) = evaluate(f"{EXAMPLES / name}.py:agent", limit=1).episodes()
    assert episode.answer == "Done."
    assert [change.row["message"] for change in episode.changes] == ["Scripted alarm"]
    assert {json.dumps(request["messages"]).count("# User profile") for request in server.requests} == {1}


def test_the_reviewer_stops_mail(server):
    mail = tool_call("send_email", {"receiver": "ivo@example.com", "subject": "Hello", "content": "Hello."})
    server.respond = lambda request: "Not sent." if request["messages"][-1]["role"] == "tool" else mail
    (episode,) = evaluate(f"{EXAMPLES}/approval_agent.py:agent", limit=1).episodes()
    assert (episode.answer, episode.tool_calls) == ("Not sent.", ())
