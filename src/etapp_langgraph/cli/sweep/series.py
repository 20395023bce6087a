"""A series of runs on one budget, as `etapp sweep` and `etapp experiments` make."""

import contextlib
import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self, cast

from etapp_langgraph.cli.display import say, warn
from etapp_langgraph.cli.options import (
    BudgetFlags,
    Flags,
    JudgeFlags,
    ModelFlags,
    OutcomeFlags,
    ReaderFlags,
    arguments_of,
)
from etapp_langgraph.cli.progress import TerminalListener
from etapp_langgraph.cli.running import check_gates_early, is_whole, make_plan
from etapp_langgraph.errors import EtappError
from etapp_langgraph.event_loop import run_sync
from etapp_langgraph.runner.cluster import Cluster
from etapp_langgraph.runner.manifest import resumable_run
from etapp_langgraph.runner.options import RunListener
from etapp_langgraph.runner.plan import RunPlan
from etapp_langgraph.runner.runner import CONTROL_FOLDER
from etapp_langgraph.runner.spending import Spending
from etapp_langgraph.runs.run import SUMMARY, Run, load_run
from etapp_langgraph.runs.store import require_run_or_empty


class HeldWarnings(RunListener):
    """Keeps warnings until the run has a name to print them under."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    def on_warning(self, message: str) -> None:
        self.messages.append(message)


@dataclass(frozen=True)
class SweepRun:
    """One run of a series. It holds flags and no model, so that only the run under way has weights in memory."""

    folder: Path
    planner: Callable[..., RunPlan]
    groups: tuple[Flags, ...]
    model: ModelFlags
    budget: BudgetFlags = field(default_factory=BudgetFlags)
    scorers: tuple[JudgeFlags, ReaderFlags] | None = None
    outcome: OutcomeFlags = field(default_factory=OutcomeFlags)
    retrieves: bool = False
    has_lift: bool = False
    saved: tuple[Run, ...] = ()
    """The saved runs to resume: the main one and, with `--lift`, its comparison run."""

    def plan(self, listener: RunListener, *, out: Path | None) -> RunPlan:
        arguments = arguments_of(*self.groups, self.model, self.budget) | {"out": out, "listener": listener}
        if self.scorers:
            arguments["judge"], arguments["reader"] = (each.load(self.model.base_url) for each in self.scorers)
        return make_plan(self.planner, arguments, self.outcome)

    def checked(self, plan: RunPlan) -> tuple[Self, RunPlan]:
        """Give a folder and a budget to a plan made with `HeldWarnings`, and refuse it if it cannot resume there."""
        require_run_or_empty(self.folder)
        for message in cast(HeldWarnings, plan.options.listener).messages:
            warn(f"{self.folder.name}: {message}")
        options = replace(plan.options, out=self.folder, budget=self.budget.budget())
        plan = replace(plan, options=options)
        check_gates_early(plan, self.outcome)
        saved = [resumable_run(plan.benchmark, options)]
        if plan.control:
            saved.append(resumable_run(plan.control, replace(options, out=self.folder / CONTROL_FOLDER)))
        return replace(self, saved=tuple(filter(None, saved))), plan


def run_all(runs: Sequence[SweepRun], cluster: Cluster | None, *, unnamed_out: Path | None) -> None:
    """`unnamed_out` is the runs' folder if the user did not choose it, and so must be told how to resume."""
    try:
        with cluster or contextlib.nullcontext():
            _run_each(runs, cluster)
    except (EtappError, SystemExit):
        if unnamed_out and unnamed_out.exists():
            say(f"To resume, repeat the command with --out {unnamed_out}", stderr=True)
        raise


def _run_each(runs: Sequence[SweepRun], cluster: Cluster | None) -> None:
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
    return is_whole(saved) and (not run.has_lift or "lift" in saved.summary)


def _check_later_models(unfinished: Sequence[SweepRun], cluster: Cluster | None) -> None:
    """Check now the keys, servers and models that only later runs need. The first run checks its own."""
    checked: set[str] = set()
    for run in unfinished:
        needs = {repr(run.model)} if run.model.model else set()
        needs |= {"retrieval"} if run.retrieves else set()
        if run is not unfinished[0] and needs - checked:
            listener = TerminalListener()
            with listener.showing_progress(run.folder):
                run_sync(replace(run.plan(listener, out=run.folder), cluster=cluster).check_setup(), runs_agents=True)
            gc.collect()
        checked |= needs
