"""etapp calibrate"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from etapp_langgraph.cli.display import print_json, print_table, say
from etapp_langgraph.cli.options import (
    BudgetFlags,
    JudgeFlags,
    ReaderFlags,
    RequestFlags,
    arguments_of,
    option,
    with_groups,
)
from etapp_langgraph.cli.running import UNFINISHED, print_estimate

if TYPE_CHECKING:
    from etapp_langgraph.runs.run import Run


@with_groups
def calibrate(
    judges: JudgeFlags,
    reader: ReaderFlags,
    requests: RequestFlags,
    budget: BudgetFlags,
    labelled: Annotated[
        str | None,
        option(
            "Cases",
            "Use natural, labelled transcripts: tuning, frozen, all, or your own file. The default without a judge.",
            metavar="PART|PATH",
        ),
    ] = None,
    suite: Annotated[
        str | None, option("Cases", "A suite with reference solutions; the bundled one if omitted.", metavar="PATH")
    ] = None,
    half: Annotated[
        str | None, option("Cases", "For scripted transcripts, half of the tasks: tuning or held-out.", metavar="NAME")
    ] = None,
    limit: Annotated[
        int | None,
        option(
            "Cases",
            "How many labelled transcripts, or how many cases of about 8 scripted transcripts each.",
            min=1,
            metavar="N",
        ),
    ] = None,
    seed: Annotated[
        int, option("Cases", "The seed that picks the cases, and the faults put into them.", metavar="N")
    ] = 0,
    out: Annotated[
        Path | None,
        option("Run", "The run folder; a new one under runs/ if omitted. Reuse it to resume.", metavar="DIR"),
    ] = None,
    dry_run: Annotated[bool, option("Run", "Estimate requests, tokens and cost, then stop.", "--dry-run")] = False,
    show_errors: Annotated[
        bool, option("Run", "List each disagreement with a label, outside the frozen part.", "--show-errors")
    ] = False,
    as_json: Annotated[bool, option("Run", "Print the figures alone, as JSON.", "--json")] = False,
) -> None:
    """Measure how often the checks, a reader or a judge mark wrongly, on transcripts whose truth is known."""
    from etapp_langgraph.cli.progress import TerminalListener
    from etapp_langgraph.validation.calibration.api import plan_calibration
    from etapp_langgraph.validation.calibration.replay import CALIBRATION

    listener = TerminalListener()
    arguments = arguments_of(requests, budget)
    arguments |= {"suite": suite, "half": half, "limit": limit, "seed": seed}
    plan = plan_calibration(
        judges.load(), reader=reader.load(), labelled=labelled, out=out, listener=listener, **arguments
    )
    if dry_run:
        print_estimate(plan.estimate(), as_json)
        return
    with listener.showing_progress(plan.out):
        run = plan.run()
    found = run.summary[CALIBRATION]
    if as_json:
        print_json(found)
    else:
        _print_calibration(run, show_errors)
    if any(one["scored"] < found["transcripts"] for one in (found.get("scorers") or found["judges"]).values()):
        raise typer.Exit(UNFINISHED)


def _print_calibration(run: "Run", show_errors: bool) -> None:
    from etapp_langgraph.results.summary.wording import usage_lines
    from etapp_langgraph.runs.run import REPORT
    from etapp_langgraph.validation.calibration.replay import CALIBRATION
    from etapp_langgraph.validation.calibration.wording import calibration_tables, error_lines, findings, headline

    summary = run.summary
    found = summary[CALIBRATION]
    for line in error_lines(found) if show_errors and "scorers" in found else ():
        say(line)
    for table in calibration_tables(found):
        print_table(table)
    say()
    say(" ".join([headline(found), *usage_lines(summary)]))
    for finding in findings(found):
        say(finding, "yellow")
    if "judges" in found:
        say("These transcripts are scripted. Add --labelled frozen for false passes and false fails on natural ones.")
    say()
    say(f"Every transcript, with its marks: {run.path / REPORT}", "bold")
