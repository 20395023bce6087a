"""The executor that sends a run's episodes and verdicts to Dask workers, and retries them if a worker dies."""

import asyncio
import concurrent.futures
import contextlib
import uuid
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import replace
from operator import methodcaller
from pathlib import Path
from typing import Any

from etapp_langgraph.agents.live_tools import DID_NOT_REACH, LiveToolsError
from etapp_langgraph.errors import EtappError
from etapp_langgraph.models import describe_error
from etapp_langgraph.runner.benchmark import Benchmark
from etapp_langgraph.runner.cluster.connection import Cluster
from etapp_langgraph.runner.cluster.jobs import ClusterJob, JobResult, RunSpec
from etapp_langgraph.runner.cluster.slots import JobSlots
from etapp_langgraph.runner.cluster.worker_state import do_job, end_run
from etapp_langgraph.runner.manifest import benchmark_identity
from etapp_langgraph.runner.options import RunOptions
from etapp_langgraph.runner.worker import Executor, Played, guard_of, model_capacity
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.run import CaseCard
from etapp_langgraph.schema.verdict import Verdict

_DEATHS_BEFORE_ISOLATION = 2
_RECOUNT_SECONDS = 1.0
_CLOSE_SECONDS = 5.0
_CRASHED = "it ended its worker's process even when it ran alone: a crash, a lack of memory or a blocked event loop"


class _Crashed(Exception):
    """The job ended a worker that was running nothing else."""


@contextlib.asynccontextmanager
async def cluster_executor(
    cluster: Cluster, build: Callable[[], Benchmark], benchmark: Benchmark, options: RunOptions
) -> AsyncIterator[Executor]:
    """`build` is pickled, and must give `benchmark` again in each worker."""
    executor = _ClusterExecutor(cluster, build, benchmark, options)
    try:
        yield executor
    finally:
        await executor.close()


