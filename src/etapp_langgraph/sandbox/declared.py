"""Tools that are declared by a JSON schema instead of a typed function: LangChain tools, and recorded ones."""

import inspect
from collections.abc import Callable
from contextvars import Context
from functools import cached_property
from typing import Annotated, Any

from pydantic import ValidationError, WithJsonSchema

from etapp_langgraph.errors import ToolError
from etapp_langgraph.event_loop import run_tool_coroutine
from etapp_langgraph.sandbox.api import Api, Arguments
from etapp_langgraph.sandbox.coercion import NotPlain, checked
from etapp_langgraph.sandbox.parameter import Parameter
from etapp_langgraph.sandbox.world import World
from etapp_langgraph.schema.base import JsonDict


class DeclaredApi(Api):
    """A tool whose `handler` gets its arguments as one dict.

    If the schema has `"additionalProperties": true`, the tool takes any arguments and logs them as they were sent.
    """

    def __init__(
        self, name: str, description: str, schema: JsonDict, handler: Callable[[JsonDict], Any], **options: Any
    ) -> None:
        def function() -> None: ...

        function.__name__, function.__doc__ = name, description
        super().__init__(function, **options)
        self.function, self._schema = handler, schema
        self.takes_any_arguments = schema.get("additionalProperties") is True

    def __call__(self, **arguments: Any) -> Any:
        return self.function(arguments)

    @cached_property
    def parameters(self) -> JsonDict:
        return {"type": "object", "properties": {}, **self._schema}

    def bind(self, args: Any, world: World | None) -> Arguments:
        if not self.takes_any_arguments:
            return super().bind(args, world)
        try:
            sent = checked(self._as_mapping(args))
        except NotPlain as error:
            raise ToolError(f"The arguments cannot be taken: {error}.") from None
        return Arguments(sent, dict(sent), None)

    def run(self, world: World, arguments: Arguments) -> Any:
        return self.function(arguments.typed)

    @cached_property
    def _paged(self) -> bool:
        return False

    @cached_property
    def _parameters(self) -> dict[str, Parameter]:
        required = self._schema.get("required", ())
        return {
            name: Parameter(name, Annotated[Any, WithJsonSchema(schema)], required=name in required)
            for name, schema in self.parameters["properties"].items()
        }


def is_langchain_tool(value: object) -> bool:
    # The sandbox does not import LangChain unless it is given one of its tools.
    return any(kind.__name__ == "BaseTool" and "langchain" in kind.__module__ for kind in type(value).__mro__)


def langchain_api(tool: Any, **options: Any) -> DeclaredApi:
    """A LangChain tool as a suite's tool. Its body runs, so it must be a simulation."""
    from langchain_core.tools import ToolException
    from langchain_core.utils.function_calling import convert_to_openai_tool

    def run(arguments: JsonDict) -> Any:
        try:
            # In an empty context, so that the agent's callbacks do not take it for one of the agent's own tools.
            return Context().run(run_tool_coroutine, tool.ainvoke(arguments))
        except (ToolException, ValidationError) as refusal:
            raise ToolError(str(refusal)) from None

    described = {key: value for key, value in (tool.metadata or {}).items() if key in ("category", "preferences")}
    described["writes"] = bool((tool.metadata or {}).get("writes"))
    schema = convert_to_openai_tool(tool)["function"]["parameters"]
    api = DeclaredApi(tool.name, tool.description, schema, run, **(described | options))
    api.source = inspect.unwrap(getattr(tool, "func", None) or getattr(tool, "coroutine", None) or type(tool))
    return api
