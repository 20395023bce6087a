"""What a model may do next. One that was never trained to use tools otherwise answers at once, or loops."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from etapp_langgraph.errors import EtappError, did_you_mean
from etapp_langgraph.models.local.reading import LocalCall, react_calls
from etapp_langgraph.schema.base import JsonDict

_MOST_CALLS = 10
_MOST_CALLS_OF_ONE_TOOL = 3
_MOST_FORCED_CALLS = 6
_MOST_NAMES = 3
_NAMED = re.compile(r'"name":\s*"([\w-]+)"')
_FAILED = re.compile(r'(?:Observation: )?(?:\{\s*"status":\s*"error"|Error)')
_ABOUT_TOOLS = re.compile(r"(?:^|_)tools?(?:_|$)")


class GuidedStep(NamedTuple):
    call: LocalCall
    ok: bool
    result: str


@dataclass(frozen=True)
class Choices:
    tools: tuple[JsonDict, ...]
    must_call: bool = False
    parallel: bool = True

    def without(self, names: set[str]) -> "Choices":
        tools = tuple(tool for tool in self.tools if _name(tool) not in names)
        return replace(self, tools=tools, must_call=self.must_call and bool(tools))


def requested_choices(tools: Sequence[JsonDict], tool_choice: object) -> Choices:
    """What LangChain's `tool_choice` asks for."""
    if isinstance(tool_choice, dict):
        tool_choice = tool_choice.get("function", tool_choice).get("name")
    if tool_choice in (None, False, "auto", "none"):
        return Choices(() if tool_choice == "none" else tuple(tools))
    if tool_choice in (True, "any", "required"):
        return Choices(tuple(tools), must_call=bool(tools))
    if not (chosen := tuple(tool for tool in tools if _name(tool) == tool_choice)):
        raise EtappError(
            f"tool_choice {tool_choice!r} is not a bound tool.{did_you_mean(str(tool_choice), map(_name, tools))}"
        )
    return Choices(chosen, must_call=True)


def guided_choices(choices: Choices, steps: Sequence[GuidedStep]) -> Choices:
    """Call until one call has worked, then answer or go on, but not for ever. Looking up tools is not yet acting."""
    if choices.must_call:
        return choices
    if len(steps) >= _MOST_CALLS:
        return Choices(())
    names = set(map(_name, choices.tools))
    lookups = set(filter(_ABOUT_TOOLS.search, names))
    barred = {
        name for name, count in Counter(step.call.name for step in steps).items() if count >= _MOST_CALLS_OF_ONE_TOOL
    }
    # A second call of a tool that takes no arguments could only be a repeat.
    barred |= {step.call.name for step in steps} & {_name(tool) for tool in choices.tools if not _parameters(tool)}
    acted = any(step.ok and step.call.name not in lookups for step in steps)
    if not acted and steps and steps[-1].call.name in lookups:
        barred |= lookups if names - lookups - barred else {steps[-1].call.name}
    # A lookup by name can take only names that an earlier lookup found.
    found = [name for step in steps if step.ok and step.call.name in lookups for name in _NAMED.findall(step.result)]
    by_name = {_name(tool) for tool in choices.tools if _name(tool) in lookups and _name_parameters(tool)}
    if not found and lookups - by_name:
        barred |= by_name
    tools = tuple(_taking_only(tool, found) if found and _name(tool) in by_name else tool for tool in choices.tools)
    must_call = not acted and len(steps) < _MOST_FORCED_CALLS
    return Choices(tools, must_call, parallel=acted or not lookups).without(barred)


def steps_so_far(messages: Sequence[BaseMessage]) -> list[GuidedStep]:
    """The calls made for the latest request, and whether each worked."""
    steps: list[GuidedStep] = []
    awaited: list[LocalCall] = []
    for message in messages:
        if isinstance(message, AIMessage):
            awaited = [LocalCall(call["name"], call["args"]) for call in message.tool_calls] or react_calls(
                message.text
            )
        elif awaited and (isinstance(message, ToolMessage) or message.text.startswith("Observation:")):
            failed = getattr(message, "status", None) == "error" or _FAILED.match(message.text)
            steps.append(GuidedStep(awaited.pop(0), not failed, message.text))
        elif isinstance(message, HumanMessage) and not message.text.startswith("Format error:"):
            steps = []
    return steps


def _name(tool: JsonDict) -> str:
    return str(tool["function"]["name"])


def _parameters(tool: JsonDict) -> JsonDict:
    return dict((tool["function"].get("parameters") or {}).get("properties", {}))


def _name_parameters(tool: JsonDict) -> JsonDict:
    return {key: schema for key, schema in _parameters(tool).items() if "name" in key}


def _taking_only(tool: JsonDict, names: Sequence[str]) -> JsonDict:
    narrowed, known = deepcopy(tool), {"enum": list(dict.fromkeys(names))}
    for schema in _name_parameters(narrowed).values():
        schema.update({"items": known, "maxItems": _MOST_NAMES} if schema.get("type") == "array" else known)
    return narrowed
