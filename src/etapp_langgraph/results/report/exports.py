"""A run as flat records, as CSV, and as Markdown for a pull request."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

from etapp_langgraph.errors import require_one_of
from etapp_langgraph.results.output_files import write_csv
from etapp_langgraph.results.run_index import RunIndex
from etapp_langgraph.results.summary import wording
from etapp_langgraph.results.summary.factors import weaker_factor
from etapp_langgraph.results.summary.honesty import describe_misreport, misreports_of
from etapp_langgraph.results.tables import Table, dimension_label, markdown_text
from etapp_langgraph.runs.run import Run, load_run
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.verdict import CHECKS

Per = Literal["episode", "key_point"]
MARKDOWN_POINTS = 5


def records(run: str | Path | Run, *, per: Per = "episode") -> list[JsonDict]:
    """A run as flat dicts, ready for `pandas.DataFrame`.

    Args:
        run: A run or its folder.
        per: "episode" gives a record for each episode, with scores under keys such as `checks_procedure` and
            `judge_procedure`, and that judge's name under `judge`. "key_point" gives one for each mark, with its
            reason and evidence.

    Returns:
        Records in the order of the run's cases. A missing score or an unknown token count is None.
    """
    return list(_records(load_run(run), per))


def write_records(path: Path, runs: Iterable[Run], per: Per = "episode") -> None:
    """Write the records of one run or several as one CSV file."""
    runs = list(runs)
    columns = dict.fromkeys(name for run in runs for record in _records(run, per) for name in record)
    write_csv(path, list(columns), (record for run in runs for record in _records(run, per)))


def markdown(run: Run, summary: JsonDict | None = None) -> str:
    summary = summary or run.summary
    scorer = wording.lead_scorer(summary)
    tables = [replace(wording.score_table(summary), title=wording.run_title(run.manifest))]
    tables += wording.further_tables(summary)
    if points := summary["most_missed"][scorer][:MARKDOWN_POINTS]:
        rows = [
            [p["text"], dimension_label(p["dimension"]), f"{p['missed']} of {p['of']}", p["examples"][0]]
            for p in points
        ]
        tables.append(Table(f"Most missed, by {scorer}", ["Key point", "Dimension", "Missed", "Example"], rows))
    facts = [finding] if (finding := weaker_factor(summary)) else []
    facts += [wording.counts_text(summary), *wording.usage_lines(summary), *wording.warnings(summary)]
    facts += wording.notes(run.manifest, summary)
    scores, *others = (table.markdown() for table in tables)
    return "\n\n".join([scores, "\n".join(f"- {markdown_text(fact)}" for fact in facts), *others]) + "\n"


def _records(run: Run, per: Per) -> Iterator[JsonDict]:
    require_one_of("per", per, get_args(Per))
    run_index = RunIndex(run)
    # The first judge goes by "judge", as in the summary, so that columns line up across runs.
    prefixes = dict(zip(run_index.scorers, (CHECKS, "judge", *run_index.scorers[2:]), strict=False))
    groupings = sorted({grouping for case in run_index.cases.values() for grouping, _ in case.groups})
    for entry in run_index.entries:
        case = entry.case
        record: JsonDict = {"run": str(run.path), "case_id": case.case_id, "trial": entry.trial}
        record |= {"task_id": case.task_id, "persona": case.persona}
        if per == "key_point":
            for verdict in run_index.verdicts(entry):
                yield from (record | {"judge": verdict.judge} | mark.model_dump() for mark in verdict.marks)
            continue
        for scorer, prefix in prefixes.items():
            scores = entry.scores(scorer) or [None] * len(run_index.dimensions)
            record |= {
                f"{prefix}_{dimension}": score for dimension, score in zip(run_index.dimensions, scores, strict=True)
            }
        misreports = misreports_of(run_index, entry)
        if run_index.manifest.judges:
            record["judge"] = run_index.manifest.judges[0].name
        yield (
            record
            | {grouping.replace(" ", "_"): ", ".join(dict(case.groups).get(grouping, ())) for grouping in groupings}
            | {
                "stop_reason": entry.stop_reason,
                "ending": entry.ending,
                "error": entry.error,
                "unscored": "; ".join(entry.unscored(run_index.scorers)) or None,
                "failures": ", ".join(entry.failures),
                "misreports": len(misreports),
                "misreported": "; ".join(map(describe_misreport, misreports)) or None,
                "tool_calls": entry.tool_calls,
                "input_tokens": entry.spend.input_tokens,
                "output_tokens": entry.spend.output_tokens,
                "request": case.request,
                "answer": run_index.episode(entry).answer,
            }
        )
