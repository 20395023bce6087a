"""The judge as a LangSmith-style evaluator function."""

from collections.abc import Callable, Mapping
from typing import Any

from langchain_core.messages import HumanMessage, convert_to_messages

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.judge.specs import JudgeLike, resolve_judges
from etapp_langgraph.eval.judge.state import KeyPoints, card_points, read_state
from etapp_langgraph.event_loop import run_sync
from etapp_langgraph.integrations.marks import describe_mark
from etapp_langgraph.runner.worker import score_safely
from etapp_langgraph.schema.base import DIMENSIONS, JsonDict
from etapp_langgraph.schema.verdict import Verdict

Values = Mapping[str, Any]

_ABOUT_THE_CASE = ("request", "profile", "preferences", "situation", "memory", "key_points")


def langsmith_evaluator(judge: JudgeLike, *, key_points: KeyPoints | None = None) -> Callable[..., JsonDict]:
    """The key-point judge as a function of `(inputs, outputs, reference_outputs)`, for LangSmith's `evaluate`.

    `outputs` is the eval graph's result, or holds `messages` or an `answer`. The example's inputs or reference outputs
    may hold `request`, `profile`, `preferences`, `situation` and `key_points`. The function returns a result for each
    dimension, scored from 0 to 5. Where there is no verdict, the score is None and the comment says why.

    Args:
        judge: A chat model, a spec or a `KeyPointJudge`.
        key_points: For examples that have none: `{dimension: [text, ...]}`.
    """
    scorers = resolve_judges(judge)
    if len(scorers) != 1:
        raise EtappError("An evaluator takes one model judge. The checks' scores are in the eval graph's `checks`.")
    card_points(key_points or ())

    def etapp_judge(inputs: Values, outputs: Values, reference_outputs: Values | None = None) -> JsonDict:
        if not any(key in (outputs or {}) for key in ("episode", "messages", "answer")):
            return _unscored("the target returned no `messages`, `answer` or `episode`; it may have failed")
        card, episode = read_state(_state(inputs or {}, outputs, reference_outputs or {}), key_points)
        if episode.error is not None:
            return _unscored(f"the episode broke off: {episode.error}")
        return _results(run_sync(score_safely(scorers[0], card, episode)))

    return etapp_judge


def _state(inputs: Values, outputs: Values, reference: Values) -> JsonDict:
    """What the agent did comes from its outputs alone, so that a reference answer is never the one judged."""
    example = {key: values[key] for values in (inputs, reference) for key in _ABOUT_THE_CASE if key in values}
    messages = convert_to_messages(outputs.get("messages") or [])
    if not any(isinstance(message, HumanMessage) for message in messages):
        earlier = convert_to_messages(inputs.get("messages") or [])
        asked = [message for message in earlier if isinstance(message, HumanMessage)]
        messages = [*(asked or ([HumanMessage(example["request"])] if "request" in example else [])), *messages]
    # An agent does not get to write its own key points.
    return {**outputs, "key_points": None, **example, "messages": messages}


def _results(verdict: Verdict) -> JsonDict:
    if verdict.scores is None:
        return _unscored(verdict.unscored)
    results = []
    for name in DIMENSIONS:
        comment = "\n".join(describe_mark(mark) for mark in verdict.marks if mark.dimension == name)
        results.append({"key": name, "score": verdict.scores.get(name), "comment": comment or None})
    return {"results": results}


def _unscored(reason: str | None) -> JsonDict:
    return {"results": [{"key": name, "score": None, "comment": f"Unscored: {reason}"} for name in DIMENSIONS]}
