"""Stand-ins: tools that look like an agent's own, and act on the sandbox."""

import asyncio
import inspect
import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, Tool, ToolException
from langchain_core.tools import tool as as_tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import Field, ValidationError
from pydantic.v1 import ValidationError as ValidationErrorV1
from pydantic_core import to_jsonable_python

from etapp_langgraph.errors import EtappError, ToolError
from etapp_langgraph.sandbox import Sandbox, results
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import OwnCall
from etapp_langgraph.tools.api_tool import SANDBOX_TAG, Caller
from etapp_langgraph.tools.raw_input import RawInputTool
from etapp_langgraph.tools.stand_in_client import SandboxClient, local_sandbox
from etapp_langgraph.tools.toolkit import check_sandbox, find_caller

NOT_GIVEN: Any = inspect.Parameter.empty
_COPIED = ("name", "description", "return_direct", "extras", "handle_validation_error")


class _ModelArguments(dict[str, Any]):
    """The model's arguments. Injected ones can be looked up by name, and are left out of copies and of the log."""

    injected: JsonDict

    def __missing__(self, name: str) -> Any:
        return self.injected[name]


class StandIn(RawInputTool):
    """The tool that `stand_in` returns. It holds no reference to the original tool's function."""

    to: tuple[str, ...] = Field(exclude=True)
    """The sandbox tools that it may call."""
    without: tuple[str, ...] = Field((), exclude=True)
    """Their arguments that it can never fill."""
    mapping: Callable[[JsonDict, SandboxClient], Any] = Field(exclude=True, repr=False)
    sandbox: Sandbox | None = Field(None, exclude=True, repr=False)
    keeps_artifacts: bool = Field(False, exclude=True)

    def _run(self, sent: Any, call_id: str | None, config: RunnableConfig) -> Any:
        return self._answer(find_caller(self.sandbox, self.name, config), sent, call_id)

    async def _arun(self, sent: Any, call_id: str | None, config: RunnableConfig) -> Any:
        caller = find_caller(self.sandbox, self.name, config)
        if local_sandbox(caller):
            return self._answer(caller, sent, call_id)
        return await asyncio.to_thread(self._answer, caller, sent, call_id)

    def _answer(self, caller: Caller, sent: Any, call_id: str | None) -> Any:
        client = SandboxClient(caller, self.to)
        sent = {next(iter(self._visible), "input"): sent} if isinstance(sent, str) else sent
        logged = {key: results.loggable(_jsonable(value)) for key, value in sent.items() if key in self._visible}

        def report(result: str, *, refusal: str | None = None, fault: str | None = None) -> None:
            client._report(OwnCall(name=self.name, args=logged, result=result), refusal, fault)

        try:
            arguments = self._arguments(sent, call_id)
        except (ValidationError, ValidationErrorV1) as error:
            problems = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
            report(problems, refusal=problems)
            raise
        try:
            self._require_arguments(arguments)
            content, artifact = self.mapping(arguments, client), None
        except (ToolError, ToolException) as error:
            text = results.error(str(error), results.DEFAULT_RESULT_CHARS)
            report(text, refusal=str(error))
            return text if call_id is None else ToolMessage(text, tool_call_id=call_id, name=self.name, status="error")
        except Exception as error:
            cause = str(error) if isinstance(error, EtappError) else f"it raised {type(error).__name__}: {error}"
            report("", fault=cause)
            raise
        if self.keeps_artifacts and isinstance(content, tuple) and len(content) == 2:
            content, artifact = content
        text = content if isinstance(content, str) else json.dumps(_jsonable(content), ensure_ascii=False)
        report(text)
        if artifact is None or call_id is None:
            return content
        return ToolMessage(text, artifact=artifact, tool_call_id=call_id, name=self.name)

    @cached_property
    def _visible(self) -> tuple[str, ...]:
        """The arguments that the model is asked for."""
        return tuple(self.args_schema.get("properties", ()) if isinstance(self.args_schema, dict) else self.args)

    def _arguments(self, sent: JsonDict, call_id: str | None) -> _ModelArguments:
        parsed = self._validated(sent, call_id)
        arguments = _ModelArguments({key: value for key, value in parsed.items() if key in self._visible})
        arguments.injected = {key: value for key, value in parsed.items() if key not in arguments}
        return arguments

    def _require_arguments(self, arguments: JsonDict) -> None:
        """LangChain does not validate against a JSON schema, and a missing argument must not count as our fault."""
        for name in self.args_schema.get("required", ()) if isinstance(self.args_schema, dict) else ():
            if name not in arguments:
                raise ToolError(f"{name} is missing.")


