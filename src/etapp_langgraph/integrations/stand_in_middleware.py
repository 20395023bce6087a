"""Applies stand-ins to a whole `create_agent` agent, whose list of tools stays as it is."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, ToolCallRequest
from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool
from langgraph.types import Command

from etapp_langgraph.errors import EtappError
from etapp_langgraph.tools.api_tool import is_ours, named_tools
from etapp_langgraph.tools.stand_in import NOT_GIVEN, StandIn, StandInSet, stand_in

_Result = ToolMessage | Command[Any]


class StandInMiddleware(StandInSet, AgentMiddleware[Any, Any, Any]):
    """Runs a stand-in in place of each of the agent's tools. A tool that has none is refused, and never runs.

    List it last, so that the other middleware sees calls as it does in production.

    Args:
        stand_ins: Tools from `stand_in`. Each replaces the agent's tool of the same name.
        returns: The result of every other tool, as in `stand_in`.
        safe_tools: Tools, or their names, that may really run.
    """

    def __init__(
        self, stand_ins: Iterable[BaseTool] = (), *, returns: Any = NOT_GIVEN, safe_tools: Iterable[BaseTool | str] = ()
    ) -> None:
        self.stand_ins, self.returns, self.safe_tools = {}, returns, named_tools(safe_tools)
        for tool in stand_ins:
            if not isinstance(tool, StandIn):
                name = getattr(tool, "name", type(tool).__name__)
                raise EtappError(f"StandInMiddleware takes tools from stand_in(...), and {name} is not one.")
            self.stand_ins[tool.name] = tool

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        self._require_stand_ins(request.tools)
        return handler(request)

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        self._require_stand_ins(request.tools)
        return await handler(request)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _Result]) -> _Result:
        return handler(self._swapped(request))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_Result]]
    ) -> _Result:
        return await handler(self._swapped(request))

    def _swapped(self, request: ToolCallRequest) -> ToolCallRequest:
        tool = request.tool
        if tool is None:
            return request
        self._require_stand_ins([tool])
        if tool.name in self.stand_ins:
            return request.override(tool=self.stand_ins[tool.name])
        if is_ours(tool) or tool.name in self.safe_tools:
            return request
        return request.override(tool=stand_in(tool, returns=self.returns))

    def _require_stand_ins(self, tools: Iterable[object]) -> None:
        if self.returns is NOT_GIVEN:
            own = [tool.name for tool in tools if isinstance(tool, BaseTool) and not is_ours(tool)]
            if missing := [name for name in own if name not in self.stand_ins and name not in self.safe_tools]:
                raise EtappError(
                    f"StandInMiddleware has no stand-in for {', '.join(missing)}. Give each a stand_in(...), list the "
                    "harmless ones under safe_tools=, or give them all one result with returns=."
                )
