"""A calibration as a benchmark for the runner: each transcript is a case, and playing it replays it."""

import copy
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.cases import case_cards
from etapp_langgraph.eval.checks import check_episode
from etapp_langgraph.eval.judge.node import KeyPointJudge
from etapp_langgraph.eval.judge.transcript import render_transcript
from etapp_langgraph.runner.benchmark import Attempt, Forecast, Scorer
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import DIMENSIONS, JsonDict
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.run import CaseCard, JudgeInfo, Manifest, SuiteInfo
from etapp_langgraph.schema.task import Case
from etapp_langgraph.schema.verdict import CHECKS, Verdict
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.validation.calibration.measure import measure_judge
from etapp_langgraph.validation.calibration.samples import CalibrationSample, case_samples, choose_cases
from etapp_langgraph.validation.calibration.wording import calibration_tables

CALIBRATION = "calibration"
_NOTE = "These transcripts are scripted, and most are spoilt on purpose. They test the judge, and measure no agent."


@dataclass(frozen=True)
class CalibrationBenchmark:
    suite: Suite
    judges: Sequence[Scorer]
    half: str | None = None
    limit: int | None = None
    seed: int = 0

    models: Sequence[BaseChatModel] = ()
    timeout: float | None = None

    def __post_init__(self) -> None:
        if not self.judges:
            raise EtappError("Name the model judge to test, such as --judge openai:NAME or --judge local.")

    @cached_property
    def cases(self) -> Sequence[Case]:
        return choose_cases(self.suite, half=self.half, limit=self.limit, seed=self.seed)

    @cached_property
    def samples(self) -> Mapping[str, CalibrationSample]:
        return {one.id: one for case in self.cases for one in case_samples(self.suite, case, self.seed)}

    @cached_property
    def plain_cards(self) -> Mapping[str, CaseCard]:
        """As in any other run, by the suite's own case ids."""
        return {card.case_id: card for card in case_cards(self.suite, self.cases)}

    @cached_property
    def cards(self) -> Sequence[CaseCard]:
        return [
            self.plain_cards[one.case.id].model_copy(update={"case_id": one.id, "groups": {"transcript": (one.kind,)}})
            for one in self.samples.values()
        ]

    @cached_property
    def manifest(self) -> Manifest:
        suite, digest = self.suite, hashlib.sha256()
        for one in self.samples.values():
            digest.update(f"{one.id}{render_transcript(one.episode)}".encode())
        settings = {"half": self.half, "limit": self.limit, "seed": self.seed, "transcripts": digest.hexdigest()[:12]}
        return Manifest(
            benchmark=CALIBRATION,
            dimensions=DIMENSIONS,
            suite=SuiteInfo(name=suite.name, version=suite.version, fingerprint=suite.fingerprint, source=suite.source),
            settings={"agent": CALIBRATION, **{name: value for name, value in settings.items() if value is not None}},
            cases=len(self.samples),
            notes=(_NOTE, *suite.notes),
        )

    @property
    def scorers(self) -> Sequence[Scorer]:
        return [_Checks(self), *(_Blindfolded(self, _uncached(judge)) for judge in self.judges)]

    async def prepare(self) -> None:
        """Scripts need no set-up."""

    async def play(self, case_id: str, trial: int, config: RunnableConfig | None = None) -> Attempt:
        return Attempt(self.samples[case_id].episode.model_copy(update={"case_id": case_id}))

    def forecast(self, case_id: str) -> Forecast:
        return Forecast(added_chars=len(render_transcript(self.samples[case_id].episode)))

    def summary_extras(self, run: Run) -> JsonDict:
        samples = list(self.samples.values())
        found = {
            "suite": self.manifest.suite.model_dump(exclude={"source"}),
            "half": self.half,
            "seed": self.seed,
            "tasks": len({case.task.id for case in self.cases}),
            "cases": len(self.cases),
            "transcripts": len(samples),
            "judges": {
                judge.name: {"note": judge.note, **measure_judge(samples, run.verdicts(judge.name))}
                for judge in run.manifest.judges
            },
        }
        return {CALIBRATION: found, "tables": [vars(table) for table in calibration_tables(found)]}


def _uncached(judge: Scorer) -> Scorer:
    """LangChain's own cache goes by the prompt alone, and would make any judge look repeatable."""
    if isinstance(judge, KeyPointJudge):
        judge = copy.copy(judge)
        judge.model = judge.model.model_copy(update={"cache": False})
    return judge


@dataclass(frozen=True)
class _Checks:
    """Puts the checks' evidence beside the judge's marks in the report."""

    benchmark: CalibrationBenchmark
    info = JudgeInfo(name=CHECKS)

    async def score(self, card: CaseCard, episode: Episode) -> Verdict:
        verdict = check_episode(self.benchmark.suite, self.benchmark.samples[card.case_id].case, episode)
        return verdict.model_copy(update={"case_id": card.case_id})


@dataclass(frozen=True)
class _Blindfolded:
    """A judge that is not told how a transcript was made.

    The reply cache still goes by the transcript's own id, so a repeat is never answered from its twin's reply.
    """

    benchmark: CalibrationBenchmark
    judge: Scorer

    @property
    def info(self) -> JudgeInfo:
        return self.judge.info

    async def prepare(self) -> None:
        if prepare := getattr(self.judge, "prepare", None):
            await prepare()

    async def score(self, card: CaseCard, episode: Episode) -> Verdict:
        sample = self.benchmark.samples[card.case_id]
        verdict = await self.judge.score(self.benchmark.plain_cards[sample.case.id], sample.episode)
        return verdict.model_copy(update={"case_id": sample.id})
