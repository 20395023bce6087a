"""Compares two or more runs on the cases that they share."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from etapp_langgraph.errors import EtappError
from etapp_langgraph.results.comparable import (
    CaseOverlap,
    case_overlap,
    checks_mismatch,
    differing_settings,
    judge_mismatches,
    suite_mismatch,
)
from etapp_langgraph.results.comparison import changes
from etapp_langgraph.results.comparison.conclusion import conclusion
from etapp_langgraph.results.comparison.wording import AGENT_SETTINGS
from etapp_langgraph.results.run_index import RunIndex
from etapp_langgraph.results.summary import summarize_index
from etapp_langgraph.results.summary.differences import (
    BETTER,
    CRASHES_DECIDE,
    NOISE,
    OTHER_CHECKS,
    WORSE,
    add_verdicts,
    flatten,
    paired_differences,
    withhold_verdict,
)
from etapp_langgraph.results.summary.wording import caveats, run_title
from etapp_langgraph.results.tables import counted
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import FORMAT_VERSION
from etapp_langgraph.schema.verdict import CHECKS
from etapp_langgraph.suites.splits import GROUPING, SPLITS

_RUN_FACTS = ("planned", "episodes", "scored", "unscored", "errors", "crashes", "endings")
_RUN_SCORES = ("checks", "judges", "pass_k", "usage")
_SPECTRUM_SPLITS = "context"


@dataclass
class Pair:
    before: str
    after: str
    """`before` and `after` are keys of `Comparison.run_indexes`."""
    overlap: CaseOverlap
    differences: dict[str, dict[str, JsonDict]]
    splits: dict[str, dict[str, dict[str, JsonDict]]]
    """The differences within each split that the shared cases belong to."""
    win_rates: JsonDict | None = None
    rulings: list[JsonDict] = field(default_factory=list)
    """The pairwise judge's decision on each pair of episodes."""


class Comparison:
    def __init__(self, runs: Sequence[Run], *, all_pairs: bool = False) -> None:
        if len(runs) < 2:
            raise EtappError("A comparison needs at least two runs.")
        first = runs[0].manifest
        for run in runs:
            if run.manifest.benchmark != first.benchmark:
                raise EtappError(
                    f"{runs[0].path} is a run of {first.benchmark} and {run.path} of {run.manifest.benchmark}: "
                    "they have no score in common."
                )
        self.run_indexes = dict(zip(run_labels([run.path for run in runs]), map(RunIndex, runs), strict=True))
        names = list(combinations(self.run_indexes, 2))[: None if all_pairs else len(runs) - 1]
        self.pairs = [self._pair(before, after) for before, after in names]
        add_verdicts([difference for pair in self.pairs for difference in flatten(pair.differences)])
        add_verdicts([found for pair in self.pairs for split in pair.splits.values() for found in flatten(split)])
        for pair in self.pairs:
            if checks_mismatch(*(side.manifest for side in self.sides(pair))):
                for differences in (pair.differences, *pair.splits.values()):
                    for difference in differences[CHECKS].values():
                        withhold_verdict(difference, OTHER_CHECKS)

    def sides(self, pair: Pair) -> tuple[RunIndex, RunIndex]:
        return self.run_indexes[pair.before], self.run_indexes[pair.after]

    def as_json(self) -> JsonDict:
        return {
            "format_version": FORMAT_VERSION,
            "runs": [_run_json(label, run_index) for label, run_index in self.run_indexes.items()],
            "pairs": [self._pair_json(pair) for pair in self.pairs],
        }

    def _pair(self, first: str, second: str) -> Pair:
        before, after = self.run_indexes[first], self.run_indexes[second]
        overlap = case_overlap(before.manifest, after.manifest, before.cases, after.cases)
        splits = _split_cases(before, after, overlap.shared)
        by_split = {name: paired_differences(before, after, cases) for name, cases in splits.items()}
        return Pair(first, second, overlap, paired_differences(before, after, overlap.shared), by_split)

    def _pair_json(self, pair: Pair) -> JsonDict:
        before, after = self.sides(pair)
        manifests, shared = (before.manifest, after.manifest), pair.overlap.shared
        settings = differing_settings(*manifests)
        warnings = [suite_mismatch(*manifests, pair.overlap), pair.overlap.describe(pair.before, pair.after)]
        warnings += [checks_mismatch(*manifests), *judge_mismatches(*manifests)]
        if conditions := [change for change in settings if change.name not in AGENT_SETTINGS]:
            warnings.append(
                f"The settings differ, from {pair.before} to {pair.after}: {'; '.join(map(str, conditions))}."
            )
        warnings += [_left_out(pair.before, before), _left_out(pair.after, after)]
        crashes = {
            side: sum(entry.crashed and entry.case.case_id in shared for entry in run_index.entries)
            for side, run_index in (("before", before), ("after", after))
        }
        if pair.win_rates:
            _allow_for_crashes(pair.win_rates, crashes)
        cases = changes.case_changes(before, after, shared)
        return {
            "before": pair.before,
            "after": pair.after,
            "beyond_noise": any(difference["beyond_noise"] for difference in flatten(pair.differences)),
            "conclusion": conclusion(
                pair.before, pair.after, pair.differences, pair.win_rates, crashes, cases["paired"]
            ),
            "warnings": list(filter(None, warnings)),
            "settings": [change._asdict() for change in settings],
            "left_out": pair.overlap.left_out,
            "crashes": crashes,
            "splits": pair.splits,
            "differences": pair.differences,
            "tokens": changes.token_change(before, after, shared),
            "cases": cases,
            "key_points": changes.point_changes(before, after, shared),
            "win_rates": pair.win_rates,
            "rulings": pair.rulings,
        }


