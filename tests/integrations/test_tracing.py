"""The command traces to a stand-in for LangSmith on 127.0.0.1."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from langchain_core.tracers.context import collect_runs

from etapp_langgraph import evaluate
from tests.support.assistant import etapp, verdict_for
from tests.support.models import ScriptedModel


def test_runs_are_named_and_tagged(tmp_path):
    judge = ScriptedModel(lambda messages: verdict_for(messages[1].text))
    with collect_runs() as collector:
        evaluate(model=ScriptedModel(["Done."]), judge=judge, tasks="focus-music", personas="jun-takeda", out=tmp_path)
    runs = {run.name: run for run in collector.traced_runs}
    agent, verdict = runs["etapp focus-music/jun-takeda"], runs["etapp-judge"]
    assert {"etapp", "agent", "given"} <= set(agent.tags)
    assert {"etapp", "judge"} <= set(verdict.tags)
    assert agent.metadata["case_id"] == verdict.metadata["case_id"] == "focus-music/jun-takeda"


@pytest.mark.parametrize("tracing", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_traces_are_sent_only_when_turned_on(tmp_path, tracing):
    received = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"{}")

        do_GET = do_PATCH = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), Collector) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {name: value for name, value in os.environ.items() if not name.startswith(("LANGSMITH", "LANGCHAIN"))}
        env.update(LANGSMITH_ENDPOINT=f"http://127.0.0.1:{server.server_port}", LANGSMITH_API_KEY="made-up")
        env.update({"LANGSMITH_TRACING": "true", "LANGSMITH_DISABLE_RUN_COMPRESSION": "true"} if tracing else {})
        done = etapp("eval", "--task", "focus-music", "--persona", "jun-takeda", "--out", tmp_path, env=env)
        server.shutdown()
    assert done.returncode == 0, done.stderr
    assert b"etapp focus-music/jun-takeda" in b"".join(received) if tracing else received == []
