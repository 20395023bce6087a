"""A sandbox tool as a LangChain tool."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from functools import cache
from typing import Any, Protocol

from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool
from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from etapp_langgraph.errors import EtappError, ToolError
from etapp_langgraph.sandbox import Api
from etapp_langgraph.schema.episode import ToolCall
from etapp_langgraph.tools.raw_input import RawInputTool

SANDBOX_TAG = "etapp_sandbox"
"""The tag of every tool that acts on a sandbox, by which callbacks tell it from an agent's own."""


class Caller(Protocol):
    """The object that runs a tool's calls: an episode context, or a wrapper around a sandbox or a retriever."""

    def call(self, name: str, args: Any = None) -> ToolCall: ...

    async def acall(self, name: str, args: Any = None) -> ToolCall: ...


class ApiTool(RawInputTool):
    """Passes its input unchanged to the sandbox for validation. Bad input gives an error result and never raises."""

    api: Api = Field(exclude=True, repr=False)
    find_caller: Callable[[RunnableConfig], Caller] = Field(exclude=True, repr=False)

    @classmethod
    def of(cls, api: Api, find_caller: Callable[[RunnableConfig], Caller]) -> "ApiTool":
        return cls(
            name=api.name,
            description=api.description,
            # As a dict, because LangChain would drop unknown arguments and raise on bad ones with a model class.
            args_schema=deepcopy(api.parameters),
            metadata={"category": api.category, "preferences": api.preferences, "writes": api.writes},
            tags=[SANDBOX_TAG],
            api=api,
            find_caller=find_caller,
        )

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        return _input_model(self.api)

    def _run(self, args: Any, call_id: str | None, config: RunnableConfig) -> str | ToolMessage:
        return self._output(self.find_caller(config).call(self.api.name, args), call_id)

    async def _arun(self, args: Any, call_id: str | None, config: RunnableConfig) -> str | ToolMessage:
        return self._output(await self.find_caller(config).acall(self.api.name, args), call_id)

    def _output(self, call: ToolCall, call_id: str | None) -> str | ToolMessage:
        if call_id is None:
            return call.result
        return ToolMessage(call.result, tool_call_id=call_id, name=self.name, status="success" if call.ok else "error")


def is_ours(tool: BaseTool) -> bool:
    """Whether it is a sandbox tool or a stand-in. Its name does not tell."""
    return SANDBOX_TAG in (tool.tags or ())


def named_tools(tools: Iterable[Any] | BaseTool | str) -> frozenset[str]:
    """The names of some tools, each given as a tool, a function or a name."""
    listed = list(tools) if isinstance(tools, Iterable) and not isinstance(tools, str | BaseTool) else [tools]
    names = [getattr(tool, "name", getattr(tool, "__name__", tool)) for tool in listed]
    if strays := [name for name in names if not isinstance(name, str)]:
        raise EtappError(f"Give a list of tools or of their names, not {strays[0]!r}.")
    return frozenset(map(str, names))


@cache
def _input_model(api: Api) -> type[BaseModel]:
    """A model class that accepts exactly what the tool does, for code that asks a runnable about its input."""

    def validate(args: Any) -> Any:
        try:
            return api.validate(args)
        except ToolError as error:
            raise ValueError(str(error)) from None

    required = api.parameters.get("required", ())
    fields: dict[str, Any] = {
        name: (Any, Field(... if name in required else None, json_schema_extra=deepcopy(schema)))
        for name, schema in api.parameters["properties"].items()
    }
    validators: dict[str, Any] = {"as_the_tool_does": model_validator(mode="before")(staticmethod(validate))}
    config = ConfigDict(extra="allow")
    return create_model(api.name, __doc__=api.description, __config__=config, __validators__=validators, **fields)
