"""Reads a chat completion as servers really send it, repairing nothing."""

import json
from collections.abc import Iterable
from typing import Any

from langchain_core.messages import AIMessage, AIMessageChunk, InvalidToolCall, ToolCall, UsageMetadata
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGenerationChunk

from etapp_langgraph.models.failures import BadReply
from etapp_langgraph.models.providers import CALL_FIELDS_TO_SEND_BACK, FIELDS_TO_SEND_BACK
from etapp_langgraph.schema.base import JsonDict

_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)

SEND_BACK = "etapp_send_back"
"""In a reply's `additional_kwargs`, the fields that its server wants to see again: the message's, and each call's."""


def read_completion(payload: bytes) -> AIMessage:
    try:
        body = json.loads(payload)
        if error := body.get("error") or (body.get("object") == "error" and body):
            raise BadReply(f"the reply holds an error: {error}", error)
        choice = body["choices"][0]
        if choice.get("error") and "MALFORMED" not in str(choice.get("native_finish_reason")):
            raise BadReply(f"the server broke off its reply: {choice['error']}", choice["error"])
        return _read_message(body, choice)
    except _MALFORMED:
        raise BadReply(f"the reply is not a chat completion: {payload[:2000].decode(errors='replace')!r}") from None


class StreamReader:
    """Turns the events of one streamed chat completion into LangChain chunks."""

    def __init__(self) -> None:
        self._body: JsonDict = {}
        self._choice: JsonDict = {}
        self._message: JsonDict = {}
        self._calls: dict[object, JsonDict] = {}

    def read(self, event: Any) -> list[ChatGenerationChunk]:
        try:
            self._body.update((name, value) for name, value in event.items() if value)
            choice = (event.get("choices") or [{}])[0]
            self._choice.update((name, value) for name, value in choice.items() if value)
            if choice.get("error"):
                raise BadReply(f"the server broke off its reply: {choice['error']}", choice["error"])
            delta = choice.get("delta") or {}
            self._keep_fields(delta)
            calls = [
                tool_call_chunk(
                    name=(function := call.get("function") or {}).get("name"),
                    args=_as_text(function.get("arguments") or ""),
                    id=call.get("id"),
                    index=call.get("index"),
                )
                for call in delta.get("tool_calls") or ()
            ]
            chunk = AIMessageChunk(
                content=delta.get("content") or "", tool_call_chunks=calls, additional_kwargs=_extras(delta)
            )
        except _MALFORMED:
            raise BadReply(f"the stream holds something that is not a chat completion: {event!r:.2000}") from None
        return [ChatGenerationChunk(message=chunk)] if delta else []

    def finish(self) -> ChatGenerationChunk:
        """The last chunk, which holds the finish reason and the token counts."""
        if not self._choice:
            raise BadReply("the stream holds no reply")
        chunk = AIMessageChunk(
            content="",
            additional_kwargs=_to_send_back(self._message, list(self._calls.values())),
            response_metadata=_metadata(self._body, self._choice),
            usage_metadata=_read_usage(self._body.get("usage")),
            chunk_position="last",
        )
        return ChatGenerationChunk(message=chunk)

    def _keep_fields(self, delta: JsonDict) -> None:
        for name in FIELDS_TO_SEND_BACK:
            if (piece := delta.get(name)) is not None:
                grows = name in self._message and isinstance(piece, str | list)
                self._message[name] = self._message[name] + piece if grows else piece
        if details := self._message.get("reasoning_details"):
            self._message["reasoning_details"] = _joined(details)
        for call in delta.get("tool_calls") or ():
            self._calls.setdefault(call.get("index", call.get("id")), {}).update(call)


def as_chunk(message: AIMessage, shown: int) -> AIMessageChunk:
    """The last chunk of a stream that has already given the first `shown` characters of `message`."""
    calls = [(call["name"], json.dumps(call["args"]), call["id"]) for call in message.tool_calls]
    calls += [(call["name"] or "", call["args"] or "", call["id"]) for call in message.invalid_tool_calls]
    return AIMessageChunk(
        content=message.text[shown:],
        tool_call_chunks=[
            tool_call_chunk(name=name, args=args, id=call_id, index=index)
            for index, (name, args, call_id) in enumerate(calls)
        ],
        response_metadata=message.response_metadata,
        usage_metadata=message.usage_metadata,
        chunk_position="last",
    )


