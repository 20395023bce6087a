"""Scoring a saved run again, without running its agent."""

from collections.abc import Sequence
from pathlib import Path

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.benchmark import ChecksScorer
from etapp_langgraph.eval.judge.specs import Judges, resolve_judges
from etapp_langgraph.event_loop import blocking
from etapp_langgraph.runner.benchmark import Scorer
from etapp_langgraph.runner.manifest import with_judges
from etapp_langgraph.runner.options import Budget, RequestPolicy, RunListener, RunOptions
from etapp_langgraph.runner.runner import CONTROL_FOLDER, reporting, work_through
from etapp_langgraph.runner.spending import Spending
from etapp_langgraph.runner.worker import Worker
from etapp_langgraph.runs.run import Run, load_run
from etapp_langgraph.runs.store import RunStore
from etapp_langgraph.schema.verdict import CHECKS, Verdict
from etapp_langgraph.suites import as_suite
from etapp_langgraph.suites.suite import Suite


async def ajudge_run(
    run: Run | str | Path,
    judge: Judges = None,
    *,
    again: bool = False,
    suite: Suite | str | Path | None = None,
    concurrency: int = 16,
    requests: RequestPolicy | None = None,
    budget: Budget | None = None,
    listener: RunListener | None = None,
) -> Run:
    """Add judges' verdicts to a saved run, and rewrite its summary and report.

    Args:
        run: A run, or its folder.
        judge: As for `evaluate`. Episodes that a judge has already scored are skipped. None runs the checks again.
        again: Replace these judges' earlier verdicts.
        suite: For the checks, where the run's suite has moved or was built in code.
        concurrency: Verdicts at a time.
        requests: Retries, rate limit and reply cache.
        budget: Prices, and caps on the whole run's tokens or money.
        listener: A `RunListener`, which is told of progress and warnings.
    """
    options = RunOptions.of(locals())
    run, judges = load_run(run), resolve_judges(judge)
    if run.manifest.benchmark != "etapp":
        raise EtappError(f"{run.path} is a {run.manifest.benchmark} run, which has no key points to judge.")
    scorers = judges or [ChecksScorer(same_suite(run, suite))]
    spending, control = Spending(options.budget), run.path / CONTROL_FOLDER
    with RunStore.open(run.path) as store, reporting(store, lambda run: {}):
        await _score(store, scorers, options, spending, again=again or not judges)
        if control.is_dir():
            with RunStore.open(control) as control_store, reporting(control_store, lambda run: {}):
                await _score(control_store, scorers, options, spending, again=again or not judges)
    return load_run(run.path)


judge_run = blocking(ajudge_run, "judge_run")


async def _score(
    store: RunStore, scorers: Sequence[Scorer], options: RunOptions, spending: Spending, *, again: bool
) -> None:
    run, names = load_run(store.path), [scorer.info.name for scorer in scorers]
    judges = [scorer.info for scorer in scorers if scorer.info.name != CHECKS]
    manifest = with_judges(store.path, run.manifest, judges, replace=again)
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


def same_suite(run: Run, given: Suite | str | Path | None) -> Suite:
    saved = run.manifest.suite
    if given is None and saved.source is None:
        raise EtappError(f"The suite of {run.path} was built in code. Pass it as suite= to run its checks again.")
    suite = as_suite(given or saved.source)
    if suite.fingerprint != saved.fingerprint:
        raise EtappError(
            f"The suite {suite.name!r} has changed since this run (fingerprint {saved.fingerprint}, now "
            f"{suite.fingerprint}), so its checks no longer fit these episodes. Give the original with --suite."
        )
    return suite
