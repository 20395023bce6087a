"""Agents behind HTTP servers on 127.0.0.1, in this process or in another."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import httpx2

from tests.support.server import Fault

http = httpx2.Client(trust_env=False, timeout=60)


class Asked(NamedTuple):
    """One chat request to an agent."""

    body: dict
    headers: dict
    path: str

    @property
    def sandbox(self):
        return self.headers["etapp-sandbox"]

    def call(self, name, args=None, **headers):
        return http.post(f"{self.sandbox}/tools/{name}", json=args or {}, headers=headers).json()

    def tools(self):
        return [schema["function"]["name"] for schema in http.get(f"{self.sandbox}/tools").json()]


@contextlib.contextmanager
def agent_server(respond):
    """Yields its URL. `respond(asked)` returns the answer, a completion or a Fault. Its exceptions are raised."""
    raised = []

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *args):
            pass

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            try:
                reply = respond(Asked(body, {name.lower(): value for name, value in self.headers.items()}, self.path))
            except BaseException as error:
                raised.append(error)
                reply = Fault.error(400, repr(error))
            if not isinstance(reply, Fault):
                reply = Fault(200, reply if isinstance(reply, dict) else {"choices": [{"message": {"content": reply}}]})
            if reply.action == "reset":
                return
            payload = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
            with contextlib.suppress(ConnectionError):
                self.send_response(reply.status)
                for name, value in {**reply.headers, "Content-Length": str(len(payload))}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(payload)

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
            if raised:
                raise raised[0]


def serving(graph):
    """A `respond` that runs a graph, with the sandbox URL in its config."""

    def respond(asked):
        config = {"configurable": {"etapp_sandbox": asked.sandbox, "user_id": asked.body["user"]}}
        return graph.invoke({"messages": asked.body["messages"]}, config)["messages"][-1].text

    return respond


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def server_process(command, folder, **variables):
    """Runs a command whose last argument is to be a port, and yields its URL. A variable set to None is removed."""
    port, log = free_port(), folder / "server.log"
    # With a LangSmith key, a LangGraph server would report its usage.
    env = {name: value for name, value in os.environ.items() if not name.startswith(("LANGSMITH", "LANGCHAIN"))}
    env.update(LANGGRAPH_CLI_NO_ANALYTICS="1", LANGGRAPH_NO_VERSION_CHECK="true", LANGSMITH_TRACING="false")
    env = {name: value for name, value in (env | variables).items() if value is not None}
    with log.open("w") as out:
        server = subprocess.Popen([*map(str, command), str(port)], cwd=folder, env=env, stdout=out, stderr=out)
    try:
        while True:
            assert server.poll() is None, log.read_text()
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            server.wait(10)
        server.kill()


def langgraph_dev(python, folder, **variables):
    """Serves the folder's langgraph.json."""
    options = ["--no-browser", "--no-reload", "--n-jobs-per-worker", 16, "--host", "127.0.0.1", "--port"]
    return server_process([python, "-m", "langgraph_cli", "dev", *options], folder, **variables)


def marks(run):
    verdicts = [json.loads(line) for line in (run.path / "verdicts.jsonl").read_text().splitlines()]
    return {(one["case_id"], one["trial"]): [mark["mark"] for mark in one["marks"]] for one in verdicts}
