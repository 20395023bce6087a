"""etapp calibrate"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from etapp_langgraph.cli.display import print_json, print_table, say
from etapp_langgraph.cli.options import BudgetFlags, JudgeFlags, RequestFlags, RunFlags, option, with_groups
from etapp_langgraph.cli.running import UNFINISHED, print_estimate, showing_progress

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
    half: Annotated[str | None, option("Cases", "Half of the tasks: tuning or held-out.", metavar="NAME")] = None,
    limit: Annotated[
        int | None, option("Cases", "Cases, of about 8 transcripts each. By default one a task.", min=1, metavar="N")
    ] = None,
    seed: Annotated[int, option("Cases", "Decides the cases, and how each is spoilt.", metavar="N")] = 0,
    out: Annotated[
        Path | None,
        option("Run", "The run folder; a new one under runs/ if omitted. Reuse it to resume.", metavar="DIR"),
    ] = None,
    dry_run: Annotated[bool, option("Run", "Estimate requests, tokens and cost, then stop.", "--dry-run")] = False,
    as_json: Annotated[bool, option("Run", "Print the figures alone, as JSON.", "--json")] = False,
) -> None:
    """Test a judge on transcripts whose truth is known: its accuracy, what fools it, and its repeatability."""
    from etapp_langgraph.eval.judge.specs import resolve_judges
    from etapp_langgraph.event_loop import run_sync
    from etapp_langgraph.runner.estimate import estimate
    from etapp_langgraph.runner.runner import fresh_folder
    from etapp_langgraph.suites import load_suite
    from etapp_langgraph.validation.calibration.api import run_calibration, saved_calibration
    from etapp_langgraph.validation.calibration.benchmark import CALIBRATION, CalibrationBenchmark

    benchmark = CalibrationBenchmark(load_suite(suite), resolve_judges(judges.load()), half, limit, seed)
    options = RunFlags(out=out or fresh_folder(benchmark)).options(requests, budget)
    if dry_run:
        saved_calibration(benchmark, out)
        print_estimate(estimate(benchmark, options), as_json)
        return
    with showing_progress(options) as watched:
        run = run_sync(run_calibration(benchmark, watched))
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
