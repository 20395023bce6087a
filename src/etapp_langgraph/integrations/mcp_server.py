"""One persona's sandbox and memory as an MCP server."""

import contextlib
import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from etapp_langgraph.agents.remote.mcp import invalid_params, new_server, tool_handlers
from etapp_langgraph.graphs.prompts import ROLE
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import ToolCall
from etapp_langgraph.tools import EpisodeContext

if TYPE_CHECKING:
    from mcp.server.lowlevel import Server

_PROMPT = "assistant"


class _Resource(NamedTuple):
    description: str
    mime_type: str
    read: Callable[[EpisodeContext], str]


_RESOURCES = {
    "etapp://memory": _Resource(
        "The user's profile, preferences, place and time.", "text/plain", lambda context: context.memory_prompt
    ),
    "etapp://memory.json": _Resource(
        "The same, as JSON.", "application/json", lambda context: json.dumps(context.memory)
    ),
    "etapp://changes": _Resource(
        "The net effect of the calls so far.",
        "application/json",
        lambda context: json.dumps([change.model_dump(mode="json") for change in context.sandbox.changes()]),
    ),
}


def build_server(context: EpisodeContext) -> "Server[Any]":
    briefing = f"{ROLE}\n{context.memory_prompt}"

    async def call(name: str, args: Any) -> ToolCall:
        return context.call(name, args)

    async def list_resources(params: Any) -> JsonDict:
        resources = [
            {"uri": uri, "name": uri.partition("//")[2], "description": one.description, "mimeType": one.mime_type}
            for uri, one in _RESOURCES.items()
        ]
        return {"resources": resources}

    async def read_resource(params: Any) -> JsonDict:
        if (resource := _RESOURCES.get(uri := str(params.uri))) is None:
            raise invalid_params(f"The resources are {', '.join(_RESOURCES)}, not {uri!r}.")
        return {"contents": [{"uri": uri, "mimeType": resource.mime_type, "text": resource.read(context)}]}

    async def list_prompts(params: Any) -> JsonDict:
        description = f"Act as the assistant of {context.sandbox.persona.name}."
        return {"prompts": [{"name": _PROMPT, "description": description}]}

    async def get_prompt(params: Any) -> JsonDict:
        if params.name != _PROMPT:
            raise invalid_params(f"The only prompt is {_PROMPT!r}, not {params.name!r}.")
        return {"messages": [{"role": "user", "content": {"type": "text", "text": briefing}}]}

    tools = tool_handlers(lambda: [context.sandbox.apis[name] for name in context.offered], call)
    others = {handler.__name__: handler for handler in (list_resources, read_resource, list_prompts, get_prompt)}
    return new_server({**tools, **others}, briefing)


async def serve_stdio(context: EpisodeContext) -> None:
    """Serve until the client closes stdin."""
    from mcp.server.stdio import stdio_server

    server = build_server(context)
    async with stdio_server() as (reading, writing):
        # What a suite's own tool prints must not reach the client.
        with contextlib.redirect_stdout(sys.stderr):
            await server.run(reading, writing, server.create_initialization_options())
