"""The sandbox's tools over MCP, with version 1 or 2 of the MCP SDK. `etapp mcp` and sandbox URLs share this."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import cache
from importlib.metadata import version
from typing import Any

from starlette.types import Receive, Scope, Send

from etapp_langgraph.errors import MissingExtraError
from etapp_langgraph.sandbox import Api
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import ToolCall

try:
    import mcp
    from mcp import types
    from mcp.server.lowlevel import Server
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
except ImportError as error:
    raise MissingExtraError("Serving MCP", "mcp") from error

Handler = Callable[[Any], Awaitable[JsonDict]]
"""From a request's parameters to its result, as the protocol spells it. The two SDKs name fields differently."""

_IS_VERSION_1 = not hasattr(mcp, "MCPError")
_TYPES: Mapping[str, tuple[Any, Any]] = {
    "list_tools": (types.ListToolsRequest, types.ListToolsResult),
    "call_tool": (types.CallToolRequest, types.CallToolResult),
    "list_resources": (types.ListResourcesRequest, types.ListResourcesResult),
    "read_resource": (types.ReadResourceRequest, types.ReadResourceResult),
    "list_prompts": (types.ListPromptsRequest, types.ListPromptsResult),
    "get_prompt": (types.GetPromptRequest, types.GetPromptResult),
}


def tool_handlers(
    apis: Callable[[], Iterable[Api]], call: Callable[[str, Any], Awaitable[ToolCall]]
) -> dict[str, Handler]:
    async def list_tools(params: Any) -> JsonDict:
        return {"tools": [_tool(api) for api in apis()]}

    async def call_tool(params: Any) -> JsonDict:
        made = await call(params.name, params.arguments)
        return {"content": [{"type": "text", "text": made.result}], "isError": not made.ok}

    return {"list_tools": list_tools, "call_tool": call_tool}


def new_server(handlers: Mapping[str, Handler], instructions: str | None = None) -> Server[Any]:
    """The low-level server leaves arguments alone, so the sandbox coerces them and words the errors."""
    about: JsonDict = {"version": _our_version(), "instructions": instructions}
    if not _IS_VERSION_1:
        return Server("etapp", **about, **{f"on_{name}": _for_version_2(name, run) for name, run in handlers.items()})
    server: Any = Server("etapp", **about)
    server.request_handlers.update({_TYPES[name][0]: _for_version_1(name, run) for name, run in handlers.items()})
    return server  # type: ignore[no-any-return]


def invalid_params(message: str) -> Exception:
    if _IS_VERSION_1:
        return vars(mcp)["McpError"](types.ErrorData(code=types.INVALID_PARAMS, message=message))  # type: ignore[no-any-return]
    return mcp.MCPError(types.INVALID_PARAMS, message)


async def answer_over_http(server: Server[Any], scope: Scope, receive: Receive, send: Send) -> None:
    """Answer one request. No session is kept, so none can outlive its episode."""
    manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
    async with manager.run():
        await manager.handle_request(scope, receive, send)


def _for_version_1(name: str, handler: Handler) -> Callable[[Any], Awaitable[Any]]:
    async def handle(request: Any) -> Any:
        return vars(types)["ServerResult"](_TYPES[name][1].model_validate(await handler(request.params)))

    return handle


def _for_version_2(name: str, handler: Handler) -> Any:
    async def handle(context: Any, params: Any) -> Any:
        return _TYPES[name][1].model_validate(await handler(params))

    return handle


def _tool(api: Api) -> JsonDict:
    annotations = {"readOnlyHint": not api.writes, "openWorldHint": False}
    return {"name": api.name, "description": api.description, "inputSchema": api.parameters, "annotations": annotations}


@cache
def _our_version() -> str:
    return version("etapp-langgraph")
