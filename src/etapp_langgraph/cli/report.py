"""etapp report"""

import errno
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from etapp_langgraph.cli.display import print_gates, print_json, print_summary, say, warn, warn_of_endings
from etapp_langgraph.cli.options import OutcomeFlags, with_groups
from etapp_langgraph.cli.running import GATE_FAILED
from etapp_langgraph.errors import EtappError, FileError

if TYPE_CHECKING:
    from etapp_langgraph.runs.run import Run


@with_groups
def report(
    runs: Annotated[list[Path], typer.Argument(help="Run folders.", metavar="RUN...", show_default=False)],
    outcome: OutcomeFlags,
    csv: Annotated[Path | None, typer.Option(help="Write a row for each episode.", metavar="FILE")] = None,
    points_csv: Annotated[Path | None, typer.Option(help="Write a row for each mark.", metavar="FILE")] = None,
    markdown: Annotated[
        Path | None, typer.Option(help="Write Markdown for a pull request; - prints it.", metavar="FILE")
    ] = None,
) -> None:
    """Rebuild the summary and report of saved runs, export them, or test them against gates."""
    from etapp_langgraph.results import report as reports
    from etapp_langgraph.results.gates import check_gates
    from etapp_langgraph.results.output_files import write_text
    from etapp_langgraph.runs.run import load_run

    printing_markdown = markdown == Path("-")
    if printing_markdown and outcome.as_json:
        raise EtappError("--json and --markdown - both print to stdout. Give --markdown a file.")
    opened = [load_run(path) for path in runs]
    gates = [
        check_gates(r, fail_under=outcome.fail_under or (), baseline=outcome.baseline, max_drop=outcome.max_drop)
        for r in opened
    ]
    summaries = []
    for run, results in zip(opened, gates, strict=True):
        summaries.append(summary := _rebuild(run))
        if outcome.as_json:
            warn_of_endings(summary)
        elif not printing_markdown:
            print_summary(run, summary)
        print_gates(results)
    if outcome.as_json:
        print_json(summaries if len(opened) > 1 else summaries[0])
    if csv:
        reports.write_records(csv, opened)
    if points_csv:
        reports.write_records(points_csv, opened, "key_point")
    if markdown:
        text = "\n".join(map(reports.markdown, opened, summaries))
        if printing_markdown:
            typer.echo(text.encode(errors="replace"), nl=False)
        else:
            write_text(markdown, text)
    for target in filter(None, (csv, points_csv, None if printing_markdown else markdown)):
        say(f"Wrote {target}", stderr=True)
    if not all(result.passed for results in gates for result in results):
        raise typer.Exit(GATE_FAILED)


def _rebuild(run: "Run") -> dict[str, Any]:
    """Write the summary and report again, and return the summary. A read-only run is only read."""
    from etapp_langgraph.results.summary import summarize
    from etapp_langgraph.runner.runner import reporting
    from etapp_langgraph.runs.store import RunStore

    try:
        with RunStore.open(run.path) as store, reporting(store, _extras):
            pass
    except FileError as error:
        if getattr(error.__cause__, "errno", None) not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise
        say(f"{run.path} is read-only, so its summary and report were not written again.", "dim", stderr=True)
        summary = summarize(run)
        return summary | {name: value for name, value in _extras(run).items() if name not in summary}
    return run.summary


def _extras(run: "Run") -> dict[str, Any]:
    """What the benchmark added to the summary. ToolSpectrum's part needs its suite, where the summary is lost."""
    with suppress(EtappError):
        return run.summary
    if run.manifest.benchmark == "etapp":
        return {}
    from etapp_langgraph.spectrum.breakdowns import summary_extras
    from etapp_langgraph.spectrum.suites import load_spectrum_suite

    with suppress(EtappError):
        suite = load_spectrum_suite(run.manifest.suite.source)
        if suite.fingerprint == run.manifest.suite.fingerprint:
            return summary_extras(suite, run)
    warn(f"the suite of {run.path} has moved or changed, so its breakdowns are left out.")
    return {}
