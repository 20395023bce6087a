"""A calibration as a benchmark for the runner: each transcript is a case, and playing it replays it."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig

from etapp_langgraph.eval.cases import case_cards
from etapp_langgraph.eval.judge.transcript import render_transcript
from etapp_langgraph.runner.benchmark import Attempt, Forecast, Scorer
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import DIMENSIONS, JsonDict
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.run import CaseCard, JudgeInfo, Manifest, SuiteInfo
from etapp_langgraph.schema.task import Case
from etapp_langgraph.schema.verdict import Verdict
from etapp_langgraph.suites.suite import Suite

CALIBRATION = "calibration"


class Replayed(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def kind(self) -> str:
        """What the report groups it under."""

    @property
    def case(self) -> Case: ...

    @property
    def episode(self) -> Episode: ...


class ReplayBenchmark(ABC):
    suite: Suite
    judges: Sequence[Scorer]
    models: Sequence[BaseChatModel] = ()
    timeout: float | None = None

    @property
    @abstractmethod
    def samples(self) -> Mapping[str, Replayed]: ...

    @property
    @abstractmethod
    def manifest(self) -> Manifest: ...

    @property
    @abstractmethod
    def scorers(self) -> Sequence[Scorer]: ...

    @abstractmethod
    def summary_extras(self, run: Run) -> JsonDict: ...

    @cached_property
    def plain_cards(self) -> Mapping[str, CaseCard]:
        """As in any other run, by the suite's own case ids."""
        cases = {one.case.id: one.case for one in self.samples.values()}
        return {card.case_id: card for card in case_cards(self.suite, list(cases.values()))}

    @cached_property
    def cards(self) -> Sequence[CaseCard]:
        return [
            self.plain_cards[one.case.id].model_copy(update={"case_id": one.id, "groups": {"transcript": (one.kind,)}})
            for one in self.samples.values()
        ]

    async def prepare(self) -> None:  # noqa: B027
        """Replaying needs no set-up."""

    async def play(self, case_id: str, trial: int, config: RunnableConfig | None = None) -> Attempt:
        return Attempt(self.samples[case_id].episode.model_copy(update={"case_id": case_id}))

    def card_to_save(self, card: CaseCard) -> CaseCard:
        return card

    def forecast(self, case_id: str) -> Forecast:
        return Forecast(added_chars=len(render_transcript(self.samples[case_id].episode)))

    def _manifest(self, settings: JsonDict, note: str) -> Manifest:
        suite, digest = self.suite, hashlib.sha256()
        for one in self.samples.values():
            digest.update(f"{one.id}{render_transcript(one.episode)}".encode())
        settings = {"agent": CALIBRATION, **settings, "transcripts": digest.hexdigest()[:12]}
        return Manifest(
            benchmark=CALIBRATION,
            dimensions=DIMENSIONS,
            suite=SuiteInfo(name=suite.name, version=suite.version, fingerprint=suite.fingerprint, source=suite.source),
            settings={name: value for name, value in settings.items() if value is not None},
            cases=len(self.samples),
            notes=(note, *suite.notes),
        )

    def _overview(self) -> JsonDict:
        cases = [one.case for one in self.samples.values()]
        return {
            "suite": self.manifest.suite.model_dump(exclude={"source"}),
            "tasks": len({case.task.id for case in cases}),
            "cases": len({case.id for case in cases}),
            "transcripts": len(cases),
        }


@dataclass(frozen=True)
class BlindScorer:
    """A scorer that is not told how a transcript was made.

    The reply cache still goes by the transcript's own id, so a repeat is never answered from the original's reply.
    """

    benchmark: ReplayBenchmark
    scorer: Scorer

    @property
    def info(self) -> JudgeInfo:
        return self.scorer.info

    async def prepare(self) -> None:
        if prepare := getattr(self.scorer, "prepare", None):
            await prepare()

    async def score(self, card: CaseCard, episode: Episode) -> Verdict:
        sample = self.benchmark.samples[card.case_id]
        verdict = await self.scorer.score(self.benchmark.plain_cards[sample.case.id], sample.episode)
        return verdict.model_copy(update={"case_id": sample.id})