class _ClusterExecutor:
    def __init__(
        self, cluster: Cluster, build: Callable[[], Benchmark], benchmark: Benchmark, options: RunOptions
    ) -> None:
        requests = options.requests
        if not isinstance(requests.cache, bool):
            requests = replace(requests, cache=Path(requests.cache).expanduser().absolute())
        self._spec = RunSpec(
            id=uuid.uuid4().hex,
            build=build,
            identity=benchmark_identity(benchmark),
            requests=requests,
            concurrency=options.concurrency,
            timeout=benchmark.timeout,
            folder=Path.cwd(),
            shares_terminal=bool(cluster.local_workers),
        )
        self._cluster, self._warn = cluster, options.on_warning
        self._personas = {card.case_id: card.persona for card in benchmark.cards}
        self._capacity = model_capacity(benchmark) or options.concurrency
        self._guard = guard_of(benchmark)
        self._workers = cluster.local_workers or 0
        self._slots = JobSlots(lambda: self._capacity * max(self._workers, 1))
        self._client: Any = None
        self._counting: asyncio.Task[None] | None = None
        self._adaptations: set[str] = set()
        self._dead: set[str] = set()
        self.concurrency = options.concurrency
        self.judges: Sequence[str] = [scorer.info.name for scorer in benchmark.scorers]

    @property
    def adaptations(self) -> Sequence[str]:
        return sorted(self._adaptations)

    async def prepare(self) -> None:
        """Set up every worker that is there. One that joins later sets itself up before its first job."""
        self._client = await self._cluster.client()
        if not (addresses := await self._addresses()):
            self._warn_of_no_workers()
        while not addresses:
            await asyncio.sleep(_RECOUNT_SECONDS)
            addresses = await self._addresses()
        if not self._cluster.local_workers:
            self._workers = len(addresses)
            self._counting = asyncio.create_task(self._keep_counting_workers())
        outcomes = await asyncio.gather(
            *(self._submit_with_retries(None, workers=[address], allow_other_workers=True) for address in addresses),
            return_exceptions=True,
        )
        for outcome in outcomes:
            if isinstance(outcome, _Crashed):
                raise EtappError("Workers keep dying as they load the agent. If memory is short, use fewer.") from None
            if isinstance(outcome, BaseException):
                raise outcome

    async def play(self, case_id: str, trial: int) -> Played:
        """Each worker guards against live tools by itself, so episodes must take turns here too."""
        if self._guard is None:
            return await self._play(case_id, trial)
        async with self._guard.episode():
            try:
                played = await self._play(case_id, trial)
            except EtappError as error:
                # A worker's error arrives as text.
                stop = LiveToolsError(str(error)) if DID_NOT_REACH in str(error) else error
                self._guard.follow(stop=stop)
                raise stop from None
            self._guard.follow(cleared=played.cleared)
            return played

    async def _play(self, case_id: str, trial: int) -> Played:
        try:
            played: Played = await self._submit_with_retries(methodcaller("play", case_id, trial))
        except _Crashed:
            persona = self._personas[case_id]
            return Played(Episode(case_id=case_id, trial=trial, persona=persona, stop_reason="error", error=_CRASHED))
        return played

    async def score(self, judge: str, card: CaseCard, episode: Episode) -> Verdict:
        try:
            verdict: Verdict = await self._submit_with_retries(methodcaller("score", judge, card, episode))
        except _Crashed:
            return Verdict(case_id=episode.case_id, trial=episode.trial, judge=judge, unscored=_CRASHED)
        return verdict

    async def close(self) -> None:
        """Stop the episodes that are still running, which would go on spending, and free the workers' memory."""
        if self._counting:
            self._counting.cancel()
        if self._client:
            ending = asyncio.to_thread(self._client.run, end_run, self._spec.id, on_error="ignore")
            with contextlib.suppress(Exception):
                await asyncio.wait_for(ending, _CLOSE_SECONDS)

    async def _submit_with_retries(self, work: Any, **placement: Any) -> Any:
        """A dying worker loses all its jobs. A job counts as the cause only if a worker dies running it alone."""
        from distributed import KilledWorker

        deaths = 0
        while True:
            alone = deaths >= _DEATHS_BEFORE_ISOLATION
            try:
                async with self._slots.admit(alone=alone):
                    return await self._submit(ClusterJob(self._spec, max(self._workers, 1), work), placement)
            except KilledWorker as death:
                if alone:
                    raise _Crashed from None
                deaths += death.allowed_failures + 1
                if (address := death.last_worker.address) not in self._dead:
                    self._dead.add(address)
                    self._warn(f"The worker {address} died. What it was running starts again.")

    async def _submit(self, job: ClusterJob, placement: dict[str, Any]) -> Any:
        with self._naming_cluster_faults():
            future = self._client.submit(do_job, job, key=f"etapp-{uuid.uuid4().hex}", **placement)
            try:
                answer: JobResult = await asyncio.to_thread(_result, future)
            finally:
                future.release()
        if answer.fault:
            raise EtappError(answer.fault)
        self._adaptations.update(answer.adaptations)
        return answer.value

    async def _addresses(self) -> list[str]:
        with self._naming_cluster_faults():
            return list(await asyncio.to_thread(self._client.nthreads))

    async def _keep_counting_workers(self) -> None:
        # A lost scheduler also fails the jobs, and they report it.
        with contextlib.suppress(EtappError):
            while True:
                await asyncio.sleep(_RECOUNT_SECONDS)
                before, self._workers = self._workers, len(await self._addresses())
                self._slots.admit_waiting()
                if before and not self._workers:
                    self._warn_of_no_workers()

    def _warn_of_no_workers(self) -> None:
        self._warn("The cluster has no workers. Waiting for one to join.")

    @contextlib.contextmanager
    def _naming_cluster_faults(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise
        except Exception as error:
            advice = (
                "Its scheduler and workers need etapp-langgraph at this version."
                if self._client.status == "running" and not isinstance(error, OSError)
                else "Finished episodes are kept: run the same command again once it is back."
            )
            raise EtappError(f"The cluster failed ({describe_error(error)}). {advice}") from None


def _result(future: Any) -> Any:
    try:
        return future.result()
    except (asyncio.CancelledError, concurrent.futures.CancelledError):
        # Passed on as it is, this would look like the run's own cancellation.
        raise ConnectionError("the scheduler is gone, or has cancelled the job") from None
