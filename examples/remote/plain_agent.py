"""An agent that uses only Python's standard library, behind an OpenAI-style chat endpoint.

MODEL_URL=http://127.0.0.1:8000/v1 MODEL=NAME python examples/remote/plain_agent.py 8100      MODEL_KEY is optional
etapp eval --agent-url http://127.0.0.1:8100/v1 --limit 20
"""

import json
import os
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

MAX_TURNS = 20


def fetch(url: str, body: str | None = None, headers: dict[str, str] | None = None) -> str:
    request = Request(url, body.encode() if body else None, {"Content-Type": "application/json", **(headers or {})})
    with urlopen(request) as response:
        return str(response.read().decode())


def run_tool(sandbox: str, call: dict[str, Any], turn: str) -> str:
    try:
        return fetch(f"{sandbox}/tools/{quote(call['name'])}", call["arguments"] or "{}", {"Etapp-Turn": turn})
    except HTTPError as error:
        if error.code not in (400, 413):
            raise
        return error.read().decode()  # The model's arguments were unreadable, and it can try again.


def answer(messages: list[dict[str, Any]], sandbox: str) -> str:
    messages = [{"role": "system", "content": "You are a thoughtful assistant."}, *messages]
    key = {"Authorization": f"Bearer {os.environ.get('MODEL_KEY', 'none')}"}
    for turn in range(MAX_TURNS):
        # Listed on every turn, since the retrieval setting unlocks tools as the agent reads about them.
        request = {"model": os.environ["MODEL"], "messages": messages, "tools": json.loads(fetch(f"{sandbox}/tools"))}
        completion = json.loads(fetch(f"{os.environ['MODEL_URL']}/chat/completions", json.dumps(request), key))
        messages.append(reply := completion["choices"][0]["message"])
        if not reply.get("tool_calls"):
            return reply.get("content") or ""
        for call in reply["tool_calls"]:
            result = run_tool(sandbox, call["function"], str(turn))
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    return ""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        content = answer(request["messages"], self.headers["Etapp-Sandbox"])
        body = json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class Server(ThreadingHTTPServer):
    request_queue_size = 64


if __name__ == "__main__":
    Server(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
