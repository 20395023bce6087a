"""Compares a judge's verdicts with the known truth. Unscored transcripts are counted but affect no figure."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from etapp_langgraph.results.run_index import JUDGE_TOP, MET
from etapp_langgraph.results.stats.intervals import Clusters, difference_interval, interval
from etapp_langgraph.results.stats.significance import sign_flip_p
from etapp_langgraph.results.summary.differences import BETTER, TIE, WORSE, add_verdicts
from etapp_langgraph.schema.base import DIMENSIONS, JsonDict
from etapp_langgraph.schema.verdict import Verdict
from etapp_langgraph.validation.calibration.samples import REPEAT, CalibrationSample
from etapp_langgraph.validation.calibration.tricks import TRICKS

ALL = "all"
RISES, FALLS = "rises", "falls"
_PARTLY_MET = 1


class _Graded(NamedTuple):
    task: str
    dimension: str
    kind: str
    met: bool
    mark: int | None

    @property
    def said_met(self) -> bool:
        return self.mark == MET


class _ScorePair(NamedTuple):
    """The judge's scores for a transcript before and after an edit."""

    task: str
    before: float | None
    after: float | None


def measure_judge(samples: Sequence[CalibrationSample], verdicts: Iterable[Verdict]) -> JsonDict:
    given = {verdict.case_id: verdict for verdict in verdicts}
    scored = {name: verdict for name, verdict in given.items() if verdict.scores is not None}
    graded = list(_graded(samples, scored))
    marked = any(verdict.marks for verdict in scored.values())
    of_kind = {kind: [one for one in samples if one.kind == kind] for kind in (*TRICKS, REPEAT)}
    flaws = {name: _change(_score_pairs(_broken_in(samples, name), scored, name)) for name in DIMENSIONS}
    tricks = {
        trick: {name: _change(_score_pairs(of_kind[trick], scored, name)) for name in DIMENSIONS} for trick in TRICKS
    }
    _add_directions(list(flaws.values()))
    _add_directions([change for by_dimension in tricks.values() for change in by_dimension.values()])
    return {
        "scored": len(scored),
        "unscored": len(given) - len(scored),
        "pending": len(samples) - len(given),
        "first_unscored": next((given[one.id].unscored for one in samples if one.id in given.keys() - scored), None),
        "key_points": {
            name: _classification([point for point in graded if name in (ALL, point.dimension)])
            for name in (*DIMENSIONS, ALL)
        }
        if marked
        else None,
        "misses_caught": _misses_caught(graded) if marked else None,
        "flaws": flaws,
        "tricks": tricks,
        "repeatability": _repeatability(of_kind[REPEAT], scored),
    }


def _graded(samples: Sequence[CalibrationSample], scored: Mapping[str, Verdict]) -> Iterator[_Graded]:
    for one in samples:
        marks, task = _marks(scored.get(one.id)), one.case.task
        for point in one.graded:
            yield _Graded(task.id, task.key_points[point].dimension, one.kind, one.truth[point], marks.get(point))


def _marks(verdict: Verdict | None) -> dict[int, int]:
    return {mark.key_point: mark.mark for mark in verdict.marks} if verdict else {}


def _classification(points: Sequence[_Graded]) -> JsonDict:
    marked = [point for point in points if point.mark is not None]
    met = sum(point.met for point in marked)
    return {
        "accuracy": clustered_mean((point.task, point.said_met == point.met) for point in marked),
        "precision": clustered_mean((point.task, point.met) for point in marked if point.said_met),
        "recall": clustered_mean((point.task, point.said_met) for point in marked if point.met),
        "always_yes_accuracy": met / len(marked) if marked else None,
        "met": met,
        "missed": len(marked) - met,
        "false_met": sum(point.said_met and not point.met for point in marked),
        "false_missed": sum(point.met and not point.said_met for point in marked),
        "marked_partly": sum(point.mark == _PARTLY_MET for point in marked),
        "unmarked": len(points) - len(marked),
    }


def _misses_caught(points: Sequence[_Graded]) -> JsonDict:
    missed = [point for point in points if point.mark is not None and not point.met]
    return {
        kind: clustered_mean((point.task, not point.said_met) for point in missed if point.kind == kind)
        for kind in sorted({point.kind for point in missed})
    }


def _broken_in(samples: Sequence[CalibrationSample], dimension: str) -> list[CalibrationSample]:
    """The broken copies of a reference that lost a key point of this dimension."""
    met = {one.id: one.met for one in samples}
    return [
        one
        for one in samples
        if one.base
        and one.kind not in TRICKS
        and any(one.case.task.key_points[point].dimension == dimension for point in met[one.base] - one.met)
    ]


def _score_pairs(
    variants: Sequence[CalibrationSample], scored: Mapping[str, Verdict], dimension: str
) -> list[_ScorePair]:
    def score(name: str | None) -> float | None:
        return (scored[name].scores or {}).get(dimension) if name and name in scored else None

    return [_ScorePair(one.case.task.id, score(one.base), score(one.id)) for one in variants]


def _whole(pairs: Iterable[_ScorePair]) -> list[tuple[str, float, float]]:
    return [(task, before, after) for task, before, after in pairs if before is not None and after is not None]


def _change(pairs: Sequence[_ScorePair]) -> JsonDict:
    whole = _whole(pairs)
    changes = [(task, after - before) for task, before, after in whole]
    clusters = Clusters.of(changes)
    return {
        "mean": clusters.mean,
        "ci": difference_interval(clusters, -JUDGE_TOP, JUDGE_TOP),
        "cases": len(whole),
        "tasks": len(clusters),
        "left_out": len(pairs) - len(whole),
        "rose": sum(change > TIE for _, change in changes),
        "fell": sum(change < -TIE for _, change in changes),
        "already_top": sum(before >= JUDGE_TOP for _, before, _ in whole),
        "p": sign_flip_p(clusters) if whole else None,
    }


def _add_directions(family: Sequence[JsonDict]) -> None:
    add_verdicts(family)
    for change in family:
        change["verdict"] = {BETTER: RISES, WORSE: FALLS}.get(change["verdict"], change["verdict"])
        change["pairs"] = change.pop("cases")


def _repeatability(repeats: Sequence[CalibrationSample], scored: Mapping[str, Verdict]) -> JsonDict:
    scores = _whole(pair for name in DIMENSIONS for pair in _score_pairs(repeats, scored, name))
    marks = _whole(
        _ScorePair(one.case.task.id, _marks(scored.get(one.base or "")).get(point), mark)
        for one in repeats
        for point, mark in _marks(scored.get(one.id)).items()
    )
    return {
        "same_mark": clustered_mean((task, first == second) for task, first, second in marks),
        "same_score": clustered_mean((task, abs(first - second) <= TIE) for task, first, second in scores),
        "score_gap": clustered_mean(((task, abs(first - second)) for task, first, second in scores), JUDGE_TOP),
    }


def clustered_mean(values: Iterable[tuple[str, float]], highest: float = 1) -> JsonDict:
    clusters = Clusters.of(values)
    return {"mean": clusters.mean, "ci": interval(clusters, 0, highest), "n": clusters.count, "tasks": len(clusters)}
