"""The cases, key points and token counts that changed between two runs."""

from collections import defaultdict
from collections.abc import Iterable, Set
from statistics import fmean

from etapp_langgraph.results.run_index import MET, IndexEntry, PointMark, RunIndex, top_score
from etapp_langgraph.results.stats.intervals import difference_interval
from etapp_langgraph.results.summary.differences import TIE
from etapp_langgraph.results.summary.points import marked_points
from etapp_langgraph.schema.base import JsonDict

LISTED_POINTS = 10


def case_changes(before: RunIndex, after: RunIndex, shared: Set[str]) -> JsonDict:
    """Every case whose score changed, largest change first.

    A change is a fraction of the scale, averaged over scorers and dimensions.
    """
    moves = defaultdict(list)
    for scorer in after.shared_scorers(before):
        for dimension in after.dimensions:
            old = before.case_scores(scorer, dimension)
            for case, score in after.case_scores(scorer, dimension).items():
                if case in old and case in shared:
                    moves[case].append((score - old[case]) / top_score(scorer))
    cases = [{"case_id": case, "change": fmean(moves[case])} for case in after.cases if case in moves]
    return _split(cases) | {"paired": len(cases)}


def point_changes(before: RunIndex, after: RunIndex, shared: Set[str]) -> JsonDict:
    """The key points that changed most.

    A change is the number of cases that newly meet the point, minus those that no longer do.
    """
    moved = []
    for scorer in after.shared_scorers(before):
        old = _shares_met((entry, mark) for entry in before.entries for mark in entry.marks(scorer))
        for point in marked_points(after, scorer):
            new = _shares_met(zip(point.entries, point.marks, strict=True))
            if not (paired := [place for place in new if place in old and place[0] in shared]):
                continue
            change = sum(new[place] - old[place] for place in paired)
            moved.append(
                {
                    "scorer": scorer,
                    "dimension": point.dimension,
                    "text": point.text,
                    "change": change,
                    "before": fmean(old[place] for place in paired),
                    "after": fmean(new[place] for place in paired),
                    "of": len(paired),
                    "cases": {place[0]: place[1] for place in paired if (new[place] - old[place]) * change > TIE},
                }
            )
    return {direction: points[:LISTED_POINTS] for direction, points in _split(moved).items()}


def token_change(before: RunIndex, after: RunIndex, shared: Set[str]) -> JsonDict | None:
    """The change in the agent's tokens per episode, over the cases that both runs counted.

    None if neither run used any tokens.
    """
    old, new = _case_tokens(before), _case_tokens(after)
    changes = {case: new[case] - old[case] for case in new if case in old and case in shared}
    if not any(old[case] or new[case] for case in changes):
        return None
    clusters = after.by_task(changes)
    return {
        "mean": clusters.mean,
        "ci": difference_interval(clusters, -max(old.values()), max(new.values())),
        "before": fmean(old[case] for case in changes),
        "after": fmean(new[case] for case in changes),
        "cases": len(changes),
    }


def _shares_met(marks: Iterable[tuple[IndexEntry, PointMark]]) -> dict[tuple[str, int, str], float]:
    """How far each key point of each case was met, averaged over trials.

    The key includes the point's text, so that an edited suite never pairs two different key points.
    """
    trials = defaultdict(list)
    for entry, mark in marks:
        trials[entry.case.case_id, mark.key_point, mark.text].append(mark.mark / MET)
    return {place: fmean(shares) for place, shares in trials.items()}


def _case_tokens(run_index: RunIndex) -> dict[str, float]:
    trials = defaultdict(list)
    for entry in run_index.finished:
        read, written = entry.spend.input_tokens, entry.spend.output_tokens
        if read is not None and written is not None:
            trials[entry.case.case_id].append(read + written)
    return {case: fmean(tokens) for case, tokens in trials.items()}


def _split(items: list[JsonDict]) -> dict[str, list[JsonDict]]:
    items = sorted(items, key=lambda item: -round(abs(item["change"]), 9))
    return {"better": [i for i in items if i["change"] > TIE], "worse": [i for i in items if i["change"] < -TIE]}
