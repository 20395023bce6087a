"""An in-memory index of a run: the few values per episode from which every statistic is computed.

Transcripts stay on disk: an entry remembers where its records are, and reads them again on demand.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from pydantic_core import from_json

from etapp_langgraph.errors import EtappError, FileError, did_you_mean
from etapp_langgraph.results.endings import CRASH, TIMEOUT, ending_of
from etapp_langgraph.results.stats.intervals import Clusters
from etapp_langgraph.runs.jsonl import RecordLines
from etapp_langgraph.runs.run import CASES, EPISODES, VERDICTS, Run
from etapp_langgraph.schema.base import SEARCH_TOOL
from etapp_langgraph.schema.episode import Episode, Usage
from etapp_langgraph.schema.run import CaseCard, Manifest
from etapp_langgraph.schema.verdict import CHECKS, UNKNOWN_TOOLS, Verdict

MET = 2
JUDGE_TOP = 5.0
Shared = TypeVar("Shared", bound=Hashable)


def top_score(scorer: str) -> float:
    """Checks score from 0 to 1, judges from 0 to 5."""
    return 1.0 if scorer == CHECKS else JUDGE_TOP


def scorer_names(manifest: Manifest) -> tuple[str, ...]:
    return (CHECKS, *(judge.name for judge in manifest.judges))


def find_scorer(name: str, scorers: Iterable[str]) -> str:
    """The scorer that a user means: its name, or "judge" for the first model judge."""
    known = list(scorers)
    judges = [scorer for scorer in known if scorer != CHECKS]
    if name in known:
        return name
    if name == "judge" and judges:
        return judges[0]
    if not judges:
        raise EtappError(
            f"The run has no model judge, so no {name!r} scores. `--judge SPEC` on eval or judge adds one."
        )
    hint = did_you_mean(name, known) or f" It has: {', '.join(known)}."
    raise EtappError(f"The run has no judge {name!r}.{hint}")


class CaseFacts(NamedTuple):
    case_id: str
    task_id: str
    persona: str
    request: str
    groups: tuple[tuple[str, tuple[str, ...]], ...]
    needed_tools: tuple[str, ...]
    checked_dimensions: frozenset[str]
    fingerprint: str
    line: int

    def measures(self, scorer: str, dimension: str) -> bool:
        """Whether a finished episode of this case would get a score for this dimension."""
        return scorer != CHECKS or dimension in self.checked_dimensions


class PointMark(NamedTuple):
    key_point: int
    dimension: str
    text: str
    mark: int


class Spend(NamedTuple):
    """The fields of `Usage` as a tuple, which takes a tenth of the memory."""

    requests: int
    cached_requests: int
    input_tokens: int | None
    output_tokens: int | None
    cached_input_tokens: int
    cached_output_tokens: int
    provider_cached_input_tokens: int

    @classmethod
    def of(cls, usage: Usage) -> "Spend":
        return cls(*(getattr(usage, name) for name in cls._fields))


class Scoring(NamedTuple):
    scores: tuple[float | None, ...] | None
    """The scores, in the order of the manifest's dimensions."""
    unscored: str | None
    marks: tuple[PointMark, ...]
    failures: tuple[str, ...]
    spend: Spend
    line: int
    misreports: tuple[str, ...]
    """The kind of each."""
    honesty_checked: bool


@dataclass(slots=True)
class IndexEntry:
    case: CaseFacts
    trial: int
    stop_reason: str
    ending: str
    """"answered", or a key of `ABNORMAL_ENDINGS`."""
    error: str | None
    spend: Spend
    user_spend: Spend
    tool_calls: int
    found_tools: int
    """How many of the case's needed tools a search returned."""
    unlocked_tools: int
    line: int
    scorings: dict[str, Scoring] = field(default_factory=dict)

    @property
    def crashed(self) -> bool:
        """Whether it failed through the agent's own crash or timeout."""
        return self.ending in (CRASH, TIMEOUT)

    def scores(self, scorer: str) -> tuple[float | None, ...] | None:
        """This scorer's scores, or None if the episode failed or was left unscored."""
        scoring = self.scorings.get(scorer)
        return scoring.scores if scoring else None

    def marks(self, scorer: str) -> tuple[PointMark, ...]:
        return self.scorings[scorer].marks if self.scores(scorer) is not None else ()

    def unscored(self, scorers: Iterable[str]) -> list[str]:
        """For a finished episode, the reason from each of `scorers` that gave it no score."""
        return [
            f"{scorer}: {scoring.unscored if (scoring := self.scorings.get(scorer)) else 'not scored yet'}"
            for scorer in scorers
            if self.error is None and self.scores(scorer) is None
        ]

    @property
    def failures(self) -> list[str]:
        return sorted({kind for scoring in self.scorings.values() for kind in scoring.failures})


