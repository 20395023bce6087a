"""What the readers return."""

from dataclasses import dataclass

from langchain_core.messages import AIMessage

from etapp_langgraph.graphs.readers.loose_json import strip_reasoning
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.text import whole_characters

CUT_OFF = "The reply was cut off before its end, so no tool was run. Keep it shorter."
EMPTY = "The reply held neither a tool call nor an answer."

_REASON_KEYS = ("finish_reason", "stop_reason", "done_reason", "stopReason", "status")
_OUT_OF_TOKENS = ("length", "max_tokens", "model_context_window_exceeded", "incomplete")


@dataclass(frozen=True)
class ParsedCall:
    name: str
    args: JsonDict
    problem: str | None = None
    """Why its arguments could not be read. Such a call is answered with an error, and never run."""


@dataclass(frozen=True)
class Reading:
    """Exactly one of `calls`, `answer` and `problem` is set."""

    text: str
    """What the conversation keeps of the reply: no reasoning block, and no invented observation."""
    calls: tuple[ParsedCall, ...] = ()
    answer: str | None = None
    problem: str | None = None
    """A format error, worded for the model."""


def spoken_text(reply: AIMessage) -> str:
    """The reply's text without reasoning, and without lone surrogates, which no request or file can hold."""
    return strip_reasoning(whole_characters(str(reply.text)))


def was_cut_off(reply: AIMessage) -> bool:
    """Whether the provider says that the token limit ended the reply."""
    metadata = reply.response_metadata
    return any(word in str(metadata[key]).lower() for key in _REASON_KEYS if key in metadata for word in _OUT_OF_TOKENS)
