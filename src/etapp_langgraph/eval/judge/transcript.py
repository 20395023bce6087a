"""Episodes as quoted data, so that nothing an agent or a tool wrote can pose as an instruction to a judge."""

import json
from collections.abc import Iterator
from typing import Any

from etapp_langgraph.eval.quoting import quote, section
from etapp_langgraph.schema.dialogue import ConversationRecord
from etapp_langgraph.schema.episode import Episode, ToolCall

_CONVERSATIONS = (
    "This case is a series of exchanges, shown in order. Grade all of them. The assistant saw each conversation as a "
    "new thread. Staying silent is the right reply to an event that needs no help. The calls are in <tool_calls>."
)
_SPEAKERS = {"event": "event", "request": "user", "follow_up": "user", "answer": "user"}
_ENDINGS = {
    "no_answer": "It ended without an answer.",
    "interrupted": "It paused for approval and gave no answer.",
    "turn_limit": "It was stopped at the limit on turns.",
    "call_limit": "It was stopped at the limit on calls.",
    "format_errors": "It was stopped after replies that could not be read.",
    "context_overflow": "It was stopped when the conversation outgrew its context window.",
}


def render_transcript(episode: Episode, *, max_result_chars: int | None = None) -> str:
    """The calls that really ran, and the answer. Thoughts and plans are left out: only deeds count."""
    calls = [_render_call(number, call, max_result_chars) for number, call in _shown_calls(episode)]
    parts = [section("tool_calls", "\n".join(calls) or "The assistant called no tool.")]
    if episode.conversations:
        lines = (line for conversation in episode.conversations for line in _render_conversation(conversation))
        parts.insert(0, section("conversations", "\n".join([_CONVERSATIONS, *lines])))
    else:
        parts.append(section("final_answer", quote(episode.answer) if episode.answer else "The assistant gave none."))
    if ending := _ENDINGS.get(episode.stop_reason):
        parts.append(section("ending", ending))
    return "\n\n".join(parts)


def _shown_calls(episode: Episode) -> list[tuple[int, ToolCall]]:
    """The calls with their numbers. Unrelated conversations are left out, so that they cannot move a verdict."""
    unrelated = [exchange for one in episode.conversations if one.unrelated for exchange in one.exchanges]
    hidden = {position for exchange in unrelated for position in range(*exchange.calls)}
    return [(position + 1, call) for position, call in enumerate(episode.tool_calls) if position not in hidden]


def _render_conversation(conversation: ConversationRecord) -> Iterator[str]:
    if conversation.unrelated:
        return
    yield quote({"conversation": conversation.name, "time": f"{conversation.time:%A %Y-%m-%d %H:%M}"})
    for exchange in conversation.exchanges:
        paused = [{"asked": q.text, "user": q.answer} for q in exchange.questions if q.channel == "interrupt"]
        yield quote(
            {
                _SPEAKERS[exchange.source]: exchange.text,
                **({"interrupts": paused} if paused else {}),
                "calls": [position + 1 for position in range(*exchange.calls)],
                "assistant": exchange.reply or None,
            }
        )
    if conversation.gave_up:
        yield "The user gave up here, after too many needless questions."


def _render_call(number: int, call: ToolCall, max_result_chars: int | None) -> str:
    # Where one of the agent's own tools stood in for ours, that is what the agent called and saw.
    seen = call.via or call
    result: Any
    if max_result_chars is not None and len(seen.result) > max_result_chars:
        result = f"{seen.result[:max_result_chars]} [shortened for you; the assistant saw all of it]"
    else:
        try:
            result = json.loads(seen.result)
        except (ValueError, RecursionError):
            result = seen.result
    return quote(
        {"call": number, "turn": call.turn, "tool": seen.name, "args": seen.args, "ok": call.ok, "result": result}
    )
