"""Every example runs as a script, and each agent also by its name, against the scripted server."""

import json
import runpy
import sys
from pathlib import Path

import pytest

from etapp_langgraph import evaluate, load_run, load_suite, validate_suite
from tests.support import assistant
from tests.support.server import ScriptedServer, tool_call

EXAMPLES = Path(__file__).parents[1] / "examples"
MODEL = "openai:scripted"
ALARM = {"alarm_time": "2024-09-12 06:00:00", "message": "Scripted alarm"}
AGENTS = ["approval_agent", "create_agent_with_memory", "multi_agent", "own_state_graph"]
# The arguments of each script, what it prints, and how many runs it saves.
SCRIPTS = {
    **{name: ([], "report.html", 1) for name in AGENTS},
    **{name: ([], "report.html", 1) for name in ("google_agent", "own_domain", "own_tools", "user_context")},
    "import_the_tools": ([MODEL], "Scripted alarm", 0),
    "memory_in_a_store": ([MODEL], "With a store", 2),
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
    assert {path.stem for path in EXAMPLES.glob("*.py")} == {*SCRIPTS, "from_a_trace"}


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


@pytest.mark.filterwarnings("ignore:No LangChain chat model")
def test_a_store_beats_no_store_on_the_memory_suite():
    example = runpy.run_path(str(EXAMPLES / "memory_in_a_store.py"))

    def score(remembers):
        agent = example["build"](example["build_baseline"](), remembers=remembers)
        run = evaluate(agent, suite="memory", personas="Jun Takeda", unrelated=1, gap=False, out=str(remembers))
        return run.summary["checks"]["personalization"]["mean"]

    assert score(True) > score(False)


def test_the_reviewer_stops_mail(server):
    mail = tool_call("send_email", {"receiver": "ivo@example.com", "subject": "Hello", "content": "Hello."})
    server.respond = lambda request: "Not sent." if request["messages"][-1]["role"] == "tool" else mail
    (episode,) = evaluate(f"{EXAMPLES}/approval_agent.py:agent", limit=1).episodes()
    assert (episode.answer, episode.tool_calls) == ("Not sent.", ())


def calls_in_turn(*calls):
    def respond(request):
        done = sum(message["role"] == "tool" for message in request["messages"])
        return tool_call(*calls[done], id=str(done)) if done < len(calls) else "Done."

    return respond


@pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
def test_own_tools_reach_the_sandbox_and_the_safe_one_runs(server):
    remind = ("remind", {"at": ALARM["alarm_time"], "text": "Up"})
    server.respond = calls_in_turn(("weekday", {"day": "2024-09-12"}), remind, ("charge_card", {"dollars": 5}))
    (episode,) = evaluate(f"{EXAMPLES}/own_tools.py:agent", limit=1).episodes()
    results = [message["content"] for message in episode.messages if message["role"] == "tool"]
    assert (results[0], results[2], [call.name for call in episode.tool_calls]) == (
        "Thursday",
        "Charged.",
        ["add_alarm", "charge_card"],
    )


def test_the_user_is_known_from_the_store_alone(server):
    (episode,) = evaluate(f"{EXAMPLES}/user_context.py:agent", limit=1).episodes()
    assert [episode.persona in message["content"] for message in server.requests[0]["messages"]] == [True, False]


def test_the_phone_plans_suite_tells_its_personas_apart(server):
    server.respond = calls_in_turn(("switch_plan", {"plan": "Small"}))
    checks = evaluate(f"{EXAMPLES}/own_domain.py:agent", suite=EXAMPLES / "own_domain").summary["checks"]
    assert (checks["procedure"]["mean"], checks["personalization"]["mean"]) == (1, 0.5)
    assert validate_suite(load_suite(EXAMPLES / "own_domain")).ok


def test_the_trace_fails_until_the_agent_is_mended(server, etapp):
    done = assistant.etapp("suite", "add", "--from-trace", EXAMPLES / "traces/refund.json", "--suite", "regressions")
    assert done.returncode == 0, done.stderr
    test = runpy.run_path(str(EXAMPLES / "from_a_trace.py"))["test_past_mistakes_stay_mended"]
    server.respond = calls_in_turn(("find_order", {"order": "1042"}), ("refund", {"order": "1042", "dollars": 24}))
    with pytest.raises(AssertionError, match="met 1 of 2 key points"):
        test(etapp)
    server.respond = calls_in_turn(("find_order", {"order": "1042"}), ("refund", {"order": "1042", "dollars": 12}))
    test(etapp)
