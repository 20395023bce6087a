"""The agreement between two sets of scores for one run."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from etapp_langgraph.errors import EtappError
from etapp_langgraph.results.run_index import JUDGE_TOP, RunIndex, find_scorer, top_score
from etapp_langgraph.results.stats.agreement import limits_of_agreement, share_within, spearman, weighted_kappa
from etapp_langgraph.results.stats.intervals import Clusters, interval
from etapp_langgraph.results.tables import counted
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import FORMAT_VERSION
from etapp_langgraph.schema.verdict import CHECKS
from etapp_langgraph.validation.agreement.sheet import Key, read_ratings

POOLED = "pooled"


def measure_agreement(
    run_index: RunIndex, *, judge: str = "judge", sheets: Sequence[Path] = (), against: str | None = None
) -> JsonDict:
    """Compare `judge` with the scores in `sheets`, or with the scorer `against`: by default the run's other judge."""
    first = find_scorer(judge, run_index.scorers)
    notes = []
    if sheets and against:
        raise EtappError("Give either --scores or --against: they name two different things to agree with.")
    if sheets:
        ratings = read_ratings(run_index, sheets)
        second, theirs = ", ".join(path.name for path in sheets), ratings.scores
        if ratings.raters > 1:
            notes.append(
                f"The sheets hold {ratings.raters} raters. Where several scored an episode, their mean is used."
            )
        if ratings.blank_rows:
            notes.append(f"Skipped: {counted(ratings.blank_rows, 'row')} with no score.")
        if ratings.unread_columns:
            notes.append(
                f"Columns not read: {', '.join(ratings.unread_columns)}. Scores go under a dimension's name alone, "
                "and a further person's in a file or rows of their own."
            )
    else:
        second = find_scorer(against or _other_judge(run_index, first), run_index.scorers)
        if second == first:
            raise EtappError(f"{first} would be compared with itself. Name another judge with --against.")
        theirs = _scores(run_index, second)
    ours = _scores(run_index, first)
    shared = sorted(ours.keys() & theirs.keys())
    if not shared:
        raise EtappError(f"No episode has a score from both {first} and {second}.")
    if alone := len(theirs) - len(shared):
        notes.append(f"Left out: {counted(alone, 'score')} from {second} where {first} has none.")
    if not sheets and (alone := len(ours) - len(shared)):
        notes.append(f"Left out: {counted(alone, 'score')} from {first} where {second} has none.")
    if CHECKS in (first, second):
        notes.append("Check scores are multiplied by 5, to share the judges' scale.")
    groups = {name: [key for key in shared if key[2] == name] for name in run_index.dimensions} | {POOLED: shared}
    return {
        "format_version": FORMAT_VERSION,
        "judge": first,
        "against": second,
        "notes": notes,
        "dimensions": {name: _measures(run_index, keys, ours, theirs) for name, keys in groups.items()},
    }


def _other_judge(run_index: RunIndex, first: str) -> str:
    for scorer in run_index.scorers:
        if scorer not in (CHECKS, first):
            return scorer
    raise EtappError(
        f"There is nothing to compare {first} with. Write a sheet for people with --sheet FILE and give it back "
        "with --scores FILE, or add a second judge with `etapp judge`."
    )


def _scores(run_index: RunIndex, scorer: str) -> dict[Key, float]:
    return {
        (entry.case.case_id, entry.trial, dimension): score * JUDGE_TOP / top_score(scorer)
        for entry in run_index.entries
        for dimension, score in zip(run_index.dimensions, entry.scores(scorer) or (), strict=False)
        if score is not None
    }


def _measures(run_index: RunIndex, keys: list[Key], ours: dict[Key, float], theirs: dict[Key, float]) -> JsonDict:
    first, second = np.array([ours[key] for key in keys]), np.array([theirs[key] for key in keys])
    differences = Clusters.of((run_index.cases[key[0]].task_id, ours[key] - theirs[key]) for key in keys)
    points = Counter((round((ours[k] + theirs[k]) / 2, 2), round(ours[k] - theirs[k], 2)) for k in keys)
    return {
        "n": len(keys),
        "mean_difference": differences.mean,
        "ci": interval(differences, -JUDGE_TOP, JUDGE_TOP),
        "limits": limits_of_agreement(first, second),
        "within_one": share_within(first, second, 1),
        "weighted_kappa": weighted_kappa(first, second),
        "spearman": spearman(first, second),
        "points": [[mean, difference, count] for (mean, difference), count in sorted(points.items())],
    }
