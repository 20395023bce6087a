"""A tool, declared once as a typed function. Its schema, validation and search texts all derive from that."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

from pydantic import Field, PydanticUserError

from etapp_langgraph.errors import EtappError, ToolError, did_you_mean
from etapp_langgraph.event_loop import run_tool_coroutine
from etapp_langgraph.sandbox.coercion import checked, means_nothing, read_literal
from etapp_langgraph.sandbox.parameter import Parameter
from etapp_langgraph.sandbox.results import Noted, loggable, shown
from etapp_langgraph.sandbox.world import World
from etapp_langgraph.schema.base import JsonDict

_PROBLEMS_SHOWN = 5


class Arguments(NamedTuple):
    logged: JsonDict
    typed: dict[str, Any]
    offset: int | None
    """Where the result's list starts; None for a tool that cannot be paged."""


class Api:
    """A tool of the sandbox. Make one with `sandbox_tool`; calling it calls the plain function."""

    takes_any_arguments = False

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        category: str = "Custom",
        preferences: str | None = None,
        writes: bool = False,
        hints: Iterable[str] = (),
        short: bool = False,
    ) -> None:
        self.function, self.name = function, function.__name__
        self.source: Any = function
        """The function or class whose code decides what the tool does."""
        self.description = " ".join((function.__doc__ or "").split())
        self.category, self.preferences, self.writes = category, preferences, writes
        self.hints = (hints,) if isinstance(hints, str) else tuple(hints)
        self._short = short
        declared = list(inspect.signature(function).parameters.values())
        self._takes_world = bool(declared) and (declared[0].name == "world" or declared[0].annotation is World)
        self._declared = declared[self._takes_world :]
        if problem := self._declaration_problem():
            raise EtappError(f"The tool {self.name!r} {problem}.")

    def __repr__(self) -> str:
        return f"<Api {self.name}>"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    @cached_property
    def parameters(self) -> JsonDict:
        """The JSON schema of the arguments."""
        listed = self._listed()
        required = [parameter.name for parameter in listed if parameter.required]
        properties = {parameter.name: parameter.published for parameter in listed}
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})

    @cached_property
    def schema(self) -> JsonDict:
        """The tool in OpenAI's function-calling format."""
        function = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return {"type": "function", "function": function}

    @cached_property
    def search_texts(self) -> tuple[str, ...]:
        """What a retriever indexes: the name in words, the description and each hint."""
        return (self.name.replace("_", " "), self.description, *self.hints)

    def validate(self, args: Any, world: World | None = None) -> JsonDict:
        """The arguments as a call logs them. Only with a world can "tomorrow" or "NYC" be resolved.

        Raises:
            ToolError: Naming each bad value and what is accepted.
        """
        return self.bind(args, world).logged

    def bind(self, args: Any, world: World | None) -> Arguments:
        sent = self._as_mapping(args)
        logged, typed = {}, {}
        problems = [self._unknown(key) for key in sent if key not in self._parameters]
        for name, parameter in self._parameters.items():
            if name not in sent:
                if parameter.required:
                    problems.append(f"{name} is missing. It takes {parameter.accepts}.")
            elif parameter.required or not means_nothing(sent[name], parameter.schema):
                try:
                    logged[name], typed[name] = parameter.read(sent[name], world)
                except ToolError as error:
                    problems.append(str(error))
        if problems:
            raise ToolError(" ".join(problems[-_PROBLEMS_SHOWN:]))
        return Arguments(logged, typed, typed.pop("offset", 0) if self._paged else None)

    def run(self, world: World, arguments: Arguments) -> Any:
        returned = self.function(world, **arguments.typed) if self._takes_world else self.function(**arguments.typed)
        return run_tool_coroutine(returned) if inspect.iscoroutine(returned) else returned

    @cached_property
    def _annotations(self) -> dict[str, Any]:
        try:
            return get_type_hints(self.function, localns={"World": World}, include_extras=True)
        except NameError as error:
            raise EtappError(f"The tool {self.name!r} has an annotation that cannot be resolved: {error}.") from error

    @cached_property
    def _paged(self) -> bool:
        """Whether the tool takes an `offset`.

        A read that returns a list does, but a write never does, since asking for the next page would repeat the write.
        """
        returned = self._annotations.get("return")
        if get_origin(returned) is Noted:
            returned = get_args(returned)[0]
        is_list = (get_origin(returned) or returned) in (list, tuple, Sequence)
        return is_list and not self.writes and all(declared.name != "offset" for declared in self._declared)

    @cached_property
    def _parameters(self) -> dict[str, Parameter]:
        # Built on first use: pydantic's schemas for every tool would slow each import.
        parameters = {}
        for declared in self._declared:
            name, required = declared.name, declared.default is declared.empty
            try:
                parameters[name] = Parameter(name, self._annotations[name], required=required, default=declared.default)
            except (PydanticUserError, EtappError) as error:
                cause = str(error).splitlines()[0].partition(". ")[0]
                raise EtappError(f"The tool {self.name!r} cannot take {name!r} as JSON: {cause}.") from error
        if self._paged:
            parameters["offset"] = Parameter("offset", Annotated[int, Field(ge=0)], required=False)
        return parameters

    def _listed(self) -> list[Parameter]:
        hidden = "offset" if self._paged and self._short else None
        return [parameter for name, parameter in self._parameters.items() if name != hidden]

    def _as_mapping(self, args: Any) -> Mapping[Any, Any]:
        sent = args
        if isinstance(args, str):
            try:
                sent = read_literal(checked(args)) if args.strip() else None
            except ValueError:
                sent = args
        if sent is not None and not isinstance(sent, Mapping):
            raise ToolError(f"The arguments must be a JSON object, not {shown(args)}. {self._takes()}")
        return sent or {}

    def _unknown(self, key: Any) -> str:
        hint = did_you_mean(str(loggable(key))[:80], self._parameters)
        return f"There is no argument {shown(key)}.{hint} {self._takes()}"

    def _takes(self) -> str:
        return f"{self.name} takes {', '.join(parameter.name for parameter in self._listed()) or 'no arguments'}."

    def _declaration_problem(self) -> str | None:
        if not re.fullmatch(r"[\w-]{1,64}", self.name, re.ASCII):
            return "needs a name of at most 64 ASCII letters, digits, hyphens and underscores"
        if not self.description:
            return "needs a docstring, which the agent reads as its description"
        if inspect.isasyncgenfunction(self.function) or inspect.isgeneratorfunction(self.function):
            return "must return its result, and not yield it"
        for declared in self._declared:
            if declared.kind not in (declared.POSITIONAL_OR_KEYWORD, declared.KEYWORD_ONLY):
                return f"must take named parameters only, unlike {declared.name!r}"
            if declared.annotation is declared.empty:
                return f"needs a type annotation on {declared.name!r}"
        return None