def stand_in(
    tool: BaseTool | Callable[..., Any],
    *,
    to: str | Sequence[str] | None = None,
    args: Callable[[JsonDict], JsonDict] | None = None,
    result: Callable[[Any], Any] | None = None,
    returns: Any = NOT_GIVEN,
    run: Callable[[JsonDict, SandboxClient], Any] | None = None,
    without: str | Sequence[str] = (),
    sandbox: Sandbox | None = None,
) -> BaseTool:
    """A tool with the name, description and schema of yours, which acts on the sandbox. Your tool's body never runs.

    A function given here can raise `ToolError` to refuse the agent's call. Any other exception is a set-up fault, which
    makes the episode an error.

    Args:
        tool: A LangChain tool, or a function. It may be async.
        to: The sandbox tool to call. The default is the suite's tool of the same name. With `run`, a list.
        args: Maps your tool's arguments, as a dict, to those of `to`.
        result: Maps the data that `to` returns to what your tool would return.
        returns: For a tool with no counterpart: its result, or a function from its arguments to its result.
        run: For a tool that needs several calls, or the clock: `run(arguments, sandbox)` returns its result.
        without: Optional arguments of `to` that your tool cannot express. Tasks that check them are left out.
        sandbox: The world to act in. Without one, it acts in whichever episode is running.
    """
    check_sandbox(sandbox)
    original = _as_tool(tool)
    given = {"to": to, "args": args, "result": result, "run": run, "returns": None if returns is NOT_GIVEN else True}
    _check_options(original.name, {name: value for name, value in given.items() if value is not None}, returns)
    targets = (to,) if isinstance(to, str) else tuple(to or ())
    if returns is not NOT_GIVEN:
        run = _returning(returns)
    elif run is None:
        targets = targets or (original.name,)
        run = _one_call(targets[0], args, result or (_same if to is None else None))
    schema = original.args_schema
    if schema is None:
        simple = isinstance(original, Tool)
        schema = convert_to_openai_tool(original)["function"]["parameters"] if simple else original.get_input_schema()
    return StandIn(
        **{name: getattr(original, name) for name in _COPIED},
        args_schema=schema,
        metadata=original.metadata,
        tags=[*(original.tags or ()), SANDBOX_TAG],
        to=targets,
        without=(without,) if isinstance(without, str) else tuple(without),
        mapping=run,
        sandbox=sandbox,
        keeps_artifacts=original.response_format == "content_and_artifact",
    )


class StandInSet:
    """The base of `StandInMiddleware`, by which lower layers recognize it without importing it."""

    stand_ins: dict[str, StandIn]
    safe_tools: frozenset[str]
    returns: Any


def _as_tool(tool: object) -> BaseTool:
    if isinstance(tool, BaseTool):
        return tool
    if not inspect.isroutine(tool):
        raise EtappError(f"stand_in takes a LangChain tool or a function, not {type(tool).__name__}.")
    try:
        return as_tool(tool)
    except ValueError as error:
        raise EtappError(f"{tool.__name__} cannot be made a tool: {error}") from None


def _check_options(name: str, given: JsonDict, returns: Any) -> None:
    for alone, allowed in (("returns", ()), ("run", ("to",))):
        if alone in given and (others := [other for other in given if other not in (alone, *allowed)]):
            raise EtappError(f"The stand-in for {name} has both {alone}= and {others[0]}=. Remove one.")
    to = given.pop("to", "")
    if not isinstance(to, str) and not ("run" in given and all(isinstance(each, str) for each in to)):
        raise EtappError(f"to= of the stand-in for {name} is the name of one sandbox tool, or with run= a list.")
    for option, function in (given | {"returns": returns if callable(returns) else _same}).items():
        if not callable(function) or inspect.iscoroutinefunction(function):
            raise EtappError(f"{option}= of the stand-in for {name} must be a function, and not an async one.")


def _one_call(
    to: str, args: Callable[[JsonDict], JsonDict] | None, result: Callable[[Any], Any] | None
) -> Callable[[JsonDict, SandboxClient], Any]:
    def run(arguments: JsonDict, sandbox: SandboxClient) -> Any:
        mapped = args(arguments) if args else arguments
        if not isinstance(mapped, dict):
            raise EtappError(f"args= returned {type(mapped).__name__}, not a dict.")
        text = sandbox._send(to, dict(mapped))
        return result(json.loads(text)["data"]) if result else text

    return run


def _returning(returns: Any) -> Callable[[JsonDict, SandboxClient], Any]:
    return lambda arguments, sandbox: returns(arguments) if callable(returns) else returns


def _same(data: Any) -> Any:
    return data


def _jsonable(value: Any) -> Any:
    return to_jsonable_python(value, fallback=str, inf_nan_mode="strings")
