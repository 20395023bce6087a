"""The code that runs in a Dask worker's process: it builds the benchmark once, then does the run's jobs."""

import asyncio
import contextlib
import gc
import os
import sys
import sysconfig
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from etapp_langgraph.errors import EtappError
from etapp_langgraph.event_loop import run_aside
from etapp_langgraph.models import describe_error
from etapp_langgraph.runner.benchmark import Benchmark
from etapp_langgraph.runner.cluster.jobs import ClusterJob, JobResult, RunSpec
from etapp_langgraph.runner.manifest import require_identity
from etapp_langgraph.runner.options import RunOptions
from etapp_langgraph.runner.worker import Played, Worker, model_capacity
from etapp_langgraph.runs.jsonl import encode
from etapp_langgraph.schema.episode import Episode

_ABANDONED_AFTER = 300.0
_SHORTEST_WAIT = 5.0


async def do_job(job: ClusterJob) -> JobResult:
    """The Dask task. The work runs on another loop than Dask's, so that a busy agent cannot silence the worker."""
    from distributed import get_worker

    worker, timeout = get_worker(), job.spec.timeout
    wait = None if timeout is None else max(timeout * 1.25, _SHORTEST_WAIT)
    answer = run_aside(_worker_state(worker).answer(job))
    while not await _ends_within(answer, wait):
        # Only a main thread can be interrupted, so nothing else frees a loop that an agent blocks. Dask's nanny
        # starts a new process, and the run treats this as a crash.
        if not await _ends_within(run_aside(asyncio.sleep(0)), wait):
            os._exit(1)
    if answer.cancelled():
        return JobResult(fault="The run has ended.")
    if error := answer.exception():
        cause = str(error) if isinstance(error, EtappError) else describe_error(error)
        return JobResult(fault=cause if job.spec.shares_terminal else f"On the worker {worker.address}: {cause}")
    return answer.result()


async def end_run(run_id: str, dask_worker: Any) -> None:
    await run_aside(_worker_state(dask_worker).end(run_id))


async def _ends_within(future: asyncio.Future[Any], seconds: float | None) -> bool:
    await asyncio.wait([future], timeout=seconds)
    return future.done()


def _worker_state(dask_worker: Any) -> "_WorkerState":
    if __name__ not in dask_worker.extensions:
        dask_worker.extensions[__name__] = _WorkerState()
    worker_state: _WorkerState = dask_worker.extensions[__name__]
    return worker_state


class _WorkerState:
    """The runs that one worker process is serving. A cluster's worker serves many in its life."""

    def __init__(self) -> None:
        self._sessions: dict[str, _Session] = {}
        self._ended: set[str] = set()
        self._home, self._path, self._modules = Path.cwd(), list(sys.path), set(sys.modules)

    async def answer(self, job: ClusterJob) -> JobResult:
        spec = job.spec
        if spec.id in self._ended:
            raise asyncio.CancelledError
        if spec.id not in self._sessions:
            self._enter_folder(spec)
            self._sessions[spec.id] = _Session(job)
        return await self._sessions[spec.id].answer(job)

    async def end(self, run_id: str) -> None:
        self._ended.add(run_id)
        if run_id in self._sessions:
            await self._sessions.pop(run_id).cancel()
            # A local model's weights must be gone before the next run loads its own.
            gc.collect()
        if not self._sessions:
            with contextlib.suppress(OSError):
                os.chdir(self._home)

    def _enter_folder(self, spec: RunSpec) -> None:
        self._sessions = {name: session for name, session in self._sessions.items() if not session.abandoned}
        if others := {session.folder for session in self._sessions.values()} - {spec.folder}:
            raise EtappError(
                f"It serves a run that was started in {others.pop()}, and a process has one working folder. "
                "Wait for that run or, if it was killed, restart the workers."
            )
        os.chdir(spec.folder if spec.folder.is_dir() else self._home)
        if spec.shares_terminal:
            # What an agent prints would spoil --json.
            os.dup2(2, 1)
        self._unload_user_modules()

    def _unload_user_modules(self) -> None:
        """The user's files may have been edited since an earlier run imported them."""
        lasting = [Path(sysconfig.get_path("stdlib")), Path(__file__).parents[3]]
        sys.path[:] = self._path
        for name in sys.modules.keys() - self._modules:
            file = Path(getattr(sys.modules[name], "__dict__", {}).get("__file__") or "")
            installed = {"site-packages", "dist-packages"} & set(file.parts) or any(map(file.is_relative_to, lasting))
            if file.suffix == ".py" and file.is_absolute() and not installed:
                del sys.modules[name]


class _Session:
    """One run's benchmark, built once."""

    def __init__(self, first: ClusterJob) -> None:
        self._spec, self.folder = first.spec, first.spec.folder
        self._workers: dict[int, Worker] = {}
        self._running: set[asyncio.Task[Any]] = set()
        self._last_used = time.monotonic()
        self._opening = asyncio.create_task(self._open(first.workers))

    @property
    def abandoned(self) -> bool:
        """A run whose process was killed never says that it has ended."""
        return not self._running and time.monotonic() - self._last_used > _ABANDONED_AFTER

    async def answer(self, job: ClusterJob) -> JobResult:
        task = asyncio.create_task(self._answer(job))
        self._running.add(task)
        try:
            return await task
        finally:
            self._running.discard(task)
            self._last_used = time.monotonic()

    async def cancel(self) -> None:
        tasks = [self._opening, *self._running]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _open(self, workers: int) -> tuple[Benchmark, asyncio.Semaphore]:
        benchmark = await asyncio.to_thread(self._build)
        await self._worker(benchmark, workers).prepare()
        return benchmark, asyncio.Semaphore(model_capacity(benchmark) or self._spec.concurrency)

    def _build(self) -> Benchmark:
        benchmark = self._spec.build()
        require_identity(benchmark, self._spec.identity)
        return benchmark

    async def _answer(self, job: ClusterJob) -> JobResult:
        benchmark, capacity = await asyncio.shield(self._opening)
        if job.work is None:
            return JobResult()
        async with capacity:
            worker = self._worker(benchmark, job.workers)
            value = await job.work(worker)
        if isinstance(value, Played):
            # An agent's messages may hold objects that cannot be pickled. This is what the folder would hold.
            value = replace(value, episode=Episode.model_validate_json(encode(value.episode)))
        return JobResult(value, tuple(worker.adaptations))

    def _worker(self, benchmark: Benchmark, workers: int) -> Worker:
        """A `Worker` with this process's share of the rate limit, which changes as workers join and leave."""
        if workers not in self._workers:
            policy, concurrency = self._spec.requests, self._spec.concurrency
            share = RunOptions(
                # A share of an `UpTo` is one too.
                concurrency=type(concurrency)(-(-concurrency // workers)),
                requests=replace(policy, per_minute=policy.per_minute and max(policy.per_minute / workers, 0.01)),
            )
            self._workers[workers] = Worker(benchmark.scorers, share, benchmark)
        return self._workers[workers]
