"""Paired score differences between two runs, and whether they are significant."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from statistics import fmean

from etapp_langgraph.results.run_index import RunIndex, top_score
from etapp_langgraph.results.stats.intervals import ALPHA, difference_interval
from etapp_langgraph.results.stats.significance import holm, sign_flip_p, smallest_p
from etapp_langgraph.results.summary.scores import CRASHES_AS_ZERO
from etapp_langgraph.results.summary.usage import usage_block
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import JsonDict

TIE = 1e-9
BETTER, WORSE, NOISE, TOO_FEW, UNPAIRED = "better", "worse", "within noise", "too few tasks", "nothing to compare"
CRASHES_DECIDE, OTHER_CHECKS = "depends on crashes", "checks differ"
_OTHER_COUNTS = "_other_counts"


def paired_differences(
    before: RunIndex, after: RunIndex, cases: Collection[str] | None = None
) -> dict[str, dict[str, JsonDict]]:
    """`after` minus `before`, by shared scorer and dimension, over those of `cases` that both scored.

    `add_verdicts` completes them.
    """
    kept = set(after.cases if cases is None else cases)
    return {
        scorer: {dimension: _difference(before, after, scorer, dimension, kept) for dimension in after.dimensions}
        for scorer in after.shared_scorers(before)
    }


def flatten(differences: dict[str, dict[str, JsonDict]]) -> Iterator[JsonDict]:
    return (difference for by_dimension in differences.values() for difference in by_dimension.values())


def add_verdicts(family: Sequence[JsonDict], even: float = 0.0) -> None:
    """Mark which differences are significant, with Holm's correction. `even` is the value that means no difference.

    A verdict stands only if it is the same when either run's crashes, or both runs', are counted as zero.
    """
    counts = [difference.pop(_OTHER_COUNTS, None) for difference in family]
    _judge(family, even)
    for way in range(max((len(others) for others in counts if others), default=0)):
        _judge([others[way] if others else dict(one) for one, others in zip(family, counts, strict=True)], even)
    for difference, others in zip(family, counts, strict=True):
        verdicts = {other["verdict"] for other in others or () if other["cases"]} | {difference["verdict"]}
        unequal_crashes = NOISE in verdicts and difference.get("crashes_p", 1.0) < ALPHA
        if unequal_crashes or (len(verdicts) > 1 and verdicts & {BETTER, WORSE}):
            withhold_verdict(difference, CRASHES_DECIDE)


def withhold_verdict(difference: JsonDict, reason: str) -> None:
    difference.update(beyond_noise=False, verdict=reason)


def _judge(family: Sequence[JsonDict], even: float) -> None:
    tested = [difference for difference in family if difference["cases"]]
    for difference in family:
        difference.update(p_adjusted=None, beyond_noise=False, verdict=UNPAIRED)
    for difference, p in zip(tested, holm([difference["p"] for difference in tested]), strict=True):
        ci = difference["ci"]
        real = p < ALPHA and ci is not None and not ci[0] <= even <= ci[1]
        if real:
            verdict = BETTER if difference["mean"] > even else WORSE
        else:
            verdict = TOO_FEW if smallest_p(difference["tasks"]) * len(tested) >= ALPHA else NOISE
        difference.update(p_adjusted=p, beyond_noise=real, verdict=verdict)


def lift(run: Run, control_run: Run) -> JsonDict:
    """How much better `run` scored than `control_run`, which played the same cases with the wrong memory or none."""
    control = RunIndex(control_run)
    differences = paired_differences(control, RunIndex(run))
    add_verdicts(list(flatten(differences)))
    checks, *judges = differences
    return {
        "checks": differences[checks],
        "judge": differences[judges[0]] if judges else None,
        "judges": {name: differences[name] for name in judges},
        "control_episodes": len(control.entries),
        "control_errors": sum(entry.error is not None for entry in control.entries),
        "control_usage": usage_block(control),
    }


def _difference(before: RunIndex, after: RunIndex, scorer: str, dimension: str, cases: set[str]) -> JsonDict:
    def scores(side: RunIndex, crashes_as_zero: bool) -> dict[str, float]:
        found = side.case_scores(scorer, dimension, crashes_as_zero=crashes_as_zero)
        return {case: score for case, score in found.items() if case in cases}

    def paired(old_zeroed: bool, new_zeroed: bool) -> JsonDict:
        return _paired(after, scores(before, old_zeroed), scores(after, new_zeroed), top_score(scorer))

    difference = paired(False, False)
    old, new = (_crash_rates(side, cases) for side in (before, after))
    if not any(old.values()) and not any(new.values()):
        return difference | {CRASHES_AS_ZERO: None}
    both = paired(True, True)
    rates = after.by_task({case: new[case] - old[case] for case in new if case in old})
    others = [both, paired(True, False), paired(False, True)]
    return difference | {CRASHES_AS_ZERO: both, "crashes_p": sign_flip_p(rates), _OTHER_COUNTS: others}


def _crash_rates(run_index: RunIndex, cases: set[str]) -> dict[str, float]:
    trials = defaultdict(list)
    for entry in run_index.entries:
        if entry.case.case_id in cases:
            trials[entry.case.case_id].append(entry.crashed)
    return {case: fmean(crashed) for case, crashed in trials.items()}


def _paired(after: RunIndex, old: dict[str, float], new: dict[str, float], top: float) -> JsonDict:
    changes = {case: new[case] - old[case] for case in new if case in old}
    clusters = after.by_task(changes)
    return {
        "mean": clusters.mean,
        "ci": difference_interval(clusters, -top, top),
        "before": after.by_task({case: old[case] for case in changes}).mean,
        "after": after.by_task({case: new[case] for case in changes}).mean,
        "cases": len(changes),
        "tasks": len(clusters),
        "left_out": len(old.keys() ^ new.keys()),
        "better": sum(change > TIE for change in changes.values()),
        "worse": sum(change < -TIE for change in changes.values()),
        "p": sign_flip_p(clusters) if changes else None,
    }
