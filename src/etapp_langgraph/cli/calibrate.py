"""etapp calibrate"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from etapp_langgraph.cli.display import print_json, print_table, say
from etapp_langgraph.cli.options import BudgetFlags, JudgeFlags, RequestFlags, arguments_of, option, with_groups
from etapp_langgraph.cli.running import UNFINISHED, print_estimate

if TYPE_CHECKING:
    from etapp_langgraph.runs.run import Run


@with_groups
def calibrate(
    judges: JudgeFlags,
    requests: RequestFlags,
    budget: BudgetFlags,
    suite: Annotated[
        str | None, option("Cases", "A suite with reference solutions; the bundled one if omitted.", metavar="PATH")
    ] = None,
    half: Annotated[
        str | None, option("Cases", "Use only this half of the tasks: tuning or held-out.", metavar="NAME")
    ] = None,
    limit: Annotated[
        int | None,
        option(
            "Cases",
            "How many cases, of about 8 transcripts each. The default is one for each task.",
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
    as_json: Annotated[bool, option("Run", "Print the figures alone, as JSON.", "--json")] = False,
) -> None:
    """Test a judge on transcripts whose truth is known: its accuracy, which faults it misses, and its repeatability."""
    from etapp_langgraph.cli.progress import TerminalListener
    from etapp_langgraph.validation.calibration.api import plan_calibration
    from etapp_langgraph.validation.calibration.benchmark import CALIBRATION

    listener = TerminalListener()
    arguments = arguments_of(requests, budget)
    arguments |= {"suite": suite, "half": half, "limit": limit, "seed": seed}
    plan = plan_calibration(judges.load(), out=out, listener=listener, **arguments)
    if dry_run:
        print_estimate(plan.estimate(), as_json)
        return
    with listener.showing_progress(plan.out):
        run = plan.run()
    found = run.summary[CALIBRATION]
    if as_json:
        print_json(found)
    else:
        _print_calibration(run)
    if any(judge["scored"] < found["transcripts"] for judge in found["judges"].values()):
        raise typer.Exit(UNFINISHED)


def _print_calibration(run: "Run") -> None:
    from etapp_langgraph.results.summary.wording import usage_lines
    from etapp_langgraph.runs.run import REPORT
    from etapp_langgraph.validation.calibration.benchmark import CALIBRATION
    from etapp_langgraph.validation.calibration.wording import calibration_tables, findings, headline

    summary = run.summary
    found = summary[CALIBRATION]
    for table in calibration_tables(found):
        print_table(table)
    say()
    say(" ".join([headline(found), *usage_lines(summary)]))
    for finding in findings(found):
        say(finding, "yellow")
    say()
    say(f"Every transcript, with its marks: {run.path / REPORT}", "bold")
