"""Running a plan with its progress and warnings on the terminal. Commands import this only when they run."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from rich import progress as columns

from etapp_langgraph.cli.display import progress_bar, say, warn
from etapp_langgraph.cli.options import OutcomeFlags
from etapp_langgraph.cli.running import INTERRUPTED, conclude, make_plan, print_estimate
from etapp_langgraph.runner.options import Progress, RunListener, resume_notice
from etapp_langgraph.runner.plan import RunPlan
from etapp_langgraph.runs.run import Run


class TerminalListener(RunListener):
    """Writes to stderr."""

    def __init__(self) -> None:
        self._tenths = 0
        self._bar = progress_bar(
            columns.BarColumn(),
            columns.MofNCompleteColumn(),
            "{task.description}",
            columns.TimeRemainingColumn(),
            refresh_per_second=4,
        )
        self._task = self._bar.add_task("starting", total=None)

    @contextlib.contextmanager
    def showing_progress(self, out: Path) -> Iterator[None]:
        """Show the bar. Whatever an agent prints goes to stderr too, because it would spoil --json."""
        try:
            with self._bar, contextlib.redirect_stdout(sys.stderr):
                yield
        except KeyboardInterrupt:
            say(f"Interrupted. What finished is kept in {out}, to resume.", stderr=True)
            raise SystemExit(INTERRUPTED) from None

    def on_progress(self, progress: Progress) -> None:
        errors = f", {progress.errors} failed" if progress.errors else ""
        self._bar.update(self._task, completed=progress.done, total=progress.total, description=f"episodes{errors}")
        self._tenths, before = progress.done * 10 // max(progress.total, 1), self._tenths
        if self._bar.disable and self._tenths > before:
            say(f"{progress.done}/{progress.total} episodes{errors}", stderr=True)

    def on_warning(self, message: str) -> None:
        warn(message)

    def on_resume(self, folder: Path, episodes: int) -> None:
        say(resume_notice(folder, episodes), stderr=True)

    def on_finish(self, run: Run) -> None:
        """The command prints the endings with its results."""


def run_or_estimate(
    planner: Callable[..., RunPlan], arguments: dict[str, Any], outcome: OutcomeFlags, *, dry_run: bool
) -> int:
    """Do what `evaluate` does, with a progress bar and a printed result. Returns the exit code."""
    listener = TerminalListener()
    plan = make_plan(planner, {**arguments, "listener": listener}, outcome)
    if dry_run:
        print_estimate(plan.estimate(), outcome.as_json)
        return 0
    with listener.showing_progress(plan.out):
        run = plan.run()
    return conclude(run, outcome)
