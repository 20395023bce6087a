"""A conversation as the policy reads it. The messages are its only state, so it needs no checkpointer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage

from etapp_langgraph.graphs.protocols import FORMAT_ERROR
from etapp_langgraph.memory.sources import is_event, is_injected
from etapp_langgraph.schema.base import JsonDict

_OLD_RESULT_CHARS, _NEW_RESULT_CHARS = 300, 1500


@dataclass(frozen=True)
class AttemptedCall:
    """A call and its result. Two are equal if they are the same call."""

    name: str
    args: JsonDict
    result: str = field(default="", compare=False)
    ok: bool = field(default=False, compare=False)
    reply: int = field(default=0, compare=False)
    """The position in the conversation of the reply that made it."""


@dataclass
class Round:
    """A message from the user, or an event, and what the assistant then did."""

    text: str = ""
    is_event: bool = False
    attempts: list[AttemptedCall] = field(default_factory=list)
    replies: list[AIMessage] = field(default_factory=list)


def rounds_of(messages: Sequence[AnyMessage]) -> list[Round]:
    """One round for each user message or event. Two empty ones come first, so that there are always two."""
    rounds, reply = [Round(), Round()], 0
    for at, message in enumerate(messages):
        latest = rounds[-1]
        if isinstance(message, HumanMessage) and not message.text.startswith(FORMAT_ERROR):
            rounds.append(Round("" if is_injected(message) else message.text, is_event(message)))
        elif isinstance(message, AIMessage):
            latest.replies.append(message)
            reply = at
        elif isinstance(message, ToolMessage) and latest.replies:
            calls = [call for call in latest.replies[-1].tool_calls if call["id"] == message.tool_call_id]
            latest.attempts += [
                AttemptedCall(call["name"], call["args"], message.text, _worked(message), reply) for call in calls
            ]
    return rounds


def shortened(messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    """The conversation with its tool results cut, the older ones most, for a model whose context is full."""
    last_reply = max((at for at, message in enumerate(messages) if isinstance(message, AIMessage)), default=0)
    kept = []
    for at, message in enumerate(messages):
        room = _NEW_RESULT_CHARS if at > last_reply else _OLD_RESULT_CHARS
        too_long = isinstance(message, ToolMessage) and len(message.text) > room
        kept.append(message.model_copy(update={"content": f"{message.text[:room]}… (cut)"}) if too_long else message)
    return kept


def _worked(result: ToolMessage) -> bool:
    try:
        body = json.loads(result.text)
    except (ValueError, RecursionError):
        body = None
    failed = isinstance(body, dict) and (body.get("status") == "error" or bool(body.get("error")))
    return result.status != "error" and not failed
