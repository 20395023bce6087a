"""Keeping a conversation in the shape that the strictest servers demand."""

import json
from collections.abc import Sequence

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolMessage

NO_REPLY = "(no reply)"
"""Stands in for an empty assistant turn, which some servers refuse."""

_INTERRUPTED = json.dumps({"status": "error", "message": "The call was interrupted, and gave no result."})


def rewritten(reply: AIMessage, text: str, history: Sequence[AnyMessage]) -> AIMessage:
    """The reply with only this text. It keeps its id, by which streaming knows it, unless the server reused one."""
    return AIMessage(
        text,
        id=None if any(message.id == reply.id for message in history) else reply.id,
        usage_metadata=reply.usage_metadata,
        response_metadata=reply.response_metadata,
    )


def with_gaps_closed(messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    """The conversation with a result for every call, and an assistant turn between any two of the user's.

    A request that was stopped by a limit, an error or an interrupt leaves such gaps for the next one.
    """
    closed: list[AnyMessage] = []
    unanswered: list[str | None] = []
    assistant_is_due = False
    for message in messages:
        if isinstance(message, ToolMessage):
            unanswered = [id_ for id_ in unanswered if id_ != message.tool_call_id]
        elif not isinstance(message, SystemMessage):
            closed += [ToolMessage(_INTERRUPTED, tool_call_id=id_, status="error") for id_ in unanswered]
            if assistant_is_due and isinstance(message, HumanMessage):
                closed.append(AIMessage(NO_REPLY))
            unanswered = [call["id"] for call in message.tool_calls] if isinstance(message, AIMessage) else []
            assistant_is_due = bool(unanswered) or not isinstance(message, AIMessage)
        closed.append(message)
    return closed


def as_request(system_prompt: str, messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    """What is sent: one system message, which takes in any that the caller gave, then the conversation."""
    given = [message.text for message in messages if isinstance(message, SystemMessage)]
    rest = [message for message in messages if not isinstance(message, SystemMessage)]
    return [SystemMessage("\n".join([system_prompt, *given])), *rest]
