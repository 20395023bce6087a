"""Reads a chat completion as servers really send it, repairing nothing."""

import json
from collections.abc import Iterable
from typing import Any

from langchain_core.messages import AIMessage, AIMessageChunk, InvalidToolCall, ToolCall, UsageMetadata
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGenerationChunk

from etapp_langgraph.models.failures import BadReply
from etapp_langgraph.schema.base import JsonDict

_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_FAILED = ("error", "abort", "insufficient_system_resource")


def read_completion(payload: bytes) -> AIMessage:
    try:
        body = json.loads(payload)
        if error := body.get("error") or (body.get("object") == "error" and body):
            raise BadReply(f"the reply holds an error: {error}", error)
        choice = body["choices"][0]
        if choice.get("error") or choice.get("finish_reason") in _FAILED:
            raise BadReply("the server broke off its reply", choice.get("error"))
        return _read_message(body, choice)
    except _MALFORMED:
        raise BadReply(f"the reply is not a chat completion: {payload[:2000].decode(errors='replace')!r}") from None


class StreamReader:
    """Turns the events of one streamed chat completion into LangChain chunks."""

    def __init__(self) -> None:
        self._body: JsonDict = {}
        self._choice: JsonDict = {}

    def read(self, event: Any) -> list[ChatGenerationChunk]:
        try:
            self._body.update((name, value) for name, value in event.items() if value)
            choice = (event.get("choices") or [{}])[0]
            self._choice.update((name, value) for name, value in choice.items() if value)
            delta = choice.get("delta") or {}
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
            response_metadata=_metadata(self._body, self._choice),
            usage_metadata=_read_usage(self._body.get("usage")),
            chunk_position="last",
        )
        return ChatGenerationChunk(message=chunk)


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
        additional_kwargs=_extras(message),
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


def _metadata(body: JsonDict, choice: JsonDict) -> JsonDict:
    metadata = {"model_provider": "openai", "model_name": body.get("model"), "id": body.get("id")}
    return {**metadata, "finish_reason": choice.get("finish_reason")}


def _read_usage(usage: Any) -> UsageMetadata | None:
    """None where a count is missing: unknown is not zero."""
    if not isinstance(usage, dict):
        return None
    read, written = usage.get("prompt_tokens"), usage.get("completion_tokens")
    if not (isinstance(read, int) and isinstance(written, int) and read > 0):
        return None
    counts = UsageMetadata(input_tokens=read, output_tokens=written, total_tokens=read + written)
    if reused := (usage.get("prompt_tokens_details") or {}).get("cached_tokens"):
        counts["input_token_details"] = {"cache_read": reused}
    if reasoning := (usage.get("completion_tokens_details") or {}).get("reasoning_tokens"):
        counts["output_token_details"] = {"reasoning": reasoning}
    return counts
