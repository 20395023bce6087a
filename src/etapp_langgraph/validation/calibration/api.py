"""Calibrating from Python."""

from pathlib import Path
from typing import Literal

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.judge.specs import Judges, resolve_judges
from etapp_langgraph.event_loop import blocking
from etapp_langgraph.runner.options import Budget, RequestPolicy, RunOptions
from etapp_langgraph.runner.runner import run_benchmark
from etapp_langgraph.runs.run import MANIFEST, Run, load_run
from etapp_langgraph.runs.store import RunStore
from etapp_langgraph.schema.verdict import CHECKS
from etapp_langgraph.suites import as_suite
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.validation.calibration.benchmark import CALIBRATION, CalibrationBenchmark


async def acalibrate(
    judge: Judges,
    *,
    suite: Suite | str | Path | None = None,
    half: Literal["tuning", "held-out"] | None = None,
    limit: int | None = None,
    seed: int = 0,
    concurrency: int = 16,
    requests: RequestPolicy | None = None,
    budget: Budget | None = None,
    out: str | Path | None = None,
) -> Run:
    """Test judges on transcripts whose truth is known. The figures are in the run's `summary["calibration"]`.

    Args:
        judge: A chat model, a spec, a `KeyPointJudge`, or a list of them.
        suite: A suite with reference solutions and checks, or what `load_suite` takes. The default is the bundled one.
        half: Only this half of the tasks. Improve a judge on "tuning", and report it on "held-out".
        limit: How many cases to build transcripts from, about eight each. The default is one case of each task.
        seed: Decides the cases, and how each is spoilt.
        concurrency: Verdicts at a time.
        requests: Retries, rate limit and reply cache.
        budget: Prices, and caps on tokens or money.
        out: The run folder; a new one under `runs/` by default. The same folder and settings resume a calibration.

    Raises:
        EtappError: The input or set-up is wrong, or no model request can succeed. Finished verdicts are kept.
    """
    options = RunOptions.of(out=out, concurrency=concurrency, requests=requests, budget=budget)
    benchmark = CalibrationBenchmark(as_suite(suite), resolve_judges(judge), half, limit, seed)
    return await run_calibration(benchmark, options)


calibrate = blocking(acalibrate, "calibrate")


async def run_calibration(benchmark: CalibrationBenchmark, options: RunOptions) -> Run:
    saved = saved_calibration(benchmark, options.out)
    if saved and not _has_scores(saved):
        # Nothing was paid for, say because the model's name was misspelt, so any settings may follow.
        with RunStore.open(saved.path) as store:
            store.discard()
    return await run_benchmark(benchmark, options)


def saved_calibration(benchmark: CalibrationBenchmark, out: Path | None) -> Run | None:
    """Raises if the folder holds anything else. So would the runner, but with advice that fits only an agent's run."""
    if out is None or not (out / MANIFEST).exists():
        return None
    saved = load_run(out)
    if saved.manifest.benchmark != CALIBRATION:
        raise EtappError(f"{out} holds a run of an agent. Use another --out for the calibration.")
    before = {judge.name: judge.settings for judge in saved.manifest.judges}
    if before != {judge.info.name: judge.info.settings for judge in benchmark.judges} and _has_scores(saved):
        raise EtappError(
            f"{out} holds a calibration of {', '.join(before)}, and resumes only with the same judges and settings. "
            "Use another --out: the same --seed gives the same transcripts."
        )
    return saved


def _has_scores(run: Run) -> bool:
    return any(verdict.judge != CHECKS and verdict.scores is not None for verdict in run.verdicts())
