"""etapp judge"""

from pathlib import Path
from typing import Annotated

import typer

from etapp_langgraph.cli.options import (
    BudgetFlags,
    JudgeFlags,
    OutcomeFlags,
    RequestFlags,
    arguments_of,
    option,
    with_groups,
)
from etapp_langgraph.cli.running import conclude, require_usable_gates


@with_groups
def judge(
    run: Annotated[Path, typer.Argument(help="The run folder.", metavar="RUN")],
    judges: JudgeFlags,
    requests: RequestFlags,
    budget: BudgetFlags,
    outcome: OutcomeFlags,
    again: Annotated[bool, option("Judge", "Replace this judge's earlier verdicts.", "--again")] = False,
    suite: Annotated[
        str | None, option("Judge", "Where the suite is now, if it has moved. The checks need it.", metavar="PATH")
    ] = None,
) -> None:
    """Score a saved run again, with further judges or by its checks."""
    from etapp_langgraph.cli.progress import TerminalListener
    from etapp_langgraph.eval.rejudge import judge_run, judges_for
    from etapp_langgraph.eval.rescore import rescored_manifest, todays_cards
    from etapp_langgraph.eval.saved_suite import load_saved_suite
    from etapp_langgraph.runner.manifest import with_judges
    from etapp_langgraph.runs.run import load_run

    saved = load_run(run)
    # `judge_run` gives any warning.
    scorers = judges_for(saved, judges.load(), suite, lambda message: None)
    manifest = with_judges(run, saved.manifest, [scorer.info for scorer in scorers], replace=again)
    cards = saved.cases
    if not scorers:
        loaded = load_saved_suite(saved, suite)
        manifest, cards = rescored_manifest(saved, loaded, None), todays_cards(saved, loaded)
    require_usable_gates(manifest, cards, run, outcome)
    listener = TerminalListener()
    with listener.showing_progress(run):
        judged = judge_run(
            saved, scorers, again=again, suite=suite, listener=listener, **arguments_of(requests, budget)
        )
    raise typer.Exit(conclude(judged, outcome))
