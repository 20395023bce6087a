"""Calibrating from Python."""

from pathlib import Path
from typing import Literal

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.judge.specs import Judges, resolve_judges
from etapp_langgraph.eval.reader.specs import ReaderLike, resolve_reader
from etapp_langgraph.runner.options import Budget, RequestPolicy, RunListener
from etapp_langgraph.runner.plan import RunPlan, plan_and_arun, plan_and_run
from etapp_langgraph.runs.run import MANIFEST, Run, load_run
from etapp_langgraph.runs.store import RunStore
from etapp_langgraph.schema.verdict import CHECKS
from etapp_langgraph.suites import as_suite
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.validation.calibration.benchmark import CalibrationBenchmark, LabelledBenchmark
from etapp_langgraph.validation.calibration.labelled import ALL_PARTS
from etapp_langgraph.validation.calibration.replay import CALIBRATION, ReplayBenchmark


def plan_calibration(
    judge: Judges = None,
    *,
    reader: ReaderLike | None = None,
    labelled: str | Path | None = None,
    suite: Suite | str | Path | None = None,
    half: Literal["tuning", "held-out"] | None = None,
    limit: int | None = None,
    seed: int = 0,
    concurrency: int | None = None,
    requests: RequestPolicy | None = None,
    budget: Budget | None = None,
    out: str | Path | None = None,
    listener: RunListener | None = None,
) -> RunPlan:
    """Measure how often the checks, a reader or a judge mark wrongly. The figures are in `summary["calibration"]`.

    A judge is tested on scripted transcripts, unless `labelled` or `reader` is given. All else uses labelled ones.

    Args:
        judge: A chat model, a spec, a `KeyPointJudge`, or a list of them.
        reader: As for `evaluate`. The checks are then measured with this reader.
        labelled: Natural transcripts with labels: "tuning", "frozen", "all" (both, reported apart), or your own file.
        suite: A suite with reference solutions and checks, or what `load_suite` takes. The default is the bundled one.
        half: Only this half of the scripted tasks. Improve a judge on "tuning", and report it on "held-out".
        limit: How many cases to build transcripts from, about eight each. The default is one case of each task.
            With labelled transcripts, how many of them to use.
        seed: Decides the cases, and the flaw that each is given.
        concurrency: Verdicts at a time. By default 16, or as many as a local server can answer.
        requests: Retries, rate limit and reply cache.
        budget: Prices, and caps on tokens or money.
        out: The run folder; a new one under `runs/` by default. The same folder and settings resume a calibration.
        listener: A `RunListener`, which is told of progress and warnings.

    Raises:
        EtappError: The input or set-up is wrong, or no model request can succeed. Finished verdicts are kept.
    """
    arguments = dict(locals())
    loaded = as_suite(suite)
    judges = resolve_judges(judge, loaded)
    benchmark: ReplayBenchmark
    if labelled is None and reader is None and (judges or half):
        benchmark = CalibrationBenchmark(loaded, judges, half, limit, seed)
    elif half:
        raise EtappError("--half divides the scripted transcripts. For labelled ones, use --labelled tuning or frozen.")
    else:
        benchmark = LabelledBenchmark(loaded, judges, labelled or ALL_PARTS, limit, seed, resolve_reader(reader))
    plan = _CalibrationPlan.of(plan_calibration, arguments, benchmark)
    _require_same_calibration(benchmark, plan.options.out)
    return plan


calibrate = plan_and_run(plan_calibration, "calibrate")
acalibrate = plan_and_arun(plan_calibration, "acalibrate")


class _CalibrationPlan(RunPlan):
    async def arun(self) -> Run:
        if (self.out / MANIFEST).exists() and _is_unscored_calibration(load_run(self.out)):
            # Nothing was paid for, say because the model's name was misspelt, so any settings may follow.
            with RunStore.open(self.out) as store:
                store.discard()
        return await super().arun()


def _is_unscored_calibration(run: Run) -> bool:
    return run.manifest.benchmark == CALIBRATION and not _has_scores(run)


def _require_same_calibration(benchmark: ReplayBenchmark, out: Path | None) -> None:
    """Refuse a folder that holds a different run, with a message about calibration."""
    if out is None or not (out / MANIFEST).exists():
        return
    saved = load_run(out)
    if saved.manifest.benchmark != CALIBRATION:
        raise EtappError(f"{out} holds a run of an agent. Use another --out for the calibration.")
    before = {judge.name: judge.settings for judge in saved.manifest.judges}
    if before != {judge.info.name: judge.info.settings for judge in benchmark.judges} and _has_scores(saved):
        raise EtappError(
            f"{out} holds a calibration of {', '.join(before)}, and resumes only with the same judges and settings. "
            "Use another --out: the same --seed gives the same transcripts."
        )


def _has_scores(run: Run) -> bool:
    return any(verdict.judge != CHECKS and verdict.scores is not None for verdict in run.verdicts())
