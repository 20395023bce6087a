"""etapp rescore"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from etapp_langgraph.cli.display import print_table, say
from etapp_langgraph.cli.options import (
    BudgetFlags,
    OutcomeFlags,
    ReaderFlags,
    RequestFlags,
    arguments_of,
    option,
    with_groups,
)
from etapp_langgraph.cli.running import conclude, require_usable_gates

if TYPE_CHECKING:
    from etapp_langgraph.runs.run import Run


@with_groups
def rescore(
    run: Annotated[Path, typer.Argument(help="The run folder.", metavar="RUN")],
    reader: ReaderFlags,
    requests: RequestFlags,
    budget: BudgetFlags,
    outcome: OutcomeFlags,
    suite: Annotated[str | None, option("Run", "Where the suite is now, if it has moved.", metavar="PATH")] = None,
    out: Annotated[
        Path | None, option("Run", "Rescore a copy in this new folder, and leave RUN as it is.", metavar="DIR")
    ] = None,
) -> None:
    """Mark a saved run with today's checks or another reader. The agent is not called, and old verdicts are kept."""
    from etapp_langgraph.cli.progress import TerminalListener
    from etapp_langgraph.eval import rescore as api
    from etapp_langgraph.eval.reader.specs import resolve_reader
    from etapp_langgraph.eval.saved_suite import load_saved_suite
    from etapp_langgraph.runs.run import load_run

    saved, chosen = load_run(run), reader.load()
    api.require_key_points(saved)
    loaded = load_saved_suite(saved, suite)
    manifest = api.rescored_manifest(saved, loaded, resolve_reader(chosen))
    require_usable_gates(manifest, api.todays_cards(saved, loaded), out or run, outcome)
    listener = TerminalListener()
    with listener.showing_progress(out or run):
        marked = api.rescore(
            saved, reader=chosen, suite=loaded, out=out, listener=listener, **arguments_of(requests, budget)
        )
    code = conclude(marked, outcome)
    if not outcome.as_json:
        _print_changes(api.earlier_runs(marked)[-1], marked)
    raise typer.Exit(code)


def _print_changes(before: "Run", after: "Run") -> None:
    from etapp_langgraph.results.summary import summarize
    from etapp_langgraph.results.tables import Table, cell, dimension_label

    old, new = summarize(before)["checks"], after.summary["checks"]
    rows = [[dimension_label(name), cell(old[name]["mean"]), cell(new[name]["mean"])] for name in new]
    print_table(Table(title="The checks, on the same episodes", columns=["", "Before", "Now"], rows=rows))
    say(f"The earlier verdicts are kept in {before.path}")
