"""Paired score differences between two runs, and whether they are significant."""

from collections.abc import Iterator, Sequence

from etapp_langgraph.results.run_index import RunIndex, top_score
from etapp_langgraph.results.stats.intervals import ALPHA, difference_interval
from etapp_langgraph.results.stats.significance import holm, sign_flip_p, smallest_p
from etapp_langgraph.results.summary.usage import usage_block
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import JsonDict

TIE = 1e-9
BETTER, WORSE, NOISE, TOO_FEW, UNPAIRED = "better", "worse", "within noise", "too few tasks", "nothing to compare"


def paired_differences(before: RunIndex, after: RunIndex) -> dict[str, dict[str, JsonDict]]:
    """`after` minus `before`, by shared scorer and dimension, over the cases that both scored.

    `add_verdicts` completes them.
    """
    return {
        scorer: {dimension: _difference(before, after, scorer, dimension) for dimension in after.dimensions}
        for scorer in after.shared_scorers(before)
    }


def flatten(differences: dict[str, dict[str, JsonDict]]) -> Iterator[JsonDict]:
    return (difference for by_dimension in differences.values() for difference in by_dimension.values())


def add_verdicts(family: Sequence[JsonDict], even: float = 0.0) -> None:
    """Mark which differences are significant, with Holm's correction. `even` is the value that means no difference."""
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


def _difference(before: RunIndex, after: RunIndex, scorer: str, dimension: str) -> JsonDict:
    old, new = before.case_scores(scorer, dimension), after.case_scores(scorer, dimension)
    changes = {case: new[case] - old[case] for case in new if case in old}
    clusters, top = after.by_task(changes), top_score(scorer)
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
