"""Pass or fail tests of a run's scores, for CI. Failed, unscored and missing episodes always count against it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from etapp_langgraph.errors import EtappError, did_you_mean
from etapp_langgraph.results.comparable import mismatches
from etapp_langgraph.results.run_index import RunIndex, find_scorer, top_score
from etapp_langgraph.results.stats.significance import noise_allowance
from etapp_langgraph.runs.run import Run, load_run
from etapp_langgraph.schema.base import DIMENSIONS
from etapp_langgraph.schema.run import Manifest
from etapp_langgraph.schema.verdict import CHECKS

_ROUNDING = 1e-9
_FEW_CASES = 40
# On few cases noise could explain almost any fall, and a gate must not pass for lack of evidence.
_MOST_DROP_ON_FEW_CASES = 0.25


@dataclass(frozen=True)
class Gate:
    scorer: str
    dimension: str
    threshold: float


@dataclass(frozen=True)
class GateResult:
    name: str
    passed: bool
    message: str


def parse_gates(
    fail_under: Sequence[str], *, dimensions: Sequence[str] = DIMENSIONS, judges: Sequence[str] | None = None
) -> tuple[Gate, ...]:
    """Read gates such as "personalization=0.6" (checks, 0-1) and "judge.proactivity=3" (0-5).

    `judges` names the run's model judges; with None, any name is accepted for now.
    """
    return tuple(_parse(text, dimensions, judges) for text in fail_under)


def require_comparable(
    baseline: str | Path | Run, manifest: Manifest, case_ids: Collection[str], folder: Path | None
) -> RunIndex:
    """Open a regression gate's baseline, or refuse it. This needs no episode, so it can come before a run."""
    saved = RunIndex(load_run(baseline))
    if folder is not None and folder.exists() and saved.run.path.samefile(folder):
        raise EtappError(f"The baseline {saved.run.path} is this run itself, so the gate could never fail.")
    if saved.manifest.benchmark != manifest.benchmark:
        problems = [f"The benchmarks differ: {saved.manifest.benchmark} against {manifest.benchmark}."]
    else:
        problems = mismatches(saved.manifest, manifest, saved.cases, case_ids)
    if not problems and saved.dimensions != manifest.dimensions:
        problems.append("The dimensions differ.")
    if not any(entry.scores(CHECKS) is not None for entry in saved.entries):
        problems.append("The baseline has no scored episode.")
    if problems:
        raise EtappError(f"The baseline {saved.run.path} cannot be compared with this run. {' '.join(problems)}")
    return saved


def check_max_drop(max_drop: float | None, baseline: str | Path | Run | None) -> None:
    if max_drop is not None and (baseline is None or not 0 <= max_drop <= 1):
        raise EtappError("--max-drop needs --baseline, and takes a share of the scale from 0 to 1, such as 0.02.")


def check_gates(
    run: Run, *, fail_under: Sequence[str] = (), baseline: str | Path | Run | None = None, max_drop: float | None = None
) -> list[GateResult]:
    """Test a run against thresholds, and against a saved run.

    `max_drop` is how far a mean may fall below the baseline's, as a share of its scale. By default it may fall
    only as far as noise explains.
    """
    check_max_drop(max_drop, baseline)
    if not fail_under and baseline is None:
        return []
    judges = [judge.name for judge in run.manifest.judges]
    gates = parse_gates(fail_under, dimensions=run.manifest.dimensions, judges=judges)
    run_index = RunIndex(run)
    results = [_threshold(run_index, gate) for gate in gates]
    if baseline is not None:
        saved = require_comparable(baseline, run.manifest, run_index.cases, run.path)
        measured = [(s, d) for s in saved.scorers for d in saved.dimensions if _can_measure(saved, run_index, s, d)]
        results += [_regression(saved, run_index, scorer, dimension, max_drop) for scorer, dimension in measured]
        if not measured:
            results.append(GateResult("regression", False, "neither run has a score"))
    return results


