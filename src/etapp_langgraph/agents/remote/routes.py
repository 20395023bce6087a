"""What a sandbox URL answers: the tools' schemas, calls as JSON, and MCP."""

import asyncio
import importlib
import json
import sys
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from etapp_langgraph.agents.remote.served_turn import ServedTurn
from etapp_langgraph.errors import MissingExtraError
from etapp_langgraph.sandbox import results

MAX_BODY_BYTES = 1024 * 1024
TURN_HEADER = "Etapp-Turn"
_TOO_LONG = f"The request is longer than the limit of {MAX_BODY_BYTES:,} bytes."
_ROUTES = "A sandbox URL answers GET /tools, POST /tools/NAME, and MCP at /mcp."
_MCP = "etapp_langgraph.agents.remote.mcp"


def refusal(status: int, message: str) -> Response:
    """In the form of a tool's error, so that an agent can pass it on to its model."""
    return _json(results.error(message, results.DEFAULT_RESULT_CHARS), status)


async def respond(turn: ServedTurn, path: str, request: Request) -> ASGIApp:
    """The response to a request for `path`, which is what follows the episode's token."""
    if not turn.admit():
        return refusal(429, f"The limit of {turn.max_requests} requests for one reply is reached. Answer now.")
    route, _, name = path.strip("/").partition("/")
    method = {("tools", False): "GET", ("tools", True): "POST", ("mcp", False): "POST"}.get((route, bool(name)))
    if method is None:
        return refusal(404, _ROUTES)
    if request.method != method:
        response = refusal(405, _ROUTES)
        response.headers["Allow"] = method
        return response
    if method == "GET":
        return _json(json.dumps(turn.schemas()))
    try:
        body = await _body(request)
    except ClientDisconnect:
        return refusal(400, "The request broke off.")
    if route == "mcp":
        return refusal(413, _TOO_LONG) if body is None else await _mcp(turn, body, request.headers.get(TURN_HEADER))
    if body is None:
        return _json((await turn.reject(name, _TOO_LONG)).result, 413)
    try:
        args = json.loads(body) if body.strip() else {}
    except (ValueError, RecursionError) as error:
        return _json((await turn.reject(name, f"The arguments must be one JSON object ({error}).")).result, 400)
    return _json((await turn.call(name, args, request.headers.get(TURN_HEADER))).result)


async def _body(request: Request) -> bytes | None:
    """None if it is too long. The rest is then not read."""
    declared, body = request.headers.get("content-length", ""), bytearray()
    if declared.isdigit() and int(declared) > MAX_BODY_BYTES:
        return None
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            return None
    return bytes(body)


async def _mcp(turn: ServedTurn, body: bytes, label: str | None) -> ASGIApp:
    try:
        # Importing the SDK takes about a second, for which other episodes should not wait.
        loaded = hasattr(sys.modules.get(_MCP), "answer_over_http")
        mcp: Any = sys.modules[_MCP] if loaded else await asyncio.to_thread(importlib.import_module, _MCP)
    except MissingExtraError as error:
        turn.context.sandbox.fault = str(error)
        return refusal(501, str(error))

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        server = mcp.new_server(mcp.tool_handlers(turn.apis, lambda name, args: turn.call(name, args, label)))
        await mcp.answer_over_http(server, scope, replay, send)

    return app


def _json(text: str, status: int = 200) -> Response:
    return Response(text, status, media_type="application/json")