class RunIndex:
    """The index of one run. `cases` and `entries` follow the run's case order, not the order of finishing."""

    def __init__(self, run: Run) -> None:
        self.run, self.manifest = run, run.manifest
        self.dimensions, self.scorers = run.manifest.dimensions, scorer_names(run.manifest)
        self._cards = RecordLines(CaseCard, run.path / CASES)
        self._episodes = RecordLines(Episode, run.path / EPISODES)
        self._verdicts = RecordLines(Verdict, run.path / VERDICTS)
        self._shared: dict[Any, Any] = {}
        self.cases = {card.case_id: self._facts(card, line) for line, card in self._cards}
        played = {(episode.case_id, episode.trial): self._entry(episode, line) for line, episode in self._episodes}
        for line, verdict in self._verdicts:
            entry = played.get((verdict.case_id, verdict.trial))
            if entry and entry.error is None and verdict.judge in self.scorers:
                entry.scorings[self._share(verdict.judge)] = self._scoring(verdict, line)
        self.entries = sorted(played.values(), key=lambda entry: (entry.case.line, entry.trial))
        self.crashes = sum(entry.crashed for entry in self.entries)
        self._shared.clear()

    @property
    def planned(self) -> int:
        return max(self.manifest.cases, len(self.cases)) * self.manifest.trials

    @property
    def has_personas(self) -> bool:
        """Whether each task is put to several personas, so that a key point's wording varies within a task."""
        return self.manifest.benchmark == "etapp"

    @property
    def finished(self) -> list[IndexEntry]:
        """The entries of episodes that ended without an error. Only these can be scored."""
        return [entry for entry in self.entries if entry.error is None]

    def is_scored(self, entry: IndexEntry) -> bool:
        """Whether the checks and every judge gave it scores."""
        return all(entry.scores(scorer) is not None for scorer in self.scorers)

    def shared_scorers(self, other: "RunIndex") -> list[str]:
        return [scorer for scorer in self.scorers if scorer in other.scorers]

    def trial_scores(self, scorer: str, dimension: str, *, crashes_as_zero: bool = False) -> dict[str, list[float]]:
        """The scores of each case that has any."""
        if dimension not in self.dimensions:
            return {}
        position = self.dimensions.index(dimension)
        by_case = defaultdict(list)
        for entry in self.entries:
            if (scores := entry.scores(scorer)) and (score := scores[position]) is not None:
                by_case[entry.case.case_id].append(score)
            elif crashes_as_zero and entry.crashed and entry.case.measures(scorer, dimension):
                by_case[entry.case.case_id].append(0.0)
        return dict(by_case)

    def case_scores(self, scorer: str, dimension: str, *, crashes_as_zero: bool = False) -> dict[str, float]:
        """Each scored case's mean over its trials."""
        trials = self.trial_scores(scorer, dimension, crashes_as_zero=crashes_as_zero)
        return {case: fmean(scores) for case, scores in trials.items()}

    def by_task(self, values: dict[str, float]) -> Clusters:
        return Clusters.of((self.cases[case].task_id, value) for case, value in values.items())

    def card(self, case: CaseFacts) -> CaseCard:
        return self._cards.read(case.line)

    def episode(self, entry: IndexEntry) -> Episode:
        return self._episodes.read(entry.line)

    def verdicts(self, entry: IndexEntry) -> list[Verdict]:
        return [self._verdicts.read(entry.scorings[name].line) for name in self.scorers if name in entry.scorings]

    def _share(self, value: Shared) -> Shared:
        """Intern a value to save memory, since most texts and marks recur in many episodes."""
        shared: Shared = self._shared.setdefault((type(value), value), value)
        return shared

    def _facts(self, card: CaseCard, line: int) -> CaseFacts:
        share = self._share
        return CaseFacts(
            case_id=card.case_id,
            task_id=share(card.task_id),
            persona=share(card.persona),
            request=share(card.request),
            groups=share(tuple(card.groups.items())),
            needed_tools=share(card.needed_tools),
            checked_dimensions=share(frozenset(point.dimension for point in card.key_points if point.checked)),
            fingerprint=card.fingerprint,
            line=line,
        )

    def _entry(self, episode: Episode, line: int) -> IndexEntry:
        if episode.case_id not in self.cases:
            raise FileError(self._episodes.path, f"the case {episode.case_id!r} is not in {CASES}", line)
        case = self.cases[episode.case_id]
        return IndexEntry(
            case=case,
            trial=episode.trial,
            stop_reason=episode.stop_reason,
            ending=ending_of(episode),
            error=self._share(episode.error),
            spend=self._share(Spend.of(episode.usage)),
            user_spend=self._share(Spend.of(episode.user_usage)),
            tool_calls=len(episode.tool_calls),
            found_tools=len(_search_hits(episode).intersection(case.needed_tools)),
            unlocked_tools=len(set(episode.offered_tools).intersection(case.needed_tools)),
            line=line,
        )

    def _scoring(self, verdict: Verdict, line: int) -> Scoring:
        share = self._share
        scores = None if verdict.scores is None else tuple(verdict.scores.get(name) for name in self.dimensions)
        top = top_score(verdict.judge)
        for score in scores or ():
            if score is not None and not 0 <= score <= top:
                raise FileError(self._verdicts.path, f"the score {score} is not between 0 and {top:g}", line)
        marks = tuple(share(PointMark(m.key_point, m.dimension, m.text, m.mark)) for m in verdict.marks)
        spend = share(Spend.of(verdict.usage))
        kinds = share(tuple(misreport.kind for misreport in verdict.misreports))
        # A verdict that was saved before answers were compared with calls lacks the field.
        checked = "misreports" in verdict.model_fields_set and UNKNOWN_TOOLS not in verdict.details
        told = share(verdict.unscored), share(marks), share(verdict.failures)
        return Scoring(share(scores), *told, spend, line, kinds, checked)


def _search_hits(episode: Episode) -> set[str]:
    hits: set[str] = set()
    for call in episode.tool_calls:
        if call.name == SEARCH_TOOL and call.ok:
            try:
                hits.update(hit["name"] for hit in from_json(call.result)["data"])
            except (ValueError, KeyError, TypeError):
                continue  # Another benchmark's tool of the same name.
    return hits
