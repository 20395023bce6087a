"""etapp judge"""

from pathlib import Path
from typing import Annotated

import typer

from etapp_langgraph.cli.options import (
    BudgetFlags,
    JudgeFlags,
    OutcomeFlags,
    RequestFlags,
    RunFlags,
    option,
    with_groups,
)
from etapp_langgraph.cli.running import conclude, require_usable_gates, showing_progress


@with_groups
def judge(
    run: Annotated[Path, typer.Argument(help="The run folder.", metavar="RUN")],
    judges: JudgeFlags,
    requests: RequestFlags,
    budget: BudgetFlags,
    outcome: OutcomeFlags,
    again: Annotated[bool, option("Judge", "Replace this judge's earlier verdicts.", "--again")] = False,
    suite: Annotated[str | None, option("Judge", "For checks: where the suite is now.", metavar="PATH")] = None,
) -> None:
    """Score a saved run again, with further judges or by its checks."""
    from etapp_langgraph.eval.judge.specs import resolve_judges
    from etapp_langgraph.eval.rejudge import score_again
    from etapp_langgraph.event_loop import run_sync
    from etapp_langgraph.runner.manifest import with_judges
    from etapp_langgraph.runs.run import load_run

    saved, scorers = load_run(run), resolve_judges(judges.load())
    manifest = with_judges(run, saved.manifest, [scorer.info for scorer in scorers], replace=again)
    require_usable_gates(manifest, list(saved.cases), run, outcome)
    with showing_progress(RunFlags(out=run).options(requests, budget)) as options:
        judged = run_sync(score_again(saved, scorers, options, again=again, suite=suite))
    raise typer.Exit(conclude(judged, outcome))
