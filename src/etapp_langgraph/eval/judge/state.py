"""Finding a case and an episode in a graph's state."""

import json
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage, convert_to_messages
from pydantic_core import to_jsonable_python

from etapp_langgraph.agents.answers import as_answer, find_answer
from etapp_langgraph.errors import EtappError
from etapp_langgraph.graphs.protocols import FORMAT_ERROR, OBSERVATION
from etapp_langgraph.graphs.readers import read_react
from etapp_langgraph.schema.base import DIMENSIONS, JsonDict
from etapp_langgraph.schema.episode import Episode, ToolCall
from etapp_langgraph.schema.run import CardPoint, CaseCard
from etapp_langgraph.schema.task import KeyPoint

KeyPoints = Sequence[KeyPoint | Mapping[str, Any]] | Mapping[str, Sequence[str]]


def read_state(state: Any, key_points: KeyPoints | None) -> tuple[CaseCard, Episode]:
    """Take the eval graph's `case` and `episode`, or else build both from a plain conversation."""
    state = {"messages": state} if isinstance(state, list) else state
    values: Mapping[str, Any] = state if isinstance(state, Mapping) else getattr(state, "__dict__", {})
    if values.get("case") and values.get("episode"):
        return CaseCard.model_validate(values["case"]), Episode.model_validate(values["episode"])
    messages = convert_to_messages(values.get("messages") or [])
    asked = [
        message.text
        for before, message in pairwise([None, *messages])
        if isinstance(message, HumanMessage)
        and not (isinstance(before, AIMessage) and message.text.startswith((OBSERVATION, FORMAT_ERROR)))
    ]
    if not asked:
        raise EtappError("The judge needs `messages` with the user's request in its state, or `case` and `episode`.")
    memory = _facts(values.get("memory"))
    if memory.keys().isdisjoint(("profile", "preferences", "situation")):
        memory = {"profile": memory}
    known = {name: _facts(values.get(name) or memory.get(name)) for name in ("profile", "preferences", "situation")}
    card = CaseCard(
        case_id="conversation",
        task_id="conversation",
        persona="user",
        request=values.get("request") or "\n".join(asked),
        situation=known["situation"],
        profile=known["profile"],
        preferences={category: _facts(facts) for category, facts in known["preferences"].items()},
        key_points=card_points(values.get("key_points") or key_points or ()),
    )
    answer = as_answer(values.get("answer")) or find_answer(None, values)
    return card, Episode(
        case_id=card.case_id,
        persona=card.persona,
        tool_calls=_calls(messages),
        answer=answer,
        stop_reason="answered" if answer else "no_answer",
    )


def card_points(key_points: KeyPoints) -> tuple[CardPoint, ...]:
    if isinstance(key_points, Mapping):
        pairs = [
            (name, text)
            for name, texts in key_points.items()
            for text in ([texts] if isinstance(texts, str) else texts)
        ]
    else:
        fields = [point if isinstance(point, Mapping) else getattr(point, "__dict__", {}) for point in key_points]
        pairs = [(str(field.get("dimension")), field.get("text") or "") for field in fields]
    if not all(dimension in DIMENSIONS and text for dimension, text in pairs):
        raise EtappError(
            f"Each key point needs a text and a dimension ({', '.join(DIMENSIONS)}). "
            'Write {"personalization": ["Keeps the volume low."]}, or a list of {"dimension": ..., "text": ...}.'
        )
    return tuple(CardPoint(dimension=dimension, text=text) for dimension, text in pairs)


def _facts(value: Any) -> JsonDict:
    """Somebody else's state may hold what it knows of the user as text, a list or a model."""
    plain = to_jsonable_python(value, fallback=str)
    return plain if isinstance(plain, dict) else {} if plain in (None, "", []) else {"notes": plain}


def _calls(messages: Sequence[BaseMessage]) -> tuple[ToolCall, ...]:
    """Only a call with a real result counts."""
    calls, pending, turn = [], {}, 0
    for before, message in pairwise([None, *messages]):
        if isinstance(message, AIMessage):
            pending, turn = {call["id"]: call for call in message.tool_calls}, turn + 1
        elif isinstance(message, ToolMessage) and (call := pending.pop(message.tool_call_id, None)):
            ok = message.status != "error" and not _reports_error(message.text)
            calls.append(ToolCall(name=call["name"], args=call["args"], ok=ok, result=message.text, turn=turn))
        elif (
            isinstance(before, AIMessage) and isinstance(message, HumanMessage) and message.text.startswith(OBSERVATION)
        ):
            result = message.text.removeprefix(OBSERVATION)
            calls += [
                ToolCall(name=action.name, args=action.args, ok=not _reports_error(result), result=result, turn=turn)
                for action in read_react(before).calls[:1]
            ]
    return tuple(calls)


def _reports_error(result: str) -> bool:
    try:
        parsed = json.loads(result)
    except ValueError:
        return False
    return isinstance(parsed, dict) and parsed.get("status") == "error"
