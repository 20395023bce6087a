"""Reads a chat completion as servers really send it, repairing nothing."""

import json
from collections.abc import Iterable
from typing import Any

from langchain_core.messages import AIMessage, AIMessageChunk, InvalidToolCall, ToolCall, UsageMetadata
from langchain_core.messages.tool import tool_call_chunk

from etapp_langgraph.models.failures import BadReply
from etapp_langgraph.schema.base import JsonDict

_STREAMED_CALLS = "etapp_streamed_calls"
"""Where a streamed message keeps its calls' exact text. LangChain itself completes cut-off JSON in a stream."""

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
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise BadReply(f"the reply is not a chat completion: {payload[:2000].decode(errors='replace')!r}") from None


def with_exact_calls(message: AIMessage) -> AIMessage:
    """Undo what streaming guessed: a call whose arguments were cut off becomes an invalid call again."""
    if streamed := message.additional_kwargs.pop(_STREAMED_CALLS, None):
        message.tool_calls, message.invalid_tool_calls = split_calls(
            (call.get("name"), call.get("arguments"), call.get("id")) for call in streamed
        )
    return message


def as_chunk(message: AIMessage, shown: int) -> AIMessageChunk:
    """The last chunk of a stream that has already given the first `shown` characters of `message`."""
    calls = [(call["name"], json.dumps(call["args"]), call["id"]) for call in message.tool_calls]
    calls += [(call["name"] or "", call["args"] or "", call["id"]) for call in message.invalid_tool_calls]
    chunk = AIMessageChunk(
        content=message.text[shown:],
        tool_call_chunks=[
            tool_call_chunk(name=name, args=args, id=call_id, index=index)
            for index, (name, args, call_id) in enumerate(calls)
        ],
        response_metadata=message.response_metadata,
        usage_metadata=message.usage_metadata,
        chunk_position="last",
    )
    keep_call_text(chunk)
    return chunk


def keep_call_text(chunk: AIMessageChunk) -> None:
    if chunk.tool_call_chunks:
        chunk.additional_kwargs[_STREAMED_CALLS] = [
            {"index": piece["index"], "id": piece["id"], "name": piece["name"], "arguments": piece["args"]}
            for piece in chunk.tool_call_chunks
        ]


def split_calls(calls: Iterable[tuple[Any, Any, Any]]) -> tuple[list[ToolCall], list[InvalidToolCall]]:
    """Calls, as (name, arguments, id), whose arguments are a JSON object; and the others, with their text intact."""
    valid: list[ToolCall] = []
    invalid: list[InvalidToolCall] = []
    for raw_name, arguments, raw_id in calls:
        name, call_id = str(raw_name or ""), None if raw_id is None else str(raw_id)
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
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
    extras = {
        "reasoning_content": message.get("reasoning_content") or message.get("reasoning"),
        "refusal": message.get("refusal"),
    }
    metadata = {"model_provider": "openai", "model_name": body.get("model"), "id": body.get("id")}
    if choice.get("logprobs"):
        metadata["logprobs"] = choice["logprobs"]
    return AIMessage(
        content=message.get("content") or "",
        tool_calls=valid,
        invalid_tool_calls=invalid,
        additional_kwargs={name: value for name, value in extras.items() if value},
        response_metadata={**metadata, "finish_reason": choice.get("finish_reason")},
        usage_metadata=_read_usage(body.get("usage")),
    )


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
