"""Reads one saved message, in any of the forms that LangChain and OpenAI write."""

import json
from dataclasses import dataclass
from typing import Any

from etapp_langgraph.schema.base import JsonDict

_ROLES = {"human": "user", "ai": "assistant", "function": "tool", "developer": "system"}
_KNOWN_ROLES = ("user", "assistant", "tool", "system")
_TEXT_BLOCKS = ("text", "input_text", "output_text")


@dataclass(frozen=True)
class TracedCall:
    id: str | None
    name: str
    args: JsonDict | None
    """None if they are not a JSON object."""


@dataclass(frozen=True)
class TracedMessage:
    role: str
    text: str = ""
    calls: tuple[TracedCall, ...] = ()
    call_id: str | None = None
    """The call that a tool's message answers."""
    name: str | None = None
    failed: bool = False
    has_media: bool = False


def read_message(saved: Any) -> list[TracedMessage] | None:
    """None if it is no message. One that holds tools' results in its content becomes several."""
    if isinstance(saved, list) and len(saved) == 2 and all(isinstance(part, str) for part in saved):
        saved = {"role": saved[0], "content": saved[1]}
    if not isinstance(saved, dict):
        return None
    kind, fields = _unwrapped(saved)
    if kind == "function_call":
        return [TracedMessage("assistant", calls=(_call(fields),))]
    if kind == "function_call_output":
        return [TracedMessage("tool", _text(fields.get("output")), call_id=_id(fields.get("call_id")))]
    if kind in ("reasoning", "remove"):
        return []
    role = _ROLES.get(kind, kind)
    if role not in _KNOWN_ROLES or not fields.keys() & {"content", "tool_calls", "function_call"}:
        return None
    content = fields.get("content")
    blocks = [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []
    if results := [block for block in blocks if block.get("type") == "tool_result"]:
        return [
            TracedMessage("tool", _text(b.get("content")), (), _id(b.get("tool_use_id")), None, bool(b.get("is_error")))
            for b in results
        ]
    message = TracedMessage(
        role=role,
        text=_text(content) if role == "tool" or not blocks else _words(content),
        calls=_calls(fields, blocks) if role == "assistant" else (),
        call_id=_id(fields.get("tool_call_id")),
        name=_id(fields.get("name")),
        failed=fields.get("status") == "error",
        has_media=role == "user" and any(block.get("type") not in _TEXT_BLOCKS for block in blocks),
    )
    return [message]


def _unwrapped(saved: JsonDict) -> tuple[str, JsonDict]:
    """Its role or type, and its fields."""
    if isinstance(saved.get("kwargs"), dict) and isinstance(saved.get("id"), list) and saved["id"]:
        kind, fields = str(saved["id"][-1]), saved["kwargs"]
    else:
        kind, fields = str(saved.get("type")), saved["data"] if isinstance(saved.get("data"), dict) else saved
    return str(fields.get("role") or kind).lower().removesuffix("chunk").removesuffix("message"), fields


def _calls(fields: JsonDict, blocks: list[JsonDict]) -> tuple[TracedCall, ...]:
    extra = fields["additional_kwargs"] if isinstance(fields.get("additional_kwargs"), dict) else {}
    in_content = [block for block in blocks if block.get("type") in ("tool_use", "tool_call", "function_call")]
    found = fields.get("tool_calls") or extra.get("tool_calls") or in_content
    found = found or fields.get("function_call") or extra.get("function_call") or []
    return tuple(map(_call, found if isinstance(found, list) else [found]))


def _call(saved: Any) -> TracedCall:
    inner = saved["function"] if isinstance(saved, dict) and isinstance(saved.get("function"), dict) else saved
    if not isinstance(inner, dict) or not isinstance(inner.get("name"), str):
        raise ValueError("a tool call has no name")
    args = next((inner[key] for key in ("args", "arguments", "input") if key in inner), None) or {}
    if isinstance(args, str):
        try:
            args = json.loads(args)
        except (ValueError, RecursionError):
            args = None
    call_id = _id(saved.get("call_id") or saved.get("id"))
    return TracedCall(call_id, inner["name"], args if isinstance(args, dict) else None)


def _id(value: Any) -> str | None:
    return None if value in (None, "") else str(value)


def _is_text(block: Any) -> bool:
    return isinstance(block, str) or (isinstance(block, dict) and block.get("type") in _TEXT_BLOCKS)


def _words(blocks: Any) -> str:
    return "\n".join(
        block if isinstance(block, str) else str(block.get("text", "")) for block in filter(_is_text, blocks)
    )


def _text(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list) and content and all(map(_is_text, content)):
        return _words(content)
    return json.dumps(content, ensure_ascii=False)
