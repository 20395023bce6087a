"""What passes between a run and its workers. It holds no key and no model: a worker builds its own."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from etapp_langgraph.runner.benchmark import Benchmark
from etapp_langgraph.runner.options import RequestPolicy
from etapp_langgraph.runner.worker import Worker
from etapp_langgraph.schema.base import JsonDict


@dataclass(frozen=True)
class RunSpec:
    """A run, as a worker needs to know it."""

    id: str
    build: Callable[[], Benchmark]
    blueprint: JsonDict
    """What `build` must give, if results are to be those of the run's own process."""
    requests: RequestPolicy
    concurrency: int
    timeout: float | None
    folder: Path
    """Where relative paths start."""
    shares_terminal: bool


@dataclass(frozen=True)
class ClusterJob:
    brief: RunSpec
    workers: int
    """How many share the run's rate limit at present."""
    work: Callable[[Worker], Coroutine[Any, Any, Any]] | None
    """None only sets the worker up."""


@dataclass(frozen=True)
class JobResult:
    """A fault travels as text with its keys hidden. Dask would log a raised one whole."""

    value: Any = None
    adaptations: tuple[str, ...] = ()
    fault: str | None = None
