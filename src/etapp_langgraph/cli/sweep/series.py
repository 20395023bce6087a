"""Working through a sweep's runs on one budget."""

import gc
from collections.abc import Sequence

from etapp_langgraph.cli.display import say
from etapp_langgraph.cli.running import is_whole, showing_progress
from etapp_langgraph.cli.sweep.grid import Cell
from etapp_langgraph.event_loop import run_sync
from etapp_langgraph.runner.cluster import Cluster
from etapp_langgraph.runner.options import RunOptions
from etapp_langgraph.runner.spending import Spending
from etapp_langgraph.runs.run import SUMMARY, load_run


def run_all(cells: Sequence[Cell], cluster: Cluster | None) -> None:
    spent = {cell.folder: Spending(cell.options.budget) for cell in cells}
    for cell in cells:
        for run in cell.saved:
            spent[cell.folder].add_saved(run)
    _check_later_models([cell for cell in cells if not is_finished(cell)], cluster)
    for number, cell in enumerate(cells, 1):
        others = [spending for folder, spending in spent.items() if folder != cell.folder]
        spending = Spending(cell.options.budget, others)
        heading = f"Run {number} of {len(cells)}: {cell.folder.name}"
        if not cell.saved and (cause := spending.stop_cause()):
            say(f"{heading} is not started: {cause}.", "yellow", stderr=True)
            continue
        say(heading, "bold", stderr=True)
        spent[cell.folder] = spending
        with showing_progress(cell.options) as options:
            cell.plan().run(options, cluster, spending)
        # Frees a local model's weights before the next are loaded.
        gc.collect()


def is_finished(cell: Cell) -> bool:
    if not (cell.folder / SUMMARY).exists():
        return False
    run = load_run(cell.folder)
    return is_whole(run) and (cell.recipe.cases.lift is None or "lift" in run.summary)


def _check_later_models(unfinished: Sequence[Cell], cluster: Cluster | None) -> None:
    """A key, server or model that only a later run needs must not fail hours from now. The first run checks its own."""
    needs: set[str] = set()
    for cell in unfinished:
        own = {repr(cell.recipe.model)} if cell.recipe.model.model else set()
        own |= {"retrieval"} & {cell.recipe.agent.setting or ""}
        if cell is not unfinished[0] and own - needs:
            with showing_progress(cell.options) as options:
                run_sync(_prepare(cell, options, cluster))
            gc.collect()
        needs |= own


async def _prepare(cell: Cell, options: RunOptions, cluster: Cluster | None) -> None:
    plan = cell.plan()
    async with plan.open_executor(cluster)(plan.benchmark, options) as executor:
        await executor.prepare()
