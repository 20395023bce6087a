"""One persona's sandbox and memory as an MCP server."""

import contextlib
import json
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NamedTuple

from etapp_langgraph.errors import MissingExtraError
from etapp_langgraph.graphs.prompts import ROLE
from etapp_langgraph.sandbox import Api
from etapp_langgraph.tools import EpisodeContext

try:
    from mcp import MCPError, types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server
except ImportError as error:
    raise MissingExtraError("etapp mcp", "mcp") from error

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


def build_server(context: EpisodeContext) -> Server[Any]:
    """The low-level server leaves arguments alone, so the sandbox coerces them and words the errors."""
    briefing = f"{ROLE}\n{context.memory_prompt}"

    async def list_tools(request: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(context.sandbox.apis[name]) for name in context.offered])

    async def call_tool(request: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        call = context.call(params.name, params.arguments)
        return types.CallToolResult(content=[types.TextContent(type="text", text=call.result)], is_error=not call.ok)

    async def list_resources(request: Any, params: Any) -> types.ListResourcesResult:
        resources = [
            types.Resource(uri=uri, name=uri.partition("//")[2], description=one.description, mime_type=one.mime_type)
            for uri, one in _RESOURCES.items()
        ]
        return types.ListResourcesResult(resources=resources)

    async def read_resource(request: Any, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        if (resource := _RESOURCES.get(params.uri)) is None:
            raise MCPError(types.INVALID_PARAMS, f"The resources are {', '.join(_RESOURCES)}, not {params.uri!r}.")
        contents = types.TextResourceContents(uri=params.uri, mime_type=resource.mime_type, text=resource.read(context))
        return types.ReadResourceResult(contents=[contents])

    async def list_prompts(request: Any, params: Any) -> types.ListPromptsResult:
        description = f"Act as the assistant of {context.sandbox.persona.name}."
        return types.ListPromptsResult(prompts=[types.Prompt(name=_PROMPT, description=description)])

    async def get_prompt(request: Any, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != _PROMPT:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {_PROMPT!r}, not {params.name!r}.")
        content = types.TextContent(type="text", text=briefing)
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    return Server(
        "etapp",
        version=version("etapp-langgraph"),
        instructions=briefing,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_read_resource=read_resource,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )


async def serve_stdio(context: EpisodeContext) -> None:
    """Serve until the client closes stdin."""
    server = build_server(context)
    async with stdio_server() as (reading, writing):
        # The SDK guards the descriptor, but what a suite's own tool prints could wait in Python's buffer until exit.
        with contextlib.redirect_stdout(sys.stderr):
            await server.run(reading, writing, server.create_initialization_options())


def _tool(api: Api) -> types.Tool:
    annotations = types.ToolAnnotations(read_only_hint=not api.writes, open_world_hint=False)
    return types.Tool(name=api.name, description=api.description, input_schema=api.parameters, annotations=annotations)