def _parse(text: str, dimensions: Sequence[str], judges: Sequence[str] | None) -> Gate:
    name, _, number = text.rpartition("=")
    scorer, _, dimension = name.strip().rpartition(".")
    scorer, dimension = scorer or CHECKS, dimension.casefold()
    try:
        threshold = float(number)
    except ValueError:
        threshold = math.nan
    if not dimension or math.isnan(threshold):
        raise EtappError(
            f"Cannot read the gate {text!r}. Write {dimensions[-1]}=0.6 for checks (0-1) "
            f"or judge.{dimensions[-1]}=3 for the judge (0-5)."
        )
    if dimension not in dimensions:
        hint = did_you_mean(dimension, dimensions) or f" The dimensions are {', '.join(dimensions)}."
        raise EtappError(f"The gate {text!r} names no dimension.{hint}")
    if judges is not None:
        scorer = find_scorer(scorer, (CHECKS, *judges))
    if not 0 <= threshold <= top_score(scorer):
        hint = f" For the judge's 0-5 score, write judge.{dimension}={number.strip()}." if 1 < threshold <= 5 else ""
        raise EtappError(
            f"The gate {text!r} is off the scale: {scorer} scores run from 0 to {top_score(scorer):g}.{hint}"
        )
    return Gate(scorer, dimension, threshold)


def _threshold(run_index: RunIndex, gate: Gate) -> GateResult:
    name = f"{gate.scorer}.{gate.dimension}"
    scores, gaps = _with_gaps_as(0.0, run_index, gate.scorer, gate.dimension)
    mean = run_index.by_task(scores).mean
    if mean is None or not run_index.trial_scores(gate.scorer, gate.dimension):
        return GateResult(name, False, f"no score to hold against {gate.threshold:g}")
    passed = mean >= gate.threshold - _ROUNDING
    relation = "meets" if passed else "is under"
    return GateResult(name, passed, f"{_shown(mean, gate.threshold)} {relation} {gate.threshold:g}{_gaps(gaps, 0)}")


def _regression(
    saved: RunIndex, run_index: RunIndex, scorer: str, dimension: str, max_drop: float | None
) -> GateResult:
    name, top = f"{scorer}.{dimension}", top_score(scorer)
    old, old_gaps = _with_gaps_as(top, saved, scorer, dimension)
    new, new_gaps = _with_gaps_as(0.0, run_index, scorer, dimension)
    changes = [new[case] - score for case, score in old.items() if case in new]
    if not changes or not run_index.trial_scores(scorer, dimension):
        return GateResult(name, False, "no score to hold against the baseline")
    allowed = noise_allowance(changes) if max_drop is None else max_drop * top
    reason = "noise explains" if max_drop is None else "--max-drop allows"
    if max_drop is None and len(changes) < _FEW_CASES and allowed > _MOST_DROP_ON_FEW_CASES * top:
        allowed, reason = _MOST_DROP_ON_FEW_CASES * top, "the gate allows at most"
    message = f"{fmean(changes):+.3f} against the baseline; {reason} a drop of {allowed:.3f}"
    message += _gaps(new_gaps, 0) + _gaps(old_gaps, top, " of the baseline")
    if max_drop is None and allowed and len(changes) < _FEW_CASES:
        message += f". On only {len(changes)} cases, noise can hide a large drop: set --max-drop"
    return GateResult(name, fmean(changes) >= -allowed - _ROUNDING, message)


def _can_measure(saved: RunIndex, run_index: RunIndex, scorer: str, dimension: str) -> bool:
    """Whether there is a score to compare.

    False only if episodes were scored and none has this dimension, as when no key point in it has a check.
    """
    scores = [s for side in (saved, run_index) for entry in side.entries if (s := entry.scores(scorer)) is not None]
    return not scores or any(s[saved.dimensions.index(dimension)] is not None for s in scores)


def _with_gaps_as(filler: float, run_index: RunIndex, scorer: str, dimension: str) -> tuple[dict[str, float], int]:
    """Each case's mean with `filler` for every planned episode that has no verdict, and how many those are."""
    position = run_index.dimensions.index(dimension)
    saved = {(entry.case.case_id, entry.trial): entry.scores(scorer) for entry in run_index.entries}
    means, gaps = {}, 0
    for case in run_index.cases:
        trials = [saved.get((case, trial)) for trial in range(run_index.manifest.trials)]
        gaps += trials.count(None)
        if values := [v for scores in trials if (v := filler if scores is None else scores[position]) is not None]:
            means[case] = fmean(values)
    return means, gaps


def _gaps(count: int, filler: float, whose: str = "") -> str:
    return f" (failed, unscored or unplayed episodes{whose} count as {filler:g}: {count})" if count else ""


def _shown(mean: float, threshold: float) -> str:
    """Format a mean with enough digits that a near miss does not look equal to the threshold."""
    digits = next((d for d in range(3, 10) if round(mean, d) != threshold), 3)
    return f"{mean:.{digits}f}"
