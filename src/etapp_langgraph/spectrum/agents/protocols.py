"""The two ways for a model to give its call: a JSON reply, or native function calling."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage

from etapp_langgraph.graphs.readers import read_native, was_cut_off
from etapp_langgraph.graphs.readers.loose_json import Unreadable, find_json
from etapp_langgraph.graphs.readers.reading import bad_call
from etapp_langgraph.graphs.readers.written_calls import as_arguments
from etapp_langgraph.models.reasoning import strip_reasoning
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.json_schema import object_schema
from etapp_langgraph.spectrum.agents import prompts
from etapp_langgraph.spectrum.data import AppCall
from etapp_langgraph.spectrum.matching import fold_name
from etapp_langgraph.spectrum.toolbox import (
    DECLINE,
    DECLINE_SCHEMA,
    Function,
    Toolbox,
    function_schema,
)

CHOOSE_DOMAIN = "choose_domain"
_PARAMETER_KEYS = ("params", "parameters", "arguments", "args")
_PLACEHOLDERS = ("", "false", "no", "none", "null", "na", "notapplicable", "0")
"""What models write in the fields of the answer that they did not choose."""


@dataclass(frozen=True)
class ReplyForm:
    """How to ask for one reply."""

    instructions: str
    tools: Sequence[JsonDict] = ()
    json_schema: JsonDict | None = None
    apps: str = ""
    """The toolset as text, where `tools` does not carry it."""


@dataclass(frozen=True)
class Decision:
    calls: list[JsonDict] = field(default_factory=list)
    """Each with `name` and `args`. A refusal is a call to `decline`."""
    problem: str | None = None
    """Why the reply could not be read."""


class ReplyProtocol(ABC):
    def __init__(self, toolbox: Toolbox, *, reasoning: bool) -> None:
        self.toolbox, self.reasoning = toolbox, reasoning
        self.domains = list(toolbox.toolset.domains)

    @abstractmethod
    def domain_form(self) -> ReplyForm: ...

    @abstractmethod
    def call_form(self, functions: Sequence[Function]) -> ReplyForm: ...

    @abstractmethod
    def example_reply(self, reason: str, call: AppCall | None) -> str: ...

    @abstractmethod
    def read(self, reply: AIMessage) -> Decision: ...

    def examples(self) -> str:
        shots = (f"{case}\nReply: {self.example_reply(reason, call)}" for case, reason, call in prompts.EXAMPLES)
        return prompts.joined([prompts.EXAMPLE_APPS, *shots])

    def read_domain(self, reply: AIMessage) -> str | None:
        """The one domain that the reply names: in a call, in JSON or as a bare word."""
        text = strip_reasoning(reply.text)
        objects = [call.args for call in read_native(reply, [CHOOSE_DOMAIN]).calls] or _objects(text)
        named = {fold_name(str(_lowered(each).get("domain", ""))) for each in objects} - {""} or {fold_name(text)}
        return next((domain for domain in self.domains if named == {fold_name(domain)}), None)

    def _domain_property(self) -> JsonDict:
        return {"domain": {"type": "string", "enum": self.domains}}


class NativeReply(ReplyProtocol):
    def domain_form(self) -> ReplyForm:
        tool = function_schema(CHOOSE_DOMAIN, "Choose the domain.", self._domain_property(), ["domain"])
        return ReplyForm(f"Answer by calling {CHOOSE_DOMAIN}.", tools=[tool])

    def call_form(self, functions: Sequence[Function]) -> ReplyForm:
        first = "First reason briefly about policies, profile and environment. Then call" if self.reasoning else "Call"
        tools = [*(function.schema for function in functions), DECLINE_SCHEMA]
        return ReplyForm(f"{first} one function; to decline, call {DECLINE}.", tools=tools)

    def example_reply(self, reason: str, call: AppCall | None) -> str:
        name, args = (self.toolbox.name_for(call.app, call.api), call.params) if call else (DECLINE, {"reason": reason})
        return f"{f'{reason} ' if self.reasoning else ''}(a call to {name} with {json.dumps(args)})"

    def read(self, reply: AIMessage) -> Decision:
        reading = read_native(reply, {*self.toolbox.functions, DECLINE})
        if problem := reading.problem or next((call.problem for call in reading.calls if call.problem), None):
            return Decision(problem=problem)
        return Decision([{"name": call.name, "args": call.args} for call in reading.calls])


class JsonReply(ReplyProtocol):
    def domain_form(self) -> ReplyForm:
        schema = object_schema(self._domain_property())
        return ReplyForm('Reply with one JSON object: {"domain": "..."}', json_schema=schema)

    def call_form(self, functions: Sequence[Function]) -> ReplyForm:
        lead = '"reasoning": "think briefly about policies, profile and environment", ' if self.reasoning else ""
        instructions = (
            f'Reply with one JSON object: {{{lead}"app": "...", "api": "...", "params": {{...}}}}\n'
            f'To decline: {{{lead}"decline": "the policy that forbids it"}}'
        )
        shapes: list[JsonDict] = [
            {
                "app": {"const": function.app.name},
                "api": {"const": function.api.name},
                "params": function.schema["function"]["parameters"],
            }
            for function in functions
        ]
        shapes.append({DECLINE: {"type": "string", "minLength": 1, "maxLength": 200}})
        if self.reasoning:
            shapes = [{"reasoning": {"type": "string", "maxLength": 600}, **shape} for shape in shapes]
        schema = {"anyOf": [object_schema(shape) for shape in shapes]}
        return ReplyForm(instructions, json_schema=schema, apps=prompts.describe_apps(functions))

    def example_reply(self, reason: str, call: AppCall | None) -> str:
        answer = call.model_dump() if call else {DECLINE: reason}
        return json.dumps({"reasoning": reason, **answer} if self.reasoning else answer)

    def read(self, reply: AIMessage) -> Decision:
        if unparsed := bad_call(reply):
            return Decision(problem=unparsed.problem)
        if was_cut_off(reply):
            return Decision(problem="The reply was cut off at the token limit.")
        try:
            calls = [call for each in _objects(strip_reasoning(reply.text)) for call in self._calls(_lowered(each))]
        except Unreadable as error:
            return Decision(problem=f"The call could not be read: {error}.")
        return Decision(calls, None if calls else "The reply holds neither a call nor a refusal in JSON.")

    def _calls(self, fields: JsonDict) -> list[JsonDict]:
        """A call, a refusal, neither (JSON that is only quoted), or both (which is then no single answer)."""
        if isinstance(inner := fields.get("toolcall"), dict):
            fields = _lowered(inner)
        app, api, reason, calls = fields.get("app"), fields.get("api"), fields.get(DECLINE), []
        if isinstance(reason, str | bool) and fold_name(str(reason)) not in _PLACEHOLDERS:
            calls.append({"name": DECLINE, "args": {"reason": reason}})
        if any(fold_name(str(name)) not in _PLACEHOLDERS for name in (app, api)):
            if not (isinstance(app, str) and isinstance(api, str)):
                raise Unreadable('"app" and "api" must both be names')
            args = as_arguments(next((fields[key] for key in _PARAMETER_KEYS if key in fields), None))
            calls.append({"name": self.toolbox.name_for(app, api), "args": args})
        return calls


def _objects(text: str) -> list[JsonDict]:
    values = (item for value in find_json(text) for item in (value if isinstance(value, list) else [value]))
    return [value for value in values if isinstance(value, dict)]


def _lowered(fields: dict[Any, Any]) -> JsonDict:
    return {fold_name(str(key)): value for key, value in fields.items()}
