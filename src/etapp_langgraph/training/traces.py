"""An agent's thoughts, calls and answer, in a form that does not depend on its method."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from langchain_core.messages import AIMessage

from etapp_langgraph.agents.scripts import reference_script
from etapp_langgraph.graphs import Limits
from etapp_langgraph.graphs.methods import METHODS
from etapp_langgraph.graphs.readers import ParsedCall, read_react
from etapp_langgraph.models.reasoning import strip_reasoning
from etapp_langgraph.runner.conversations import HistoryMode
from etapp_langgraph.schema.base import JsonDict, PreferenceMode, Setting
from etapp_langgraph.schema.dialogue import SILENT
from etapp_langgraph.schema.episode import Episode, ToolCall
from etapp_langgraph.schema.task import Case
from etapp_langgraph.suites.suite import Suite

_THOUGHT_LABEL = re.compile(r"^\W*thought\W*?[:：][*_]*", re.IGNORECASE | re.MULTILINE)
_AFTER_THOUGHT = re.compile(
    r"(?im:^[\W\d_]*(?:action|final[ _]?answer)[\d *_`]*(?:[:：]|$))|\**(?:Action|Final Answer)\**:"
)


class Skip(Exception):
    """Raised when a trace cannot become an example. The message is a fixed reason, so that skips can be counted."""


@dataclass(frozen=True)
class Conditions:
    """The settings that affect a prompt, apart from the case and the method."""

    setting: Setting
    preferences: PreferenceMode
    limits: Limits = Limits()  # noqa: RUF009
    history: HistoryMode = "none"


@dataclass(frozen=True)
class TraceTurn:
    """One turn of a trace, which has either tool calls or the final answer."""

    thought: str = ""
    calls: tuple[ParsedCall, ...] = ()
    answer: str | None = None

    def acts_like(self, other: "TraceTurn") -> bool:
        return (self.calls, self.answer) == (other.calls, other.answer)


@dataclass(frozen=True)
class Trace:
    case: Case
    conditions: Conditions
    turns: tuple[TraceTurn, ...]
    plan: str | None = None
    saved_calls: tuple[ToolCall, ...] | None = None
    """The calls that a replay must reproduce. None for a reference solution, which has no saved episode."""


def episode_trace(case: Case, episode: Episode, agent: str, conditions: Conditions) -> Trace:
    """The trace of a saved episode. Unreadable replies changed nothing, so they and their corrections are omitted."""
    in_text = agent in METHODS and METHODS[agent].protocol.name == "react"
    if episode.conversations:
        return _scenario_trace(case, episode, conditions, in_text=in_text)
    replies = [message for message in episode.messages if message.get("role") == "assistant"]
    turns = [turn for reply in replies if (turn := (_react_turn if in_text else _native_turn)(reply))]
    if not any(turn.calls for turn in turns):
        turns = [*_logged_turns(episode), *turns]
    if episode.stop_reason == "answered":
        thought = turns[-1].thought if turns and not turns[-1].calls else ""
        turns = [*(turn for turn in turns if turn.calls), TraceTurn(thought, answer=episode.answer)]
    return Trace(case, conditions, tuple(turns), episode.plan, episode.tool_calls)


def _scenario_trace(case: Case, episode: Episode, conditions: Conditions, *, in_text: bool) -> Trace:
    """The turns of every exchange in order, without the unrelated conversations."""
    if conditions.history == "none" and any(conversation.stated for conversation in case.task.conversations):
        raise Skip("it rests on a memory that the prompt does not show (export a run with --history full or oracle)")
    turns: list[TraceTurn] = []
    calls: list[ToolCall] = []
    for conversation in (one for one in episode.conversations if not one.unrelated):
        replies = [one for one in episode.messages[slice(*conversation.messages)] if one.get("role") == "assistant"]
        written = [turn for reply in replies if (turn := (_react_turn if in_text else _native_turn)(reply))]
        thoughts = {str(turn.calls): turn.thought for turn in written}
        for exchange in conversation.exchanges:
            if exchange.stop_reason != "answered":
                raise Skip("it did not end with an answer")
            made = episode.tool_calls[slice(*exchange.calls)]
            logged = _logged_turns(episode.model_copy(update={"tool_calls": made}))
            turns += [replace(turn, thought=thoughts.get(str(turn.calls), "")) for turn in logged]
            turns.append(TraceTurn(answer=exchange.reply or SILENT))
            calls += made
    return Trace(case, conditions, tuple(turns), None, tuple(calls))


def reference_trace(suite: Suite, case: Case, conditions: Conditions) -> Trace:
    if case.task.solution is None:
        raise Skip("its task has no reference solution")
    script = reference_script(suite, case)
    turns = [
        TraceTurn(_one_line(turn.thought), tuple(ParsedCall(call.tool, dict(call.args)) for call in turn.calls))
        for turn in script.turns
    ]
    if conditions.setting == "retrieval" and turns:
        turns[:0] = _finding(list(dict.fromkeys(call.name for turn in turns for call in turn.calls)))
    last = TraceTurn(_one_line(script.thought), answer=script.answer)
    return Trace(case, conditions, (*turns, last), _key_points_as_plan(suite, case))


def _finding(names: list[str]) -> list[TraceTurn]:
    """The turns that search for tools and read their docs, which the retrieval setting requires before any call."""
    search = ParsedCall("search_tools", {"keywords": [name.replace("_", " ") for name in names]})
    return [
        TraceTurn("I'll look for the tools that this needs.", (search,)),
        TraceTurn("I'll read the docs of those that fit.", (ParsedCall("get_tool_doc", {"tools_name": names}),)),
    ]


def _key_points_as_plan(suite: Suite, case: Case) -> str | None:
    lines = []
    for dimension in ("personalization", "proactivity"):
        if points := [f"- {point.text}" for point in suite.key_points(case) if point.dimension == dimension]:
            lines += [f"{dimension.capitalize()}:", *points]
    return "\n".join(lines) or None


def _native_turn(reply: JsonDict) -> TraceTurn | None:
    try:
        functions = [call["function"] for call in reply.get("tool_calls") or ()]
        calls = tuple(ParsedCall(function["name"], json.loads(function["arguments"])) for function in functions)
    except (KeyError, TypeError, ValueError):
        raise Skip("its saved messages cannot be read") from None
    return TraceTurn(_thought(_text(reply)), calls) if calls else None


def _react_turn(reply: JsonDict) -> TraceTurn | None:
    reading = read_react(AIMessage(_text(reply)))
    thought = _thought(_AFTER_THOUGHT.split(reading.text, maxsplit=1)[0])
    return None if reading.problem else TraceTurn(thought, reading.calls, reading.answer)


def _logged_turns(episode: Episode) -> Iterator[TraceTurn]:
    """Rebuild turns from the sandbox's log, for an agent whose messages do not show its calls."""
    for _, calls in groupby(episode.tool_calls, lambda call: call.turn):
        yield TraceTurn(calls=tuple(ParsedCall(call.name, call.args) for call in calls))


def _text(message: JsonDict) -> str:
    return str(AIMessage(message.get("content") or "").text)


def _thought(text: str) -> str:
    return _one_line(_THOUGHT_LABEL.sub("", strip_reasoning(text)))


def _one_line(text: str) -> str:
    return " ".join(text.split())