def run_labels(paths: Sequence[Path]) -> list[str]:
    """The shortest endings of the paths that tell them apart."""
    parts = [path.resolve().parts for path in paths]
    depth = next(n for n in range(1, max(map(len, parts)) + 1) if len({p[-n:] for p in parts}) == len(set(parts)))
    seen: Counter[str] = Counter()
    labels = []
    for name in (Path(*p[-depth:]).as_posix() for p in parts):
        seen[name] += 1
        labels.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return labels


def _split_cases(before: RunIndex, after: RunIndex, shared: Set[str]) -> dict[str, list[str]]:
    """The shared cases by split. A case that the two runs put in different splits is in none."""
    grouping = GROUPING if after.has_personas else _SPECTRUM_SPLITS
    members: dict[str, list[str]] = {name: [] for name in SPLITS}
    for case in filter(shared.__contains__, after.cases):
        names = {name for side in (before, after) for name in dict(side.cases[case].groups).get(grouping, ())}
        if len(names) == 1:
            members.setdefault(names.pop(), []).append(case)
    return {name: cases for name, cases in members.items() if cases}


def _allow_for_crashes(win_rates: JsonDict, crashes: dict[str, int]) -> None:
    """The judge saw only the pairs that both runs finished, so a run that crashed elsewhere gets no win or tie."""
    relevant = {
        BETTER: crashes["after"],
        WORSE: crashes["before"],
        NOISE: crashes["after"] + crashes["before"],
    }
    for rate in win_rates["criteria"].values():
        if relevant.get(rate["verdict"]):
            withhold_verdict(rate, CRASHES_DECIDE)


def _run_json(label: str, run_index: RunIndex) -> JsonDict:
    summary, manifest = summarize_index(run_index), run_index.manifest
    described = {"label": label, "title": run_title(manifest), "settings": manifest.settings}
    return described | {"notes": caveats(manifest)} | {name: summary[name] for name in (*_RUN_FACTS, *_RUN_SCORES)}


def _left_out(label: str, run_index: RunIndex) -> str | None:
    finished = run_index.finished
    gaps = {
        "crashed or timed out": run_index.crashes,
        "failed": len(run_index.entries) - len(finished) - run_index.crashes,
        "unscored": sum(not run_index.is_scored(entry) for entry in finished),
        "not played": run_index.planned - len(run_index.entries),
    }
    if not any(gaps.values()):
        return None
    listed = ", ".join(f"{count:,} {kind}" for kind, count in gaps.items() if count)
    return f"Left out of {label}'s {counted(run_index.planned, 'episode')}: {listed}. Only what both scored is paired."
