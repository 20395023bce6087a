"""The calls in a local model's text."""

import json
import re
from typing import Any, NamedTuple

from etapp_langgraph.models.local.rendering import CALL_CLOSE, CALL_OPEN
from etapp_langgraph.schema.base import JsonDict

_ACTION = re.compile(r"^Action: *(\S+)\s*\nAction Input: *", re.MULTILINE)


class LocalCall(NamedTuple):
    name: str
    args: JsonDict


def split_reply(text: str) -> tuple[str, list[LocalCall]]:
    """The words before the calls, and the calls. If any call is malformed or cut off, all stays text."""
    words, tag, rest = text.partition(CALL_OPEN)
    calls = []
    while tag:
        found, rest = _leading_json(rest)
        for item in found if isinstance(found, list) and found else [found]:
            if not (
                isinstance(item, dict) and isinstance(item.get("name"), str) and isinstance(item.get("arguments"), dict)
            ):
                return text.strip(), []
            calls.append(LocalCall(item["name"], item["arguments"]))
        _, tag, rest = rest.removeprefix(CALL_CLOSE).partition(CALL_OPEN)
    return words.strip(), calls


def react_calls(text: str) -> list[LocalCall]:
    """The call of a ReAct step in the exact form that our grammar allows."""
    match = _ACTION.search(text)
    args = _leading_json(text[match.end() :])[0] if match else None
    return [LocalCall(match[1], args)] if match and isinstance(args, dict) else []


def _leading_json(text: str) -> tuple[Any, str]:
    text = text.lstrip()
    try:
        value, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return None, text
    return value, text[end:].lstrip()
