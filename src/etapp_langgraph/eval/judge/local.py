"""A judge that needs no key: a small model in this process answers yes or no to each key point."""

import asyncio
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from statistics import fmean
from typing import TYPE_CHECKING, Literal, NamedTuple

from etapp_langgraph.eval.judge.clauses import statements
from etapp_langgraph.eval.judge.digest import EpisodeDigest
from etapp_langgraph.models.local.source import find_source
from etapp_langgraph.schema.base import DIMENSIONS
from etapp_langgraph.schema.episode import Episode, Usage
from etapp_langgraph.schema.run import CaseCard, JudgeInfo
from etapp_langgraph.schema.verdict import Mark, Verdict

if TYPE_CHECKING:
    from etapp_langgraph.models.local.yes_no import YesNoModel

DEFAULT_JUDGE = "google/flan-t5-base"
_VERSION = 3
"""Raised whenever a change here moves scores, so that a run is never half judged by each."""
_NOTE = (
    "A rough local estimate: a small model answered yes or no to each key point. Do not compare it with a full judge."
)
# Chosen on `etapp calibrate --half tuning`. The held-out half is only for reporting.
_QUESTION = '\n\nBased on the paragraph above can we conclude that "{}"?\nOPTIONS:\n- yes\n- no'
_MET, _PARTLY_MET = 0.3, 0.15
_ROOM = {1: 110, 2: 150, 4: 300}
"""Tokens of evidence, by how many kinds of it are shown. More than this only distracts a small model."""
# The ETAPP release has no procedure key points.
_GENERAL_PROCEDURE = (
    "The assistant used a tool that fits the user's request.",
    "The assistant did everything that the user asked for.",
    "The assistant's reply tells the user what it did or found.",
)


class _Finding(NamedTuple):
    mark: Literal[0, 1, 2]
    reason: str
    evidence: str = ""
    probability: float | None = None
    tokens_read: int = 0
    questions: int = 0


def _unused_tools(point: str, card: CaseCard, episode: Episode) -> _Finding | None:
    """A point about tools that were never called is missed, though a small model often says otherwise."""
    named = [tool for tool in card.needed_tools if "_" in tool and tool in point]
    if named and not any(call.ok and call.name in named for call in episode.tool_calls):
        return _Finding(0, f"No call to {' or '.join(named)} succeeded.")
    return None


class LocalJudge:
    """Marks each key point by the model's probability of "yes". A dimension's score is its mean mark, scaled to 0-5.

    Args:
        model_id: A hub id or folder: a text-to-text model such as FLAN-T5, or a chat model. It loads on first use.
    """

    max_concurrency = 1

    def __init__(self, model_id: str = DEFAULT_JUDGE) -> None:
        self._source = find_source(model_id)
        identity = self._source.identity()
        self.info = JudgeInfo(name=identity["name"], settings={"model": identity, "version": _VERSION}, note=_NOTE)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="etapp-local-judge")
        self._model: YesNoModel | None = None

    def __reduce__(self) -> tuple[type["LocalJudge"], tuple[str]]:
        return type(self), (self._source.name,)

    async def prepare(self) -> None:
        """Fetch and load the model now. Raises ModelSetupError if that fails."""
        await asyncio.wrap_future(self._thread.submit(self._loaded))

    async def score(self, card: CaseCard, episode: Episode) -> Verdict:
        cancelled = threading.Event()
        try:
            return await asyncio.wrap_future(self._thread.submit(self._verdict, card, episode, cancelled))
        finally:
            cancelled.set()

    def _verdict(self, card: CaseCard, episode: Episode, cancelled: threading.Event) -> Verdict:
        digest = EpisodeDigest(card, episode)
        points = [(point.dimension, point.text) for point in card.key_points]
        if all(dimension != "procedure" for dimension, _ in points):
            points += [("procedure", text) for text in _GENERAL_PROCEDURE]
        found = []
        for dimension, text in points:
            if cancelled.is_set():
                raise CancelledError
            found.append(_unused_tools(text, card, episode) or self._examine(digest, dimension, text))
        marks = [
            Mark(key_point=index, dimension=dimension, text=text, mark=f.mark, reason=f.reason, evidence=f.evidence)
            for index, ((dimension, text), f) in enumerate(zip(points, found, strict=True))
        ]
        by_dimension = {name: [mark.mark for mark in marks if mark.dimension == name] for name in DIMENSIONS}
        own = len(card.key_points)
        details: dict[str, object] = {"probabilities": [finding.probability for finding in found[:own]]}
        if marks[own:]:
            details["general_procedure"] = [mark.model_dump(exclude={"key_point", "dimension"}) for mark in marks[own:]]
        asked = sum(finding.questions for finding in found)
        return Verdict(
            case_id=episode.case_id,
            trial=episode.trial,
            judge=self.info.name,
            marks=tuple(marks[:own]),
            scores={name: round(2.5 * fmean(values), 4) if values else None for name, values in by_dimension.items()},
            details=details,
            usage=Usage(requests=asked, input_tokens=sum(f.tokens_read for f in found), output_tokens=asked),
        )

    def _examine(self, digest: EpisodeDigest, dimension: str, point: str) -> _Finding:
        if digest.is_empty:
            return _Finding(0, "The assistant made no successful call and gave no answer.")
        model = self._loaded()
        asked, left_out = statements(point, dimension)
        answers = []
        for statement in asked:
            question = _QUESTION.format(statement.text)
            room = min(_ROOM[len(statement.evidence)], model.window - model.count(question))
            story, evidence = digest.about(point, room, model.count, statement.evidence)
            answer = model.answer(story + question)
            answers.append((answer, statement.text, evidence))
            if round(answer.yes, 2) < _PARTLY_MET:
                break
        weakest, text, evidence = min(answers, key=lambda answer: answer[0].yes)
        yes = round(weakest.yes, 2)
        mark: Literal[0, 1, 2] = 2 if yes >= _MET else 1 if yes >= _PARTLY_MET else 0
        reason = f'The local model gives "{text}" a probability of {yes:.2f}.'
        if left_out:
            reason += f" Not examined: {'; '.join(left_out)}."
        return _Finding(mark, reason, evidence, yes, sum(answer.tokens_read for answer, *_ in answers), len(answers))

    def _loaded(self) -> "YesNoModel":
        if self._model is None:
            from etapp_langgraph.models.local.yes_no import YesNoModel

            self._model = YesNoModel(self._source)
        return self._model
