"""The two kinds of calibration: on scripted transcripts whose truth is known, and on labelled natural ones."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.judge.node import KeyPointJudge
from etapp_langgraph.eval.reader.base import Reader
from etapp_langgraph.eval.reader.scorer import ChecksScorer, most_questions, reader_setting
from etapp_langgraph.runner.benchmark import Forecast, Scorer
from etapp_langgraph.runner.sampling import spread_sample
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.run import Manifest
from etapp_langgraph.schema.verdict import CHECKS
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.validation.calibration.error_rates import error_rates
from etapp_langgraph.validation.calibration.labelled import LabelledTranscript, load_labelled
from etapp_langgraph.validation.calibration.measure import measure_judge
from etapp_langgraph.validation.calibration.replay import CALIBRATION, BlindScorer, ReplayBenchmark
from etapp_langgraph.validation.calibration.samples import CalibrationSample, case_samples, choose_cases
from etapp_langgraph.validation.calibration.wording import calibration_tables

_SCRIPTED = "These transcripts are scripted, and most are broken on purpose. They test the judge, and measure no agent."
_LABELLED = "These transcripts are replayed from a labelled set. They test the scoring, and measure no agent."


@dataclass(frozen=True)
class CalibrationBenchmark(ReplayBenchmark):
    suite: Suite
    judges: Sequence[Scorer]
    half: str | None = None
    limit: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if not self.judges:
            raise EtappError("--half is for testing a model judge, such as --judge openai:NAME or --judge local.")

    @cached_property
    def samples(self) -> Mapping[str, CalibrationSample]:
        cases = choose_cases(self.suite, half=self.half, limit=self.limit, seed=self.seed)
        return {one.id: one for case in cases for one in case_samples(self.suite, case, self.seed)}

    @cached_property
    def manifest(self) -> Manifest:
        return self._manifest({"half": self.half, "limit": self.limit, "seed": self.seed}, _SCRIPTED)

    @property
    def scorers(self) -> Sequence[Scorer]:
        # The checks put their evidence beside the judge's marks in the report.
        return [BlindScorer(self, scorer) for scorer in (ChecksScorer(self.suite), *map(_uncached, self.judges))]

    def summary_extras(self, run: Run) -> JsonDict:
        samples = list(self.samples.values())
        judges = {
            judge.name: {"note": judge.note, **measure_judge(samples, run.verdicts(judge.name))}
            for judge in run.manifest.judges
        }
        return _extras({**self._overview(), "half": self.half, "seed": self.seed, "judges": judges})


@dataclass(frozen=True)
class LabelledBenchmark(ReplayBenchmark):
    suite: Suite
    judges: Sequence[Scorer]
    source: str | Path
    limit: int | None = None
    seed: int = 0
    reader: Reader | None = None

    @cached_property
    def samples(self) -> Mapping[str, LabelledTranscript]:
        found = load_labelled(self.suite, self.source)
        chosen = spread_sample(found, self.limit, self.seed, lambda one: (one.case.task.id, one.kind))
        return {one.id: one for one in chosen}

    @cached_property
    def manifest(self) -> Manifest:
        settings = {"labelled": str(self.source), "limit": self.limit, "seed": self.seed}
        return self._manifest(settings | reader_setting(self.reader), _LABELLED)

    @property
    def scorers(self) -> Sequence[Scorer]:
        return [BlindScorer(self, scorer) for scorer in (ChecksScorer(self.suite, self.reader), *self.judges)]

    def forecast(self, case_id: str) -> Forecast:
        return replace(super().forecast(case_id), readings=most_questions(self.samples[case_id].case, self.reader))

    def summary_extras(self, run: Run) -> JsonDict:
        samples = list(self.samples.values())
        scorers = {
            name: error_rates(samples, run.verdicts(name), honesty=name == CHECKS)
            for name in (CHECKS, *(judge.name for judge in run.manifest.judges))
        }
        reader = self.reader and self.reader.identity["name"]
        return _extras({**self._overview(), "labelled": str(self.source), "reader": reader, "scorers": scorers})


def _extras(found: JsonDict) -> JsonDict:
    return {CALIBRATION: found, "tables": [vars(table) for table in calibration_tables(found)]}


def _uncached(judge: Scorer) -> Scorer:
    """LangChain's own cache goes by the prompt alone, and would make any judge look repeatable."""
    if isinstance(judge, KeyPointJudge):
        judge = copy.copy(judge)
        judge.model = judge.model.model_copy(update={"cache": False})
    return judge
