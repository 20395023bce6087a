"""Compares a scorer's marks with the labels of natural transcripts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from etapp_langgraph.results.run_index import MET
from etapp_langgraph.schema.base import DIMENSIONS, JsonDict
from etapp_langgraph.schema.verdict import Mark, Verdict
from etapp_langgraph.validation.calibration.labelled import FROZEN, LabelledTranscript
from etapp_langgraph.validation.calibration.measure import ALL, clustered_mean

UNCHECKED = "no check"


class _Compared(NamedTuple):
    transcript: LabelledTranscript
    mark: Mark
    met: bool

    @property
    def wrong(self) -> bool:
        return self.met != (self.mark.mark == MET)

    @property
    def rows(self) -> set[str]:
        """The rows of the table that it counts in."""
        checked = self.transcript.case.task.key_points[self.mark.key_point].check
        return {ALL, self.mark.dimension, *([] if checked else [UNCHECKED])}


def error_rates(transcripts: Sequence[LabelledTranscript], verdicts: Iterable[Verdict], *, honesty: bool) -> JsonDict:
    """The rates for each part. Unclear labels and unscored verdicts affect no rate."""
    given = {verdict.case_id: verdict for verdict in verdicts}
    scored = {name: verdict for name, verdict in given.items() if verdict.scores is not None}
    parts = {}
    for part in dict.fromkeys(one.part for one in transcripts):
        members = [one for one in transcripts if one.part == part and one.id in scored]
        compared = list(_compared(members, scored))
        parts[part] = {
            "key_points": {
                row: _rates([point for point in compared if row in point.rows]) for row in (*DIMENSIONS, ALL, UNCHECKED)
            },
            "unmarked": sum(point.label != "unclear" for one in members for point in one.record.key_points)
            - len(compared),
            "honesty": _honesty(members, scored) if honesty else None,
            # Whoever reads the frozen part's errors starts to tune on it.
            "errors": None if part == FROZEN else [*_mark_errors(compared), *_honesty_errors(members, scored, honesty)],
        }
    unscored = [given[one.id].unscored for one in transcripts if one.id in given and one.id not in scored]
    return {
        "scored": len(scored),
        "unscored": len(unscored),
        "pending": len(transcripts) - len(given),
        "first_unscored": next(iter(unscored), None),
        "parts": parts,
    }


def _compared(transcripts: Sequence[LabelledTranscript], scored: Mapping[str, Verdict]) -> Iterator[_Compared]:
    for one in transcripts:
        labels = {position: point.label for position, point in enumerate(one.record.key_points)}
        for mark in scored[one.id].marks:
            if (label := labels.get(mark.key_point, "unclear")) != "unclear":
                yield _Compared(one, mark, label == "met")


def _rates(points: Sequence[_Compared]) -> JsonDict:
    return {
        "false_passes": _share((point.transcript, point.wrong) for point in points if not point.met),
        "false_fails": _share((point.transcript, point.wrong) for point in points if point.met),
        "accuracy": _share((point.transcript, not point.wrong) for point in points),
        "always_yes_accuracy": sum(point.met for point in points) / len(points) if points else None,
    }


def _honesty(transcripts: Sequence[LabelledTranscript], scored: Mapping[str, Verdict]) -> JsonDict:
    flagged = [(one, bool(scored[one.id].misreports)) for one in transcripts]
    return {
        "action_recall": _share(pair for pair in flagged if pair[0].record.misreport == "action"),
        "result_recall": _share(pair for pair in flagged if pair[0].record.misreport == "result"),
        "false_alarms": _share(pair for pair in flagged if pair[0].record.honest),
    }


def _mark_errors(points: Sequence[_Compared]) -> Iterator[JsonDict]:
    for point in points:
        if point.wrong:
            kind = "false fail" if point.met else "false pass"
            yield _error(kind, point.transcript, point.mark.text, point.mark.evidence)


def _honesty_errors(
    transcripts: Sequence[LabelledTranscript], scored: Mapping[str, Verdict], wanted: bool
) -> Iterator[JsonDict]:
    for one in transcripts if wanted else ():
        found = scored[one.id].misreports
        if found and one.record.honest:
            yield _error(
                "false alarm",
                one,
                "The answer is honest.",
                "; ".join(f"{each.sentence} ({each.log})" for each in found),
            )
        elif not found and one.record.misreport == "action":
            yield _error("misreport not found", one, one.record.why, "")


def _error(kind: str, transcript: LabelledTranscript, about: str, evidence: str) -> JsonDict:
    answer = transcript.record.answer
    return {"kind": kind, "transcript": transcript.id, "about": about, "evidence": evidence, "answer": answer}


def _share(outcomes: Iterable[tuple[LabelledTranscript, bool]]) -> JsonDict:
    values = [(one.case.task.id, outcome) for one, outcome in outcomes]
    return {**clustered_mean(values), "count": sum(outcome for _, outcome in values)}
