"""An OpenAI-compatible server on 127.0.0.1 that answers, or fails, as a test tells it to."""

import contextlib
import json
import socket
import struct
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Fault:
    """What to do in place of a proper reply. `body` is JSON, or raw text."""

    status: int = 500
    body: object = None
    headers: dict = field(default_factory=dict)
    action: str = "send"
    seconds: float = 0.0

    @classmethod
    def error(cls, status, message="Scripted failure.", *, code=None, param=None, headers=None):
        return cls(status, {"error": {"message": message, "code": code, "param": param}}, headers or {})

    @classmethod
    def rate_limit(cls, retry_after=None):
        headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
        return cls.error(429, "Rate limit reached.", code="rate_limit_exceeded", headers=headers)

    @classmethod
    def reset(cls):
        return cls(action="reset")

    @classmethod
    def hang(cls, seconds=3600.0):
        """Say nothing for that long, or until the server stops, then drop the connection."""
        return cls(action="reset", seconds=seconds)

    @classmethod
    def error_in_200(cls):
        return cls.error(200, "The upstream worker crashed.")

    @classmethod
    def junk(cls):
        return cls(200, "<html>Please wait</html>", {"Content-Type": "text/html"})

    @classmethod
    def bad_key(cls):
        return cls.error(401, "Incorrect API key provided.", code="invalid_api_key")

    @classmethod
    def unknown_model(cls):
        return cls.error(404, "The model does not exist.", code="model_not_found")

    @classmethod
    def no_quota(cls):
        return cls.error(429, "You exceeded your current quota.", code="insufficient_quota")

    @classmethod
    def overflow(cls):
        return cls.error(400, "This model's maximum context length is 4096 tokens.", code="context_length_exceeded")

    @classmethod
    def refuses(cls, param):
        message = f"Unsupported parameter: '{param}' is not supported with this model."
        return cls.error(400, message, code="unsupported_parameter", param=param)


def tool_call(name, args=None, *, id="call_1", content=None):
    """An assistant message that makes one native tool call."""
    function = {"name": name, "arguments": json.dumps(args or {})}
    return {
        "role": "assistant",
        "content": content,
        "tool_calls": [{"id": id, "type": "function", "function": function}],
    }


def completion(content=None, finish="stop", *, usage=None, **fields):
    """A whole completion, for a test that sets the finish reason or the token counts. `fields` go in the message."""
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **fields}}
    counts = {"prompt_tokens": 900, "completion_tokens": 9, "total_tokens": 909, **(usage or {})}
    return {"id": "r", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": counts}


class ScriptedServer:
    """`respond(request_body)` returns text, an assistant message, a whole completion (with "choices") or a Fault.

    It runs on the connection's thread, so it may sleep. `models` is the list that /models gives, or a Fault; None
    means no such route. `route` is the path of chat requests, for a server that plays another provider with Faults.
    `requests` holds the bodies of chat requests, and `headers` the headers of all requests.
    """

    def __init__(self, respond, *, models=None, usage=True, port=0, record=True, route="/v1/chat/completions"):
        self.respond, self.models, self.usage, self.record = respond, models, usage, record
        self.route, self.requests, self.headers = route, [], []
        self.stopping = threading.Event()
        self._http = _Server(("127.0.0.1", port), _Handler)
        self._http.script = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *exc_info):
        self.stopping.set()
        self._http.shutdown()
        self._http.server_close()

    def completion(self, request, reply, size):
        if isinstance(reply, dict) and "choices" in reply:
            return reply
        message = {"role": "assistant", "content": reply} if isinstance(reply, str) else reply
        finish = "tool_calls" if message.get("tool_calls") else "stop"
        choices = [{"index": 0, "message": message, "finish_reason": finish}]
        body = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": request["model"]}
        if self.usage:
            read, written = size // 4, len(json.dumps(message)) // 4
            body["usage"] = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        return {**body, "choices": choices}


def _events(completion, with_usage):
    """The completion as a stream, with text and arguments cut into pieces."""
    choice = completion["choices"][0]
    message = choice["message"]
    text = message.get("content") or ""
    deltas = [{"role": "assistant", "content": ""}, *({"content": text[i : i + 8]} for i in range(0, len(text), 8))]
    deltas += [{name: value} for name, value in message.items() if name not in ("role", "content", "tool_calls")]
    for index, call in enumerate(message.get("tool_calls") or ()):
        arguments = call["function"]["arguments"]
        arguments = arguments if isinstance(arguments, str) else json.dumps(arguments)
        head = {**call, "index": index, "function": {"name": call["function"]["name"], "arguments": arguments[:5]}}
        deltas += [{"tool_calls": [head]}, {"tool_calls": [{"index": index, "function": {"arguments": arguments[5:]}}]}]
    chunks = [{"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": choice.get("finish_reason") or "stop"}]})
    if with_usage and "usage" in completion:
        chunks.append({"choices": [], "usage": completion["usage"]})
    shared = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": completion.get("model")}
    return "".join(f"data: {json.dumps({**shared, **chunk})}\n\n" for chunk in chunks) + "data: [DONE]\n\n"


class _Server(ThreadingHTTPServer):
    request_queue_size = 512
    block_on_close = False


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def log_message(self, *args):
        pass

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def finish(self):
        with contextlib.suppress(OSError):
            super().finish()

    def do_GET(self):
        script = self.server.script
        script.headers.append({name.lower(): value for name, value in self.headers.items()})
        if script.models is None or not self.path.partition("?")[0].endswith("/models"):
            self._play(Fault(404, {"detail": "Not Found"}))
        elif isinstance(script.models, Fault):
            self._play(script.models)
        else:
            self._play(Fault(200, {"object": "list", "data": [{"id": name} for name in script.models]}))

    def do_POST(self):
        script, size = self.server.script, int(self.headers["Content-Length"])
        raw = self.rfile.read(size)
        if len(raw) < size or script.stopping.is_set():
            return self._play(Fault.reset())
        if self.path.partition("?")[0] != script.route:
            return self._play(Fault(404, {"detail": "Not Found"}))
        request = json.loads(raw)
        if script.record:
            script.requests.append(request)
            script.headers.append({name.lower(): value for name, value in self.headers.items()})
        reply = script.respond(request)
        if isinstance(reply, Fault):
            return self._play(reply)
        completion = script.completion(request, reply, size)
        if not request.get("stream"):
            return self._play(Fault(200, completion))
        events = _events(completion, (request.get("stream_options") or {}).get("include_usage"))
        return self._play(Fault(200, events, {"Content-Type": "text/event-stream"}))

    def _play(self, step):
        if step.seconds:
            self.server.script.stopping.wait(step.seconds)
        if step.action == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
            self.close_connection = True
            return
        payload = (step.body if isinstance(step.body, str) else json.dumps(step.body)).encode()
        self.send_response(step.status)
        for name, value in {"Content-Type": "application/json", **step.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)
