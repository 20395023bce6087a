"""Scoring a saved run again, without running its agent."""

from collections.abc import Callable, Sequence
from pathlib import Path

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.judge.local import LocalJudge
from etapp_langgraph.eval.judge.specs import Judges, resolve_judges
from etapp_langgraph.eval.reader.scorer import READER
from etapp_langgraph.eval.rescore import require_key_points, rescore_run
from etapp_langgraph.eval.saved_suite import same_suite
from etapp_langgraph.event_loop import blocking
from etapp_langgraph.runner.benchmark import Scorer
from etapp_langgraph.runner.manifest import with_judges
from etapp_langgraph.runner.options import Budget, RequestPolicy, RunListener, RunOptions
from etapp_langgraph.runner.runner import CONTROL_FOLDER, reporting, work_through
from etapp_langgraph.runner.spending import Spending
from etapp_langgraph.runner.worker import Worker
from etapp_langgraph.runs.run import Run, load_run
from etapp_langgraph.runs.store import RunStore
from etapp_langgraph.schema.verdict import Verdict
from etapp_langgraph.suites.suite import Suite


async def ajudge_run(
    run: Run | str | Path,
    judge: Judges = None,
    *,
    again: bool = False,
    suite: Suite | str | Path | None = None,
    concurrency: int | None = None,
    requests: RequestPolicy | None = None,
    budget: Budget | None = None,
    listener: RunListener | None = None,
) -> Run:
    """Add judges' verdicts to a saved run, and rewrite its summary and report.

    Args:
        run: A run, or its folder.
        judge: As for `evaluate`. Episodes that a judge has already scored are skipped. None runs the checks again.
        again: Replace these judges' earlier verdicts.
        suite: For the checks and the local judge, where the run's suite has moved or was built in code.
        concurrency: Verdicts at a time. By default 16, or as many as a local server can answer.
        requests: Retries, rate limit and reply cache.
        budget: Prices, and caps on the whole run's tokens or money.
        listener: A `RunListener`, which is told of progress and warnings.
    """
    options = RunOptions.of(locals())
    run = load_run(run)
    judges = judges_for(run, judge, suite, options.on_warning)
    if not judges:
        if reader := run.manifest.settings.get(READER):
            raise EtappError(
                f"{run.path} was read by {reader['name']}. `etapp rescore --reader` runs its checks again."
            )
        return await rescore_run(run, same_suite(run, suite), None, options)
    spending, control = Spending(options.budget), run.path / CONTROL_FOLDER
    with RunStore.open(run.path) as store, reporting(store, lambda run: {}):
        await _score(store, judges, options, spending, again=again)
        # The control of a memory gap needs only its checks.
        if control.is_dir() and "memory" in load_run(control).manifest.settings:
            with RunStore.open(control) as control_store, reporting(control_store, lambda run: {}):
                await _score(control_store, judges, options, spending, again=again)
    return load_run(run.path)


judge_run = blocking(ajudge_run, "judge_run")


def judges_for(run: Run, judge: Judges, suite: Suite | str | Path | None, warn: Callable[[str], None]) -> list[Scorer]:
    """Only the local judge needs the suite. Its settings record whether it had one."""
    judges = resolve_judges(judge)
    require_key_points(run)
    if not any(isinstance(one, LocalJudge) for one in judges):
        return judges
    try:
        return resolve_judges(judges, same_suite(run, suite))
    except EtappError as error:
        if suite is not None:
            raise
        warn(f"The local judge works without the checks, and is less accurate. {error}")
        return judges


async def _score(
    store: RunStore, scorers: Sequence[Scorer], options: RunOptions, spending: Spending, *, again: bool
) -> None:
    run, names = load_run(store.path), [scorer.info.name for scorer in scorers]
    manifest = with_judges(store.path, run.manifest, [scorer.info for scorer in scorers], replace=again)
    worker = Worker(scorers, options)
    # Before anything is dropped or recorded: a judge that cannot be reached must leave the run as it was.
    await worker.prepare()
    first = await _first_verdicts(worker, run) if again else []
    store.withdraw_results()
    store.take_stock(retry_errors=False, judges=names, afresh=names if again else ())
    store.write_manifest(manifest.model_copy(update={"prices": {**options.budget.prices, **manifest.prices}}))
    for verdict in first:
        store.add(verdict)
        store.scored.setdefault(verdict.judge, set()).add((verdict.case_id, verdict.trial))
    spending.add_saved(run)
    try:
        await work_through(store, worker, run.cases, options, spending, total=len(store.played))
    finally:
        _remove_unused_judges(store, run)


async def _first_verdicts(worker: Worker, run: Run) -> list[Verdict]:
    """Score one episode before old verdicts are deleted: only a real request shows a spent quota or denied model."""
    episode = next((episode for episode in run.episodes() if episode.error is None), None)
    return (
        [await worker.score(judge, run.cases[episode.case_id], episode) for judge in worker.judges] if episode else []
    )


def _remove_unused_judges(store: RunStore, before: Run) -> None:
    """Remove a new judge that gave no verdict, such as a misspelt model, so that it gets no empty column."""
    run = load_run(store.path)
    kept = {*(judge.name for judge in before.manifest.judges), *(verdict.judge for verdict in run.verdicts())}
    judges = tuple(judge for judge in run.manifest.judges if judge.name in kept)
    if judges != run.manifest.judges:
        store.write_manifest(run.manifest.model_copy(update={"judges": judges}))
