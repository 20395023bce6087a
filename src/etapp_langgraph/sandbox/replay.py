"""A tool that answers from a recording."""

import json
from collections import Counter
from typing import Any

from etapp_langgraph.errors import ToolError
from etapp_langgraph.sandbox.declared import DeclaredApi
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.replay import RecordedTool

NOT_RECORDED = "No result was recorded for this tool."

_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}


def replaying_api(name: str, tool: RecordedTool, *, with_results: bool = True) -> DeclaredApi:
    """A call gets the result of the recorded call that shares most arguments with it. Equal ones take turns."""
    used: Counter[int] = Counter()

    def replay(args: JsonDict) -> str:
        if not tool.calls or not with_results:
            return NOT_RECORDED
        fits = [_fit(call.args, args) for call in tool.calls]
        best = [position for position, fit in enumerate(fits) if fit == max(fits)]
        chosen = next((position for position in best if not used[position]), best[-1])
        used[chosen] += 1
        call = tool.calls[chosen]
        if not call.failed:
            return call.result
        # Other arguments might have worked, so the recorded failure says nothing about them.
        if fits[chosen] < len(call.args):
            return next((other.result for other in tool.calls if not other.failed), NOT_RECORDED)
        raise ToolError(call.result)

    seen = {key: _schema_of(value) for call in tool.calls for key, value in call.args.items()}
    properties = seen | tool.parameters.get("properties", {})
    schema = {**tool.parameters, "properties": properties, "additionalProperties": True}
    return DeclaredApi(name, tool.description or name.replace("_", " "), schema, replay, category="Recorded")


def _fit(recorded: JsonDict, sent: JsonDict) -> int:
    return sum(key in sent and _comparable(sent[key]) == _comparable(value) for key, value in recorded.items())


def _comparable(value: Any) -> Any:
    return float(value) if isinstance(value, int | float) else json.dumps(value, sort_keys=True).casefold()


def _schema_of(value: Any) -> JsonDict:
    return {"type": _TYPES[type(value)]} if type(value) in _TYPES else {}
