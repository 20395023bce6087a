"""Compares two or more runs on the cases that they share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from etapp_langgraph.errors import EtappError
from etapp_langgraph.results.comparable import mismatches
from etapp_langgraph.results.comparison import changes
from etapp_langgraph.results.comparison.wording import conclusion
from etapp_langgraph.results.run_index import RunIndex
from etapp_langgraph.results.summary import summarize_index
from etapp_langgraph.results.summary.differences import add_verdicts, flatten, paired_differences
from etapp_langgraph.results.summary.wording import caveats, run_title
from etapp_langgraph.results.tables import counted
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import FORMAT_VERSION

_RUN_FACTS = ("planned", "episodes", "scored", "unscored", "errors", "checks", "judges", "pass_k", "usage")


@dataclass
class Pair:
    before: str
    after: str
    """`before` and `after` are keys of `Comparison.run_indexes`."""
    differences: dict[str, dict[str, JsonDict]]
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
        self.pairs = [Pair(a, b, paired_differences(self.run_indexes[a], self.run_indexes[b])) for a, b in names]
        add_verdicts([difference for pair in self.pairs for difference in flatten(pair.differences)])

    def sides(self, pair: Pair) -> tuple[RunIndex, RunIndex]:
        return self.run_indexes[pair.before], self.run_indexes[pair.after]

    def as_json(self) -> JsonDict:
        return {
            "format_version": FORMAT_VERSION,
            "runs": [_run_json(label, run_index) for label, run_index in self.run_indexes.items()],
            "pairs": [self._pair_json(pair) for pair in self.pairs],
        }

    def _pair_json(self, pair: Pair) -> JsonDict:
        before, after = self.sides(pair)
        warnings = mismatches(before.manifest, after.manifest, before.cases, after.cases)
        warnings += filter(None, [_left_out(pair.before, before), _left_out(pair.after, after)])
        return {
            "before": pair.before,
            "after": pair.after,
            "beyond_noise": any(difference["beyond_noise"] for difference in flatten(pair.differences)),
            "conclusion": conclusion(pair.before, pair.after, pair.differences, pair.win_rates),
            "warnings": warnings,
            "differences": pair.differences,
            "tokens": changes.token_change(before, after),
            "cases": changes.case_changes(before, after),
            "key_points": changes.point_changes(before, after),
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


def _run_json(label: str, run_index: RunIndex) -> JsonDict:
    summary, manifest = summarize_index(run_index), run_index.manifest
    described = {"label": label, "title": run_title(manifest), "settings": manifest.settings}
    return described | {"notes": caveats(manifest)} | {name: summary[name] for name in _RUN_FACTS}


def _left_out(label: str, run_index: RunIndex) -> str | None:
    finished = run_index.finished
    gaps = {
        "failed": len(run_index.entries) - len(finished),
        "unscored": sum(not run_index.is_scored(entry) for entry in finished),
        "not played": run_index.planned - len(run_index.entries),
    }
    if not any(gaps.values()):
        return None
    listed = ", ".join(f"{count:,} {kind}" for kind, count in gaps.items() if count)
    return f"Left out of {label}'s {counted(run_index.planned, 'episode')}: {listed}. Only what both scored is paired."
