"""Finds the faults that a server hides in a reply with status 200: broken off, blank, filtered or truncated."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from langchain_core.messages import AIMessage, BaseMessage

from etapp_langgraph.models.failures import BadReply, RequestRejected
from etapp_langgraph.models.providers import KNOWN_CLIENTS, Meaning, rule_for_finish

BAD_CALL = "etapp_bad_call"
"""In a reply's metadata, the server's complaint about a tool call that it could not parse."""

_REASON_KEYS = ("finish_reason", "native_finish_reason", "stop_reason", "done_reason", "stopReason", "status")
_WINDOW_ADVICE = (
    "Give the server a larger context window. Ollama's default is as small as 4,096 tokens: "
    "start it with OLLAMA_CONTEXT_LENGTH=32768, or give an ollama: model the option num_ctx=32768."
)
TRUNCATION_NOTICE = (
    "A model's server reported fewer prompt tokens than it was sent, so it seems to have truncated long prompts, "
    f"and the scores may be too low. {_WINDOW_ADVICE}"
)
# Whole prompts have 3 to 4.5 characters a token. A truncated one, which lost up to half its tokens, has more.
_CHARS_A_TOKEN_AT_A_WINDOW, _CHARS_A_TOKEN, _CHARS_AN_ADDED_TOKEN = 4.6, 7.0, 12.0
_SMALLEST_WINDOW = 2048
# Some servers show a model its tools in a shorter form than JSON.
_WEIGHT_OF_TOOLS = 0.6


def finish_reasons(reply: AIMessage) -> tuple[str, ...]:
    """Why the reply ended, in the provider's own words. Each provider has its own field for that."""
    metadata = reply.response_metadata
    reasons = [str(metadata[key]) for key in _REASON_KEYS if metadata.get(key)]
    if detail := _field(metadata, "incomplete_details", "reason"):
        reasons.append(str(detail))
    if (blocked := _field(metadata, "prompt_feedback", "block_reason")) and "UNSPECIFIED" not in str(blocked):
        reasons.append(f"prompt blocked: {getattr(blocked, 'name', blocked)}")
    return tuple(reasons)


def how_it_ended(reply: AIMessage) -> Meaning | None:
    """None for an ordinary ending."""
    if BAD_CALL in reply.response_metadata:
        return "bad_call"
    return rule.meaning if (rule := rule_for_finish(finish_reasons(reply))) else None


def reply_fault(reply: AIMessage) -> Exception | None:
    """The fault that the reply shows by itself, if any."""
    reasons = finish_reasons(reply)
    if (rule := rule_for_finish(reasons)) and rule.meaning in ("rejected", "transient"):
        said = f"finish reason: {', '.join(reasons)}"
        if rule.meaning == "rejected":
            return RequestRejected(f"the server withheld the reply: {rule.advice} ({said})")
        return BadReply(f"the server broke off its reply ({said})")
    # A model may choose to say nothing. Its server then says why the reply ended, and has read the prompt.
    from_server = "model_provider" in reply.response_metadata
    if from_server and not rule and _is_blank(reply) and (not reasons or _read_nothing(reply)):
        return BadReply("the server sent a blank reply, with no finish reason or no token read")
    return None


@dataclass
class ReplyCheck:
    """One request, as LangChain's callbacks see it, against which its reply is checked."""

    messages: Sequence[BaseMessage]
    tools: Sequence[Any] = ()
    provider: str | None = None
    needs_finish_reason: bool = False
    streamed: bool = False

    @classmethod
    def of(
        cls, serialized: Mapping[str, Any] | None, messages: Sequence[BaseMessage], details: Mapping[str, Any]
    ) -> Self:
        """From the arguments of `on_chat_model_start`."""
        provider = _field(details, "metadata", "ls_provider")
        waived = _field(serialized or {}, "kwargs", "require_finish_signal") is False
        tools = _field(details, "invocation_params", "tools") or ()
        return cls(list(messages), tools, provider, provider in KNOWN_CLIENTS and not waived)

    def fault(self, reply: AIMessage) -> Exception | None:
        if self.streamed and self.needs_finish_reason and not finish_reasons(reply):
            return BadReply(
                "the stream ended with no finish reason, so the reply may be incomplete. "
                "If the server never sends one, give the model the option require_finish_signal=false "
                "(it needs a recent langchain-openai)"
            )
        is_ollama = self.provider == "ollama" or reply.response_metadata.get("system_fingerprint") == "fp_ollama"
        if is_ollama and self._cut_to_a_window(tokens := _prompt_tokens(reply)):
            return RequestRejected(f"Ollama truncated the prompt to {tokens:,} tokens. {_WINDOW_ADVICE}")
        return reply_fault(reply)

    def seems_truncated(self, reply: AIMessage, earlier: dict[object, tuple[int, int]]) -> bool:
        """Whether the token count is too low for this prompt. `earlier` keeps the sizes of the episode's prompts."""
        if self.provider not in KNOWN_CLIENTS or not (tokens := _prompt_tokens(reply)):
            return False
        texts = [str(message.text) for message in self.messages]
        conversation, chars = (
            (reply.response_metadata.get("model_name"), len(self.tools), *texts[:2]),
            sum(map(len, texts)),
        )
        chars_before, tokens_before = earlier.get(conversation, (chars, tokens))
        earlier[conversation] = (chars, tokens)
        # At a new request, providers drop the reasoning behind earlier tool calls, so the count may rightly fall.
        new_request = self.messages[-1].type == "human" and any(message.type == "tool" for message in self.messages)
        grew = chars > chars_before and tokens != tokens_before and tokens_before > _SMALLEST_WINDOW / 2
        if grew and not new_request and tokens < tokens_before + (chars - chars_before) / _CHARS_AN_ADDED_TOKEN:
            return True
        return self._cut_to_a_window(tokens) or _SMALLEST_WINDOW - 50 < tokens < chars / _CHARS_A_TOKEN

    def _cut_to_a_window(self, tokens: int) -> bool:
        """Ollama cuts a prompt to its window, which is a power of two, or to two tokens more than half of it."""
        windows = (tokens, tokens + 1, (tokens - 2) * 2)
        if not any(window >= _SMALLEST_WINDOW and window.bit_count() == 1 for window in windows):
            return False
        tools = len(json.dumps(list(self.tools), default=str)) * _WEIGHT_OF_TOOLS
        return tools + sum(len(message.text) for message in self.messages) > tokens * _CHARS_A_TOKEN_AT_A_WINDOW


def _is_blank(reply: AIMessage) -> bool:
    said = reply.content.strip() if isinstance(reply.content, str) else reply.content
    extras = (reply.additional_kwargs.get(name) for name in ("refusal", "function_call", "audio"))
    return not (said or reply.tool_calls or reply.invalid_tool_calls or any(extras))


def _read_nothing(reply: AIMessage) -> bool:
    counts = (
        _field(reply.response_metadata, "token_usage", "prompt_tokens"),
        _field(vars(reply), "usage_metadata", "input_tokens"),
    )
    return 0 in counts


def _prompt_tokens(reply: AIMessage) -> int:
    return reply.usage_metadata.get("input_tokens", 0) if reply.usage_metadata else 0


def _field(fields: Mapping[str, Any], outer: str, inner: str) -> Any:
    return value.get(inner) if isinstance(value := fields.get(outer), Mapping) else None
