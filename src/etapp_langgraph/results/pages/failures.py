"""The kinds of failure that a page shows. Every episode that missed a key point or failed has at least one."""

from collections import Counter, defaultdict
from typing import NamedTuple

from etapp_langgraph.results.run_index import MET, IndexEntry, RunIndex
from etapp_langgraph.schema.verdict import CHECKS

ERROR, JUDGE_ONLY, UNRECORDED = "ended in an error", "missed only by a judge", "kind not recorded"


class FailureCounts(NamedTuple):
    kinds: dict[str, Counter[str]]
    """For each kind, commonest first, its episodes by ToolSpectrum's split. Other runs count them under ""."""
    splits: list[str]
    episodes: int
    """The episodes that have any kind."""
    has_unrecorded: bool


def failure_kinds(entry: IndexEntry) -> list[str]:
    if entry.error is not None:
        return [ERROR]
    kinds = entry.failures
    if not kinds and (missed := _scorers_with_a_miss(entry)):
        return [UNRECORDED if CHECKS in missed else JUDGE_ONLY]
    return kinds


def count_failures(run_index: RunIndex) -> FailureCounts:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    episodes = 0
    for entry in run_index.entries:
        kinds = failure_kinds(entry)
        episodes += bool(kinds)
        for kind in kinds:
            counts[kind]["" if run_index.has_personas else entry.case.persona] += 1
    splits = list(dict.fromkeys(case.persona for case in run_index.cases.values() if not run_index.has_personas))
    return FailureCounts(
        dict(sorted(counts.items(), key=lambda item: (-item[1].total(), item[0]))),
        splits if len(splits) > 1 else [],
        episodes,
        UNRECORDED in counts,
    )


def _scorers_with_a_miss(entry: IndexEntry) -> list[str]:
    return [scorer for scorer in entry.scorings if any(mark.mark < MET for mark in entry.marks(scorer))]
