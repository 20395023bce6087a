"""Running a benchmark into a folder, from wherever an earlier attempt stopped."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from langchain_core.language_models import BaseChatModel

from etapp_langgraph.errors import EtappError, FileError
from etapp_langgraph.eval.agents.stalls import interrupt_stalls
from etapp_langgraph.eval.report import write_report
from etapp_langgraph.eval.runs.benchmark import Benchmark, Scorer
from etapp_langgraph.eval.runs.loop import daemon_threads
from etapp_langgraph.eval.runs.manifest import new_manifest, resumed_manifest, with_notes
from etapp_langgraph.eval.runs.options import RunOptions
from etapp_langgraph.eval.runs.run import CASES, Run, load_run
from etapp_langgraph.eval.runs.schedule import Job, Schedule, Steps
from etapp_langgraph.eval.runs.spending import Spending
from etapp_langgraph.eval.runs.store import RunStore, writing
from etapp_langgraph.eval.runs.worker import Worker
from etapp_langgraph.eval.summary import lift, write_summary
from etapp_langgraph.models import preflight
from etapp_langgraph.schema.base import JsonDict

CONTROL_FOLDER = "lift"


async def run_benchmark(benchmark: Benchmark, options: RunOptions, *, control: Benchmark | None = None) -> Run:
    """Play and score whatever the folder lacks, then write its summary and report.

    A `control` is the same benchmark with something withheld. It runs into a subfolder, on the same budget, and the
    summary reports the paired difference as `lift`.
    """
    out = options.out or fresh_folder(str(benchmark.manifest.settings.get("agent", benchmark.manifest.benchmark)))
    spending = Spending(options.budget)
    with daemon_threads(), _open_run(benchmark, out, options, spending) as store:
        if control is None:
            await _fill(benchmark, store, options, spending)
        else:
            with _open_run(control, out / CONTROL_FOLDER, options, spending) as control_store:
                if await _fill(benchmark, store, options, spending):
                    await _fill(control, control_store, options, spending)
    return load_run(out)


def fresh_folder(name: str) -> Path:
    label = re.sub(r"\W+", "-", name).strip("-").lower()[-40:]
    base = Path("runs") / f"{datetime.now():%Y%m%d-%H%M%S}-{label}"
    choices = (base.with_name(f"{base.name}-{n}") if n > 1 else base for n in itertools.count(1))
    return next(path for path in choices if not path.exists())


def write_results(run: Run, extras: JsonDict | None = None) -> None:
    """Write summary.json and report.html. A control run in the folder gives the summary its lift."""
    control = run.path / CONTROL_FOLDER
    if extras is not None and (control / CASES).exists():
        extras = {**extras, "lift": lift(run, load_run(control))}
    with writing(run.path):
        write_summary(run, extras)
        write_report(run)


async def check_models(models: Sequence[BaseChatModel], scorers: Sequence[Scorer], options: RunOptions) -> None:
    """Fail before any work starts on a missing key or an unreachable server."""
    judges = [model for scorer in scorers if isinstance(model := getattr(scorer, "model", None), BaseChatModel)]
    for model in (*models, *judges):
        await preflight(model)


@contextlib.contextmanager
def _open_run(benchmark: Benchmark, out: Path, options: RunOptions, spending: Spending) -> Iterator[RunStore]:
    with RunStore.open(out) as store:
        manifest = new_manifest(benchmark, options)
        if (saved := store.saved) and any(episode.error is None for episode in saved.episodes()):
            manifest = resumed_manifest(out, saved.manifest, manifest, same_agent=options.same_agent)
            spending.add_saved(saved)
        store.withdraw_results()
        store.write_manifest(manifest)
        store.write_cases(benchmark.cards)
        store.take_stock(retry_errors=True, judges=[scorer.info.name for scorer in benchmark.scorers])
        try:
            yield store
        except BaseException:
            run = load_run(out)
            if next(run.episodes(), None) is None:
                store.discard()
            else:
                # What finished is reported if it can be; the first fault is the one to show.
                with contextlib.suppress(FileError):
                    write_results(run, benchmark.summary_extras(run))
            raise
        run = load_run(out)
        write_results(run, benchmark.summary_extras(run))


async def _fill(benchmark: Benchmark, store: RunStore, options: RunOptions, spending: Spending) -> bool:
    """Returns whether every episode was reached."""
    run, cards = load_run(store.path), {card.case_id: card for card in benchmark.cards}
    if not cards:
        raise EtappError("No case matches this selection.")
    worker = Worker(benchmark, options.requests, options.concurrency)
    steps = Steps(
        judges=[scorer.info.name for scorer in benchmark.scorers],
        score=lambda judge, episode: worker.score(judge, cards[episode.case_id], episode),
        play=worker.play,
    )
    schedule = Schedule(store, steps, options, spending, total=len(cards) * options.trials)
    if store.played:
        options.on_resume(store.path, len(store.played))
    if schedule.finished:
        return True
    await check_models(benchmark.models, benchmark.scorers, options)
    await benchmark.prepare()
    keys = ((case_id, trial) for trial in range(options.trials) for case_id in cards)
    jobs: Iterator[Job] = itertools.chain(
        schedule.unscored(run.episodes()), (key for key in keys if key not in store.played)
    )
    # Episodes that queue for one local model would spend their time limit waiting.
    concurrency = min(getattr(model, "max_concurrency", None) or options.concurrency for model in benchmark.models or [0])
    try:
        with interrupt_stalls(benchmark.timeout):
            await schedule.work(jobs, min(concurrency, options.concurrency))
    finally:
        noted = with_notes(run.manifest, schedule.doubts, worker.adaptations)
        if noted != run.manifest:
            store.write_manifest(noted)
    if schedule.stop_cause:
        options.on_warning(f"Stopped early: {schedule.stop_cause}. To go on, run again with --out {store.path}.")
    return schedule.stop_cause is None
