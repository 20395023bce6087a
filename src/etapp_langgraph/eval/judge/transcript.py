"""Episodes as quoted data, so that nothing an agent or a tool wrote can pose as an instruction to a judge."""

import json
from typing import Any

from etapp_langgraph.eval.quoting import quote, section
from etapp_langgraph.schema.episode import Episode, ToolCall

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
    calls = [_render_call(number, call, max_result_chars) for number, call in enumerate(episode.tool_calls, 1)]
    parts = [section("tool_calls", "\n".join(calls) or "The assistant called no tool.")]
    parts.append(section("final_answer", quote(episode.answer) if episode.answer else "The assistant gave none."))
    if ending := _ENDINGS.get(episode.stop_reason):
        parts.append(section("ending", ending))
    return "\n\n".join(parts)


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
