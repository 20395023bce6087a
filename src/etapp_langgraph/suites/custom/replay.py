"""A task's `replay`: recorded tool calls, which are read exactly as they are written."""

import json
from contextlib import suppress
from typing import Any

from etapp_langgraph.errors import EtappError
from etapp_langgraph.sandbox.replay import replaying_api
from etapp_langgraph.schema.base import FINDER_TOOLS, JsonDict
from etapp_langgraph.schema.replay import RecordedCall, RecordedTool
from etapp_langgraph.suites.custom.document import Node
from etapp_langgraph.suites.custom.typed import convert, entries, items, mapping, text

DRAFT_MARK = "EDIT:"
"""Starts a key point that was drafted from a trace."""


def read_replay(node: Node) -> dict[str, RecordedTool]:
    tools = {}
    for name, written in mapping(node, "'replay'").items():
        given = {} if written.is_null else entries(written, RecordedTool.model_fields, f"the recorded tool {name}")
        parameters = _object(given.get("parameters"), "parameters")
        properties = parameters.get("properties", {})
        if not isinstance(properties, dict) or not all(isinstance(each, dict) for each in properties.values()):
            raise given["parameters"].error("'parameters' is a JSON schema, with one schema for each of `properties`.")
        tools[name] = RecordedTool(
            description=text(given["description"], "description") if "description" in given else "",
            parameters=parameters,
            calls=tuple(map(_call, items(given["calls"]))) if "calls" in given else (),
        )
        if name in FINDER_TOOLS:
            raise written.error(f"{name} is the name of the tool search, so it cannot be replayed. Remove it.")
        try:
            replaying_api(name, tools[name])
        except EtappError as error:
            raise written.error(str(error)) from None
    return tools


def _call(node: Node) -> RecordedCall:
    given = entries(node, RecordedCall.model_fields, "a recorded call")
    result = given["result"].value if "result" in given else ""
    return RecordedCall(
        args=_object(given.get("args"), "args"),
        result=result if isinstance(result, str) else json.dumps(_verbatim(given["result"]), ensure_ascii=False),
        failed="failed" in given and convert(given["failed"], bool, "failed"),
    )


def _object(node: Node | None, what: str) -> JsonDict:
    return {key: _verbatim(value) for key, value in mapping(node, what).items()} if node else {}


def _verbatim(node: Node) -> Any:
    """Unlike elsewhere in a suite, dates keep their spelling, since an agent's arguments are compared with them."""
    if isinstance(node.value, dict):
        return {key: _verbatim(value) for key, value in node.value.items()}
    if isinstance(node.value, list):
        return [_verbatim(item) for item in node.value]
    if node.bare:
        with suppress(ValueError):
            return None if node.is_null else json.loads(node.value, parse_constant=str)
    return node.value
