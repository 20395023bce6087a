import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph_sdk import get_sync_client

from etapp_langgraph import EtappError, build_graph, load_suite
from etapp_langgraph.integrations import serving
from etapp_langgraph.integrations.threads import with_own_sandbox
from tests.support import assistant
from tests.support.models import ScriptedModel, calling
from tests.support.server import ScriptedServer, tool_call

ALARM = {"alarm_time": "2024-09-12 06:00:00", "message": "Scripted alarm"}
ASK = {"messages": [{"role": "user", "content": "Wake me on Thursday."}]}


def test_a_thread_keeps_its_sandbox_and_persona():
    model = ScriptedModel(lambda messages: "Done." if messages[-1].type == "tool" else calling("add_alarm", ALARM))
    graph = with_own_sandbox(build_graph("fc", model), load_suite()).copy({"checkpointer": InMemorySaver()})
    one, other = ({"configurable": {"thread_id": name}} for name in "ab")
    first = graph.invoke({**ASK, "persona": "jun-takeda", "now": "2024-09-06 07:00"}, one)
    assert [change["row"]["message"] for change in first["changes"]] == ["Scripted alarm"]
    with pytest.raises(EtappError, match="Jun Takeda's at 2024-09-06 07:00"):
        graph.invoke({**ASK, "persona": "rowan-tsosie"}, one)

    model._replies = ["Hello."]
    again, fresh = graph.invoke(ASK, one), graph.invoke(ASK, other)
    assert (again["changes"], again["world"]) == (first["changes"], first["world"])
    assert (fresh["changes"], fresh["world"]["persona"]) == ([], load_suite().personas[0].name)


async def test_no_model_is_assumed(monkeypatch):
    monkeypatch.delenv("ETAPP_MODEL", raising=False)
    with pytest.raises(ValueError, match="Set ETAPP_MODEL"):
        await serving.fc()
    result = await (await serving.evaluation()).ainvoke({"task": "focus-music", "persona": "Jun Takeda"})
    assert result["episode"]["usage"]["requests"] == 0
    assert result["checks"]["marks"]


def respond(request):
    if assistant.is_judging(request):
        return assistant.respond(request)
    last = request["messages"][-1]
    if "tools" in request:
        return tool_call("add_alarm", ALARM) if last["role"] == "user" and "Hello" not in last["content"] else "Done."
    if "Observation" in last["content"]:
        return "Thought: Set.\nFinal Answer: Done."
    return f"Thought: Set it.\nAction: add_alarm\nAction Input: {json.dumps(ALARM)}"


@contextlib.contextmanager
def langgraph_dev(folder, model_url):
    shutil.copy(Path(__file__).parents[2] / "langgraph.json", folder)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # With a LangSmith key, the server would report its usage.
    env = {name: value for name, value in os.environ.items() if not name.startswith(("LANGSMITH", "LANGCHAIN"))}
    env.update(LANGGRAPH_CLI_NO_ANALYTICS="1", LANGGRAPH_NO_VERSION_CHECK="true", LANGSMITH_TRACING="false")
    env.update(ETAPP_MODEL="openai:agent", ETAPP_BASE_URL=model_url)
    env.update(ETAPP_JUDGE="openai:judge", ETAPP_JUDGE_BASE_URL=model_url)
    command = [sys.executable, "-m", "langgraph_cli", "dev", "--no-browser", "--no-reload", "--host", "127.0.0.1"]
    log = folder / "server.log"
    with log.open("w") as out:
        server = subprocess.Popen([*command, "--port", str(port)], cwd=folder, env=env, stdout=out, stderr=out)
    try:
        while True:
            assert server.poll() is None, log.read_text()
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.3)
        yield get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None)
    finally:
        server.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            server.wait(10)
        server.kill()


@pytest.mark.slow
def test_langgraph_dev_serves_all_four(tmp_path):
    pytest.importorskip("langgraph_cli", reason="needs the 'serve' extra")
    with ScriptedServer(respond) as model, langgraph_dev(tmp_path, model.url) as client:
        served = {found["graph_id"]: found["assistant_id"] for found in client.assistants.search()}
        assert served.keys() == {"fc", "react", "e-react", "eval"}
        assert "persona" in client.assistants.get_schemas(served["fc"])["input_schema"]["properties"]
        for name in ("react", "e-react", "fc"):
            thread = client.threads.create()["thread_id"]
            state = client.runs.wait(thread, name, input={**ASK, "persona": "Jun Takeda"})
            assert (state["answer"], len(state["changes"])) == ("Done.", 1)
            assert "Jun Takeda" in model.requests[-1]["messages"][0]["content"]

        hello = {"messages": [{"role": "user", "content": "Hello"}]}
        assert client.runs.wait(thread, "fc", input=hello)["changes"] == state["changes"]
        assert client.runs.wait(client.threads.create()["thread_id"], "fc", input=hello)["changes"] == []

        result = client.runs.wait(None, "eval", input={"task": "focus-music", "persona": "Jun Takeda"})
        assert result["episode"]["answer"] == "Done."
        assert result["verdict"]["scores"].keys() == result["checks"]["scores"].keys()
        with pytest.raises(Exception, match="Did you mean 'focus-music'"):
            client.runs.wait(None, "eval", input={"task": "focus-musik", "persona": "Jun Takeda"})
        with pytest.raises(Exception, match="has no persona 'Nobody'"):
            client.runs.wait(None, "fc", input={**ASK, "persona": "Nobody"})
