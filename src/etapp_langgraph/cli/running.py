"""What the commands that fill a run folder share: progress, gates, the printed result and the exit code."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from etapp_langgraph.cli.display import print_gates, print_json, print_summary, print_table, progress_bar, say, warn
from etapp_langgraph.cli.options import OutcomeFlags

if TYPE_CHECKING:
    from etapp_langgraph.runner.benchmark import Benchmark
    from etapp_langgraph.runner.cluster import Cluster
    from etapp_langgraph.runner.options import Progress, RunOptions
    from etapp_langgraph.runner.spending import Spending
    from etapp_langgraph.runner.worker import ExecutorFactory
    from etapp_langgraph.runs.run import Run
    from etapp_langgraph.schema.base import JsonDict
    from etapp_langgraph.schema.run import Manifest

GATE_FAILED, BAD_INPUT, UNFINISHED, INTERRUPTED = 1, 2, 3, 130


@dataclass(frozen=True)
class RunPlan:
    """A benchmark, and how a worker process builds it again."""

    benchmark: "Benchmark"
    build: "Callable[[], Benchmark]"
    control: "RunPlan | None" = None

    def estimate(self, options: "RunOptions") -> "JsonDict":
        from etapp_langgraph.runner.estimate import estimate

        return estimate(self.benchmark, options, runs=2 if self.control else 1)

    def open_executor(self, cluster: "Cluster | None") -> "ExecutorFactory":
        from etapp_langgraph.runner.worker import local_executor

        if cluster is None:
            return local_executor
        from etapp_langgraph.runner.cluster import cluster_executor

        builds = {id(plan.benchmark): plan.build for plan in (self, self.control) if plan}
        return lambda benchmark, options: cluster_executor(cluster, builds[id(benchmark)], benchmark, options)

    def run(self, options: "RunOptions", cluster: "Cluster | None", spending: "Spending | None" = None) -> "Run":
        from etapp_langgraph.event_loop import run_sync
        from etapp_langgraph.runner.runner import run_benchmark

        control, open_executor = self.control.benchmark if self.control else None, self.open_executor(cluster)
        return run_sync(
            run_benchmark(self.benchmark, options, control=control, open_executor=open_executor, spending=spending)
        )


def carry_out(
    plan: RunPlan, options: "RunOptions", outcome: OutcomeFlags, cluster: "Cluster | None", *, dry_run: bool
) -> int:
    """Run a benchmark from the command line, and return the exit code."""
    from etapp_langgraph.runner.runner import fresh_folder

    check_gates_early(plan.benchmark, options, outcome)
    if dry_run:
        print_estimate(plan.estimate(options), outcome.as_json)
        return 0
    options = replace(options, out=options.out or fresh_folder(plan.benchmark))
    with showing_progress(options) as watched:
        run = plan.run(watched, cluster)
    return conclude(run, outcome)


def check_gates_early(benchmark: "Benchmark", options: "RunOptions", outcome: OutcomeFlags) -> None:
    from etapp_langgraph.runner.manifest import new_manifest

    case_ids = [card.case_id for card in benchmark.cards]
    require_usable_gates(new_manifest(benchmark, options), case_ids, options.out, outcome)


def require_usable_gates(manifest: "Manifest", case_ids: list[str], out: Path | None, outcome: OutcomeFlags) -> None:
    """A gate that cannot be read must not come to light after the run has been paid for."""
    from etapp_langgraph.results.gates import check_max_drop, parse_gates, require_comparable

    parse_gates(outcome.fail_under or (), dimensions=manifest.dimensions, judges=[j.name for j in manifest.judges])
    check_max_drop(outcome.max_drop, outcome.baseline)
    if outcome.baseline is not None:
        require_comparable(outcome.baseline, manifest, case_ids, out)


@contextlib.contextmanager
def showing_progress(options: "RunOptions") -> Iterator["RunOptions"]:
    """Progress goes to stderr, and so does whatever an agent prints, which would spoil --json."""
    from rich import progress

    columns = (
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        "{task.description}",
        progress.TimeRemainingColumn(),
    )
    bar = progress_bar(*columns, refresh_per_second=4)
    task, tenths = bar.add_task("starting", total=None), 0

    def show(state: "Progress") -> None:
        nonlocal tenths
        errors = f", {state.errors} failed" if state.errors else ""
        bar.update(task, completed=state.done, total=state.total, description=f"episodes{errors}")
        tenths, before = state.done * 10 // max(state.total, 1), tenths
        if bar.disable and tenths > before:
            say(f"{state.done}/{state.total} episodes{errors}", stderr=True)

    def resumed(folder: Path, episodes: int) -> None:
        say(f"Resuming {folder}: {episodes} finished episodes are kept.", stderr=True)

    try:
        with bar, contextlib.redirect_stdout(sys.stderr):
            yield replace(options, on_progress=show, on_warning=warn, on_resume=resumed)
    except KeyboardInterrupt:
        say(f"Interrupted. What finished is kept in {options.out}, to resume.", stderr=True)
        raise SystemExit(INTERRUPTED) from None


def conclude(run: "Run", outcome: OutcomeFlags) -> int:
    from etapp_langgraph.results.gates import check_gates

    summary = run.summary
    if outcome.as_json:
        print_json(summary)
    else:
        print_summary(run)
    gates = check_gates(run, fail_under=outcome.fail_under or (), baseline=outcome.baseline, max_drop=outcome.max_drop)
    print_gates(gates)
    if not all(gate.passed for gate in gates):
        return GATE_FAILED
    return 0 if is_whole(run) else UNFINISHED


def is_whole(run: "Run") -> bool:
    """Whether every planned episode was played and scored, a lift's control run included."""
    from etapp_langgraph.runner.runner import CONTROL_FOLDER
    from etapp_langgraph.runs.run import load_run

    summary = run.summary
    whole = summary["scored"] >= summary["planned"]
    return bool(whole and ("lift" not in summary or is_whole(load_run(run.path / CONTROL_FOLDER))))


def print_estimate(estimate: "JsonDict", as_json: bool) -> None:
    from etapp_langgraph.results.tables import Table

    if as_json:
        print_json(estimate)
        return
    rows = [
        [
            role,
            *(f"{estimate[role][name]:,}" for name in ("requests", "input_tokens", "output_tokens")),
            "give --price" if estimate[role]["cost"] is None else f"{estimate[role]['cost']:,.2f}",
        ]
        for role in ("agent", "judge")
    ]
    print_table(
        Table(
            title=f"Estimate for the {estimate['episodes']:,} episodes still to run",
            columns=["", "Requests", "Input tokens", "Output tokens", "Cost"],
            rows=rows,
            note=f"From {estimate['basis']}. No request was sent.",
        )
    )
