"""A scripted OpenAI-compatible server on 127.0.0.1, in a process of its own. Its replies are no model's.

The model "agent" calls the tools on offer in turn, and then answers. The model "judge" gives full marks.
"""

import asyncio
import contextlib
import json
import multiprocessing
import re
import socket
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Script:
    arguments: dict[str, dict[str, Json]]
    """Those of each tool, by the name of the persona."""
    tool_calls: int = 4
    latency: float = 0.0

    @property
    def requests_an_episode(self) -> int:
        return self.tool_calls + 2


@dataclass(frozen=True)
class Server:
    url: str
    script: Script
    requests: Any
    """A shared counter of chat requests."""


@contextlib.contextmanager
def serving(script: Script) -> Iterator[Server]:
    context = multiprocessing.get_context("spawn")
    with socket.create_server(("127.0.0.1", 0), backlog=512) as listener:
        server = Server(f"http://127.0.0.1:{listener.getsockname()[1]}/v1", script, context.RawValue("q", 0))
        process = context.Process(target=_serve, args=(listener, server), daemon=True)
        process.start()
        try:
            yield server
        finally:
            process.kill()
            process.join()


def _serve(listener: socket.socket, server: Server) -> None:
    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError), contextlib.closing(writer):
            while True:
                length = re.search(rb"(?i)content-length: *(\d+)", await reader.readuntil(b"\r\n\r\n"))
                reply: Json = {"object": "list", "data": []}
                if length and (request := await reader.readexactly(int(length[1]))):
                    server.requests.value += 1
                    reply = _completion(json.loads(request), len(request), server.script)
                    await asyncio.sleep(server.script.latency)
                body = json.dumps(reply).encode()
                writer.write(
                    b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%b"
                    % (len(body), body)
                )

    async def listen() -> None:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        await (await asyncio.start_server(converse, sock=listener, backlog=512)).serve_forever()

    asyncio.run(listen())


def _completion(request: Json, size: int, script: Script) -> Json:
    message = _verdict(request) if request["model"] == "judge" else _turn(request, script)
    finish = "tool_calls" if "tool_calls" in message else "stop"
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": request["model"],
        "choices": [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}],
        "usage": {"prompt_tokens": size // 4, "completion_tokens": 50, "total_tokens": size // 4 + 50},
    }


def _turn(request: Json, script: Script) -> Json:
    messages, tools, arguments = request["messages"], request["tools"], script.arguments
    made = sum(message["role"] == "tool" for message in messages)
    if made == script.tool_calls:
        return {"content": "That is done, in line with your preferences. " * 8}
    prompt = messages[0]["content"]
    persona = min((name for name in arguments if name in prompt), key=prompt.index)
    name = sorted(tool["function"]["name"] for tool in tools)[made % len(tools)]
    function = {"name": name, "arguments": json.dumps(arguments[persona].get(name, {}))}
    return {"content": None, "tool_calls": [{"id": f"call_{made}", "type": "function", "function": function}]}


def _verdict(request: Json) -> Json:
    listed = re.search(r"Mark all (\d+) key points", request["messages"][-1]["content"])
    mark = {"reason": "The calls show that this was done.", "evidence": "The first call.", "mark": 2}
    points = [{"id": number + 1, **mark} for number in range(int(listed[1]) if listed else 0)]
    scores = dict.fromkeys(("procedure", "personalization", "proactivity"), 5)
    return {"content": json.dumps({"key_points": points, "scores": scores})}