def split_calls(calls: Iterable[tuple[Any, Any, Any]]) -> tuple[list[ToolCall], list[InvalidToolCall]]:
    """Calls, as (name, arguments, id), whose arguments are a JSON object; and the others, with their text intact."""
    valid: list[ToolCall] = []
    invalid: list[InvalidToolCall] = []
    for raw_name, arguments, raw_id in calls:
        name, call_id = str(raw_name or ""), None if raw_id is None else str(raw_id)
        text = _as_text(arguments)
        try:
            args = json.loads(text, strict=False) if text.strip() not in ("", "null") else {}
        except (ValueError, RecursionError):
            args = None
        if isinstance(args, dict):
            valid.append(ToolCall(name=name, args=args, id=call_id, type="tool_call"))
        else:
            problem = "The arguments are not a JSON object."
            invalid.append(InvalidToolCall(name=name, args=text, id=call_id, error=problem, type="invalid_tool_call"))
    return valid, invalid


def _read_message(body: JsonDict, choice: JsonDict) -> AIMessage:
    message = choice["message"]
    calls = message.get("tool_calls") or ([message["function_call"]] if message.get("function_call") else [])
    functions = ((call.get("function") or call, call.get("id")) for call in calls)
    valid, invalid = split_calls((found.get("name"), found.get("arguments"), call_id) for found, call_id in functions)
    return AIMessage(
        content=message.get("content") or "",
        tool_calls=valid,
        invalid_tool_calls=invalid,
        additional_kwargs=_extras(message) | _to_send_back(message, calls),
        response_metadata=_metadata(body, choice),
        usage_metadata=_read_usage(body.get("usage")),
    )


def _as_text(arguments: Any) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _extras(message: JsonDict) -> JsonDict:
    extras = {
        "reasoning_content": message.get("reasoning_content") or message.get("reasoning"),
        "refusal": message.get("refusal"),
    }
    return {name: value for name, value in extras.items() if value}


def _to_send_back(message: JsonDict, calls: list[JsonDict]) -> JsonDict:
    fields = {name: message[name] for name in FIELDS_TO_SEND_BACK if message.get(name) is not None}
    of_calls = [{name: call[name] for name in CALL_FIELDS_TO_SEND_BACK if call.get(name)} for call in calls]
    return {SEND_BACK: {"message": fields, "calls": of_calls}} if fields or any(of_calls) else {}


def _joined(details: list[JsonDict]) -> list[JsonDict]:
    """OpenRouter streams a block of reasoning in pieces, and its signature holds only for the whole."""
    blocks: list[JsonDict] = []
    for piece in details:
        last = blocks[-1] if blocks else {}
        field = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(piece.get("type", ""))
        if field and all(last.get(name) == piece.get(name) for name in ("type", "index")):
            text = (last.get(field) or "") + (piece.get(field) or "")
            blocks[-1] = {**last, **{name: value for name, value in piece.items() if value}, field: text}
        else:
            blocks.append(piece)
    return blocks


def _metadata(body: JsonDict, choice: JsonDict) -> JsonDict:
    optional = {
        "native_finish_reason": choice.get("native_finish_reason"),
        "system_fingerprint": body.get("system_fingerprint"),
        "token_usage": body.get("usage"),
    }
    metadata = {"model_provider": "openai", "model_name": body.get("model"), "id": body.get("id")}
    return {**metadata, "finish_reason": choice.get("finish_reason"), **{k: v for k, v in optional.items() if v}}


def _read_usage(usage: Any) -> UsageMetadata | None:
    """None where a count is missing: unknown is not zero."""
    if not isinstance(usage, dict):
        return None
    read, written = usage.get("prompt_tokens"), usage.get("completion_tokens")
    if not (isinstance(read, int) and isinstance(written, int) and read > 0):
        return None
    total = usage["total_tokens"] if isinstance(usage.get("total_tokens"), int) else read + written
    counts = UsageMetadata(input_tokens=read, output_tokens=written, total_tokens=total)
    if reused := (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or usage.get(
        "prompt_cache_hit_tokens"
    ):
        counts["input_token_details"] = {"cache_read": reused}
    if reasoning := (usage.get("completion_tokens_details") or {}).get("reasoning_tokens"):
        counts["output_token_details"] = {"reasoning": reasoning}
    return counts
