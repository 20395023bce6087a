"""A run that is set up and checked but not started. Every function and command that fills a run folder uses one."""

import asyncio
import contextlib
import functools
import inspect
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ParamSpec, Self

from etapp_langgraph.event_loop import run_sync
from etapp_langgraph.runner.benchmark import Benchmark
from etapp_langgraph.runner.cluster import Cluster, cluster_executor, pack_arguments
from etapp_langgraph.runner.estimate import added_estimates, estimate
from etapp_langgraph.runner.options import RUN_ARGUMENTS, RunListener, RunOptions
from etapp_langgraph.runner.runner import CONTROL_FOLDER, run_benchmark, unused_folder
from etapp_langgraph.runner.spending import Spending
from etapp_langgraph.runner.worker import Executor, local_executor
from etapp_langgraph.runs.run import Run
from etapp_langgraph.schema.base import JsonDict

Params = ParamSpec("Params")


@dataclass(frozen=True)
class RunPlan:
    """A run that has not started: nothing is written and no request is sent until `run()` or `arun()`.

    `out`, `estimate`, `run` and `arun` are public.
    """

    benchmark: Benchmark
    options: RunOptions
    control: Benchmark | None = None
    """The comparison run: with another persona's memory or none (`lift`), or with the preference stated (`gap`)."""
    cluster: Cluster | None = None
    rebuild: Callable[[], "RunPlan"] | None = None
    """Makes this plan again in a worker's process."""
    spending: Spending | None = None
    """Set where several runs share one budget."""

    @classmethod
    def of(
        cls,
        planner: Callable[..., "RunPlan"],
        arguments: Mapping[str, Any],
        benchmark: Benchmark,
        control: Benchmark | None = None,
    ) -> Self:
        """The plan for the call `planner(**arguments)`. Each worker repeats that call, so it gets every argument."""
        plan = cls(benchmark, RunOptions.of(arguments), control)
        workers, scheduler = arguments.get("workers"), arguments.get("scheduler")
        if workers is None and scheduler is None:
            return plan
        cluster = Cluster(workers=workers, scheduler=scheduler, concurrency=plan.options.concurrency)
        sent = {name: value for name, value in arguments.items() if name not in RUN_ARGUMENTS}
        return replace(plan, cluster=cluster, rebuild=pack_arguments(planner, {**sent, "listener": _Silent()}))

    @functools.cached_property
    def out(self) -> Path:
        """The run folder: the one that was given, or a new name under `runs/`."""
        manifest = self.benchmark.manifest
        return self.options.out or unused_folder(str(manifest.settings.get("agent", manifest.benchmark)))

    def estimate(self) -> JsonDict:
        """The `episodes` still to run, and the requests, tokens and cost expected of the `agent` and the `judge`."""
        own = estimate(self.benchmark, self.options)
        if self.control is None:
            return own
        out = self.options.out and self.options.out / CONTROL_FOLDER
        return added_estimates(own, estimate(self.control, replace(self.options, out=out)))

    def run(self) -> Run:
        """Run and score the episodes that the folder lacks, and return the run."""
        return run_sync(self.arun(), runs_agents=True)

    async def arun(self) -> Run:
        """The same as `run`, for async code."""
        opened = contextlib.ExitStack()
        if self.cluster:
            opened.enter_context(self.cluster)
        try:
            return await run_benchmark(self.benchmark, self.control, self.out, self.options, self._open, self.spending)
        finally:
            if self.cluster:
                await asyncio.to_thread(opened.close)

    async def check_setup(self) -> None:
        """Fail now on a missing key, an unreachable server or a model that cannot be loaded."""
        async with self._open(self.benchmark, self.options) as executor:
            await executor.prepare()

    def _open(self, benchmark: Benchmark, options: RunOptions) -> contextlib.AbstractAsyncContextManager[Executor]:
        if self.cluster is None or self.rebuild is None:
            return local_executor(benchmark, options)
        build = functools.partial(_rebuilt, self.rebuild, "control" if benchmark is self.control else "benchmark")
        return cluster_executor(self.cluster, build, benchmark, options)


def _rebuilt(rebuild: Callable[[], RunPlan], part: str) -> Any:
    return getattr(rebuild(), part)


class _Silent(RunListener):
    """A worker's listener. It drops warnings, which the process that started the run has already given."""

    def on_warning(self, message: str) -> None:
        pass


def plan_and_run(planner: Callable[Params, RunPlan], name: str) -> Callable[Params, Run]:
    """A function that makes a plan and runs it. It has the planner's arguments and docstring."""

    def run(*args: Params.args, **kwargs: Params.kwargs) -> Run:
        return planner(*args, **kwargs).run()

    _describe_like(planner, run, name)
    return run


def plan_and_arun(planner: Callable[Params, RunPlan], name: str) -> Callable[Params, Coroutine[Any, Any, Run]]:
    """The same as `plan_and_run`, for async code."""

    async def arun(*args: Params.args, **kwargs: Params.kwargs) -> Run:
        return await planner(*args, **kwargs).arun()

    _describe_like(planner, arun, name)
    return arun


def _describe_like(planner: Callable[..., RunPlan], function: Any, name: str) -> None:
    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = planner.__module__, planner.__doc__
    function.__annotations__ = {**planner.__annotations__, "return": Run}
    function.__signature__ = inspect.signature(planner).replace(return_annotation=Run)
