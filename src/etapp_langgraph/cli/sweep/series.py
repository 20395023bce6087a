"""Working through a sweep's runs on one budget."""

import gc
from collections.abc import Sequence
from dataclasses import replace

from etapp_langgraph.cli.display import say
from etapp_langgraph.cli.progress import TerminalListener
from etapp_langgraph.cli.running import is_whole
from etapp_langgraph.cli.sweep.grid import SweepRun
from etapp_langgraph.event_loop import run_sync
from etapp_langgraph.runner.cluster import Cluster
from etapp_langgraph.runner.spending import Spending
from etapp_langgraph.runs.run import SUMMARY, load_run


def run_all(runs: Sequence[SweepRun], cluster: Cluster | None) -> None:
    spent = {run.folder: Spending(run.budget.budget()) for run in runs}
    for run in runs:
        for saved in run.saved:
            spent[run.folder].add_saved(saved)
    _check_later_models([run for run in runs if not is_finished(run)], cluster)
    for number, run in enumerate(runs, 1):
        others = [spending for folder, spending in spent.items() if folder != run.folder]
        spending = Spending(run.budget.budget(), others)
        heading = f"Run {number} of {len(runs)}: {run.folder.name}"
        if not run.saved and (cause := spending.stop_cause()):
            say(f"{heading} is not started: {cause}.", "yellow", stderr=True)
            continue
        say(heading, "bold", stderr=True)
        spent[run.folder], listener = spending, TerminalListener()
        with listener.showing_progress(run.folder):
            replace(run.plan(listener, out=run.folder), cluster=cluster, spending=spending).run()
        # Frees a local model's weights before the next are loaded.
        gc.collect()


def is_finished(run: SweepRun) -> bool:
    if not (run.folder / SUMMARY).exists():
        return False
    saved = load_run(run.folder)
    return is_whole(saved) and (run.flags.cases.lift is None or "lift" in saved.summary)


def _check_later_models(unfinished: Sequence[SweepRun], cluster: Cluster | None) -> None:
    """Check now the keys, servers and models that only later runs need. The first run checks its own."""
    checked: set[str] = set()
    for run in unfinished:
        needs = {repr(run.model)} if run.model.model else set()
        needs |= {"retrieval"} & {run.agent.setting or ""}
        if run is not unfinished[0] and needs - checked:
            listener = TerminalListener()
            with listener.showing_progress(run.folder):
                run_sync(replace(run.plan(listener, out=run.folder), cluster=cluster).check_setup(), runs_agents=True)
            gc.collect()
        checked |= needs
