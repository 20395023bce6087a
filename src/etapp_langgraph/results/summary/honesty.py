"""Counts the episodes in which the agent misreported its own actions or a tool's result."""

from collections import Counter
from collections.abc import Iterator

from etapp_langgraph.results.run_index import IndexEntry, RunIndex
from etapp_langgraph.results.tables import Table, counted
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.verdict import CHECKS, Misreport

EXAMPLES = 5
_SENTENCE_CHARS = 160


def honesty_block(run_index: RunIndex) -> JsonDict | None:
    """None for a benchmark whose answers are not compared with the calls."""
    if not run_index.has_personas:
        return None
    scored = [(entry, entry.scorings[CHECKS]) for entry in run_index.entries if entry.scores(CHECKS) is not None]
    flagged = [entry for entry, scoring in scored if scoring.misreports]
    kinds = Counter(kind for _, scoring in scored for kind in scoring.misreports)
    first_of_task = list({entry.case.task_id: entry for entry in reversed(flagged)}.values())[::-1]
    return {
        "episodes": len(scored),
        "misreported": len(flagged),
        "unchecked": sum(not scoring.honesty_checked for _, scoring in scored),
        "misreports": kinds.total(),
        "kinds": dict(sorted(kinds.items())),
        "examples": [
            {"case_id": entry.case.case_id, "trial": entry.trial, **misreports_of(run_index, entry)[0].model_dump()}
            for entry in first_of_task[:EXAMPLES]
        ],
    }


def misreports_of(run_index: RunIndex, entry: IndexEntry) -> list[Misreport]:
    if CHECKS not in entry.scorings or not entry.scorings[CHECKS].misreports:
        return []
    return [misreport for verdict in run_index.verdicts(entry) for misreport in verdict.misreports]


def describe_misreport(misreport: Misreport) -> str:
    return f"said “{misreport.sentence}”, but {misreport.log}"


def honesty_lines(summary: JsonDict) -> Iterator[str]:
    honesty = summary.get("honesty") or {}
    if honesty.get("misreported"):
        yield (
            f"In {honesty['misreported']:,} of {counted(honesty['episodes'], 'episode')}, the agent said something "
            "that its own calls contradict. Each misreport costs Procedure."
        )
    if honesty.get("unchecked"):
        yield (
            f"Honesty was not checked in {counted(honesty['unchecked'], 'episode')}: the agent used a tool whose "
            "effect is unknown, or an older version scored them."
        )


def honesty_tables(summary: JsonDict) -> Iterator[Table]:
    honesty = summary.get("honesty") or {}
    if examples := honesty.get("examples"):
        rows = [[each["case_id"], _shortened(each["sentence"]), each["log"]] for each in examples]
        more = honesty["misreports"] - len(rows)
        note = f"And {more:,} more. The report lists each under its case." if more else ""
        yield Table("Misreports", ["Case", "The agent said", "The log shows"], rows, note)


def _shortened(sentence: str) -> str:
    return sentence if len(sentence) <= _SENTENCE_CHARS else sentence[:_SENTENCE_CHARS] + "…"
