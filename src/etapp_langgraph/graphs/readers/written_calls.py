"""Tool calls that a model wrote into its text, because the server did not parse them out."""

import json
import re
from collections.abc import Container
from typing import Any

from etapp_langgraph.graphs.readers.loose_json import CutOff, Unreadable, loads, read_keywords, read_value, strip_fence
from etapp_langgraph.graphs.readers.reading import ParsedCall
from etapp_langgraph.schema.base import JsonDict

_MARKER = re.compile(
    r"<(?:tool_calls?|function_calls?|\|tool_call\||\|python_tag\|)>|\[TOOL_CALLS\]|(?=<function=)|```tool_(?:call|code)",
    re.I,
)
_LEAD_IN = re.compile(r"(?:[\s;,]|```(?:json)?)*+")
_NAMED = re.compile(r"<function=([\w.-]+)>\s*|([\w.-]+)\s*(?:\[ARGS\])?\s*(?=[{(])")
_PARAMETER = re.compile(r"\s*<parameter=([\w-]+)>\n?(.*?)\n?</parameter>", re.S)
_ENDS_FUNCTION = re.compile(r"\s*</function>")
_BARE = re.compile(
    r"""(?:^|```(?:json)?)[ \t]*(?=(?:\[\s*)?\{\s*["'](?:name|tool|function|type|id|arguments)["'])""", re.M
)
# A model that repeats itself must not make the search quadratic.
_MOST_TRIES = 8
_NAME_KEYS = ("name", "tool", "tool_name", "function", "action")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input", "tool_input", "action_input")


def tool_name(written: str) -> str:
    """The name without a namespace or a leaked special token, in the characters that servers take back."""
    name = re.sub(r"^(?:functions?|tools?|default_api)\.|<\|.*|\(\)$", "", written.strip())
    return re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:64]


def as_arguments(value: Any) -> JsonDict:
    """A call's arguments, which may come as an object, as JSON text (even twice encoded) or as nothing."""
    while isinstance(value, str):
        value = loads(value) if value.strip() else None
    if value is None or value == []:
        return {}
    if not isinstance(value, dict):
        raise Unreadable("the arguments must be one JSON object of names and values")
    try:
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        raise Unreadable("they hold NaN, Infinity or half of a Unicode character") from None
    return value


def find_written_calls(text: str, known: Container[str]) -> tuple[str, tuple[ParsedCall, ...]]:
    """The prose before the calls, and the calls. Raises `Unreadable` if one was begun and cannot be read.

    Outside a marker such as `<tool_call>`, JSON counts as a call only if it names a `known` tool or is the whole text.
    """
    calls: list[ParsedCall] = []
    first = marker = _MARKER.search(text)
    while marker:
        found, end = _calls_at(text, marker.end())
        calls += found
        marker = _MARKER.search(text, end)
    if first:
        return text[: first.start()].strip(), tuple(calls)
    whole, end, failures = strip_fence(text), 0, 0
    while bare := _BARE.search(text, end):
        try:
            found, end = _calls_at(text, bare.end())
        except Unreadable:
            if any(word in known for word in re.findall(r"\w+", text[bare.end() : bare.end() + 120])):
                raise
            if (failures := failures + 1) == _MOST_TRIES:
                break
            end = bare.end() + 1
            continue
        alone = whole == text[bare.end() : end].strip()
        if all(call.name in known or (alone and call.args) for call in found):
            return text[: bare.start()].removesuffix("```json\n").removesuffix("```\n").strip(), tuple(found)
    return text, ()


def _calls_at(text: str, position: int) -> tuple[list[ParsedCall], int]:
    position = _skip_lead_in(text, position)
    if named := _NAMED.match(text, position):
        args, position = _arguments_at(text, named.end())
        return [ParsedCall(tool_name(named[1] or named[2]), args)], position
    calls: list[ParsedCall] = []
    while True:
        value, end = read_value(text, position)
        calls += map(_as_call, value if isinstance(value, list) and value else [value])
        position = _skip_lead_in(text, end)
        if not text.startswith("{", position):
            return calls, end


def _arguments_at(text: str, position: int) -> tuple[JsonDict, int]:
    if text.startswith("(", position):
        return read_keywords(text, position)
    if text.startswith("{", position):
        value, position = read_value(text, position)
        return value, position
    args = {}
    while parameter := _PARAMETER.match(text, position):
        args[parameter[1]], position = parameter[2], parameter.end()
    if not _ENDS_FUNCTION.match(text, position):
        raise CutOff("the call has no closing tag")
    return args, position


def _as_call(value: Any) -> ParsedCall:
    if isinstance(value, dict) and isinstance(value.get("function"), dict):
        value = value["function"]
    fields = value if isinstance(value, dict) else {}
    name = next((fields[key] for key in _NAME_KEYS if isinstance(fields.get(key), str)), None)
    given = [fields[key] for key in _ARGUMENT_KEYS if key in fields]
    # Arguments under some other key would be lost without a word.
    if not name or (not given and fields.keys() - {*_NAME_KEYS, "id", "type"}):
        raise Unreadable('a call is {"name": ..., "arguments": {...}}')
    return ParsedCall(tool_name(name), as_arguments(given[0]) if given else {})


def _skip_lead_in(text: str, position: int) -> int:
    lead_in = _LEAD_IN.match(text, position)
    return lead_in.end() if lead_in else position
