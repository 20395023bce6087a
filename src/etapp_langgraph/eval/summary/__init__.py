"""summary.json: the same bytes for the same episodes and verdicts, in whatever order they were saved."""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from etapp_langgraph.errors import FileError
from etapp_langgraph.eval.ledger import Ledger
from etapp_langgraph.eval.runs.jsonl import replace_file
from etapp_langgraph.eval.runs.run import SUMMARY, Run
from etapp_langgraph.eval.summary.differences import lift
from etapp_langgraph.eval.summary.points import missed_points
from etapp_langgraph.eval.summary.scores import group_scores, pass_k, retrieval_recall, score_block
from etapp_langgraph.eval.summary.usage import usage_block
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import FORMAT_VERSION
from etapp_langgraph.schema.verdict import CHECKS

__all__ = ["lift", "summarize", "summarize_ledger", "write_summary"]

MOST_MISSED = 10
MOST_REASONS = 5


def summarize(run: Run) -> JsonDict:
    return summarize_ledger(Ledger(run))


def summarize_ledger(ledger: Ledger) -> JsonDict:
    manifest, entries = ledger.manifest, ledger.entries
    finished = ledger.finished
    judges = {judge.name: score_block(ledger, judge.name) for judge in manifest.judges}
    unscored = [reason for entry in finished for reason in entry.unscored(ledger.scorers)]
    scored = sum(map(ledger.is_scored, finished))
    return {
        "format_version": FORMAT_VERSION,
        "benchmark": manifest.benchmark,
        "suite": manifest.suite.model_dump(exclude={"source"}),
        "cases": len(ledger.cases),
        "tasks": len({case.task_id for case in ledger.cases.values()}),
        "trials": manifest.trials,
        "planned": ledger.planned,
        "episodes": len(entries),
        "complete": len(entries) >= ledger.planned,
        "scored": scored,
        "unscored": len(finished) - scored,
        "errors": len(entries) - len(finished),
        "checks": score_block(ledger, CHECKS),
        "judge": next(iter(judges.values()), None),
        "judges": judges,
        "pass_k": pass_k(ledger),
        "most_missed": {
            scorer: [point.as_json() for point in missed_points(ledger, scorer, MOST_MISSED)]
            for scorer in ledger.scorers
        },
        "failures": _tally(kind for entry in finished for kind in entry.failures),
        "stop_reasons": _tally(entry.stop_reason for entry in entries),
        "error_reasons": _tally((entry.error for entry in entries if entry.error is not None), MOST_REASONS),
        "unscored_reasons": _tally(unscored, MOST_REASONS),
        "retrieval": retrieval_recall(ledger),
        "groups": group_scores(ledger),
        "usage": usage_block(ledger),
    }


def write_summary(run: Run, extras: JsonDict | None = None) -> JsonDict:
    """Write the summary with `extras` added. With None, keep the extras of the summary already there."""
    summary = summarize(run)
    if extras is None:
        extras = {}
        with suppress(FileError):
            saved = run.summary
            extras = saved if isinstance(saved, dict) else {}
    summary |= {name: value for name, value in extras.items() if name not in summary}
    text = json.dumps(summary, indent=2, ensure_ascii=False) + "\n"
    replace_file(run.path / SUMMARY, [text.encode(errors="replace")])
    return summary


def _tally(names: Iterable[str], most: int | None = None) -> dict[str, int]:
    return dict(sorted(Counter(names).items(), key=lambda item: (-item[1], item[0]))[:most])
