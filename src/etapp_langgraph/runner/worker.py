"""Playing and scoring single episodes. A worker saves nothing."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from langchain_core.runnables import RunnableConfig

from etapp_langgraph.agents.live_tools import LiveToolGuard
from etapp_langgraph.agents.monitor import SERVER_FAULTS
from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.event_loop import on_shared_loop
from etapp_langgraph.models import ModelUnavailable, RequestManager, classify, describe_error, explain_error, preflight
from etapp_langgraph.models.cache import cache_home
from etapp_langgraph.results.endings import fault_of
from etapp_langgraph.runner.benchmark import Benchmark, Scorer
from etapp_langgraph.runner.options import RequestPolicy, RunOptions
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Episode, Usage
from etapp_langgraph.schema.run import CaseCard
from etapp_langgraph.schema.verdict import Verdict


@dataclass(frozen=True)
class Played:
    episode: Episode
    wiring_warnings: tuple[str, ...] = ()
    unreachable: bool = False
    """It failed because the model's server did, through every retry."""
    wasted: Usage = Usage()  # noqa: RUF009
    """What the attempts that broke off before it spent."""
    cleared: bool = True
    """Whether the guard against live tools now lets episodes run side by side."""


class Executor(Protocol):
    """Who does a run's work: a `Worker` in this process, or a cluster of them."""

    concurrency: int

    @property
    def judges(self) -> Sequence[str]: ...

    @property
    def adaptations(self) -> Sequence[str]: ...

    async def prepare(self) -> None: ...

    async def play(self, case_id: str, trial: int) -> Played: ...

    async def score(self, judge: str, card: CaseCard, episode: Episode) -> Verdict: ...


ExecutorFactory = Callable[[Benchmark, RunOptions], contextlib.AbstractAsyncContextManager[Executor]]


@contextlib.asynccontextmanager
async def local_executor(benchmark: Benchmark, options: RunOptions) -> AsyncIterator[Executor]:
    yield Worker(benchmark.scorers, options, benchmark)


def guard_of(benchmark: Benchmark | None) -> LiveToolGuard | None:
    """Only a benchmark whose agent may bring tools of its own has one."""
    return getattr(benchmark, "guard", None)


def model_capacity(benchmark: Benchmark | None) -> int | None:
    """The most episodes that one process should play at once. More would spend their time limit in a model's queue."""
    caps = (getattr(model, "max_concurrency", None) for model in (benchmark.models if benchmark else ()))
    return min(filter(None, caps), default=None)


def request_manager(policy: RequestPolicy, concurrency: int) -> RequestManager:
    cache = cache_home() / "replies" if policy.cache is True else policy.cache
    return RequestManager(
        concurrency=concurrency,
        retries=policy.retries,
        request_timeout=policy.timeout,
        requests_per_minute=policy.per_minute,
        cache=Path(cache) if cache else None,
    )


class Worker:
    """Plays and scores episodes in this process, with retries. Without a benchmark, it only scores."""

    def __init__(self, scorers: Sequence[Scorer], options: RunOptions, benchmark: Benchmark | None = None) -> None:
        self._benchmark, self._retries = benchmark, options.requests.retries
        self._guard = guard_of(benchmark)
        self._models = benchmark.models if benchmark else ()
        # One for each event loop, since requests on a loop that an agent has blocked never give up their places.
        self._managers: dict[asyncio.AbstractEventLoop, RequestManager] = defaultdict(
            lambda: request_manager(options.requests, options.concurrency)
        )
        self._scorers = {scorer.info.name: scorer for scorer in scorers}
        self.concurrency = min(options.concurrency, model_capacity(benchmark) or options.concurrency)

    @property
    def judges(self) -> Sequence[str]:
        return list(self._scorers)

    @property
    def adaptations(self) -> Sequence[str]:
        return sorted({text for manager in list(self._managers.values()) for text in manager.adaptations})

    async def prepare(self) -> None:
        """Fail now on a missing key, an unreachable server or a model that cannot be fetched."""
        await on_shared_loop(self._prepare)

    async def play(self, case_id: str, trial: int, config: RunnableConfig | None = None) -> Played:
        """Our graphs retry single requests. A user's agent starts again in a fresh world, so that no write repeats."""
        async with self._guard.episode() if self._guard else contextlib.nullcontext():
            played = await on_shared_loop(lambda: self._play(case_id, trial, config))
        return replace(played, cleared=self._guard.cleared) if self._guard else played

    async def score(self, judge: str, card: CaseCard, episode: Episode) -> Verdict:
        return await on_shared_loop(lambda: self._score(judge, card, episode))

    @property
    def _manager(self) -> RequestManager:
        return self._managers[asyncio.get_running_loop()]

    async def _prepare(self) -> None:
        with self._manager.active():
            for model in self._models:
                await preflight(model)
            for scorer in self._scorers.values():
                if prepare := getattr(scorer, "prepare", None):
                    await prepare()
        if self._benchmark:
            await self._benchmark.prepare()

    async def _play(self, case_id: str, trial: int, config: RunnableConfig | None) -> Played:
        assert self._benchmark
        wasted, tries = Usage(), 0
        while True:
            with self._manager.active(case_id=case_id, trial=trial):
                attempt = await self._benchmark.play(case_id, trial, config)
            if self._guard:
                self._guard.check()
            cause = attempt.cause
            kind = classify(cause) if cause else None
            if cause and kind == "fatal":
                raise cause if isinstance(cause, ModelSetupError) else ModelSetupError(explain_error(cause))
            exhausted = isinstance(cause, ModelUnavailable) or (kind == "transient" and tries >= self._retries)
            if cause is None or kind != "transient" or exhausted:
                episode = _with_fault(attempt.episode, kind)
                return Played(episode, attempt.wiring_warnings, exhausted, wasted)
            if attempt.episode.usage.requests:
                wasted += attempt.episode.usage
            await asyncio.sleep(self._manager.backoff(tries, cause))
            tries += 1

    async def _score(self, judge: str, card: CaseCard, episode: Episode) -> Verdict:
        with self._manager.active(case_id=episode.case_id, trial=episode.trial):
            return await score_safely(self._scorers[judge], card, episode)


def _with_fault(episode: Episode, kind: str | None) -> Episode:
    """Record whose fault an error is. `kind` classifies the exception behind it, if there was one."""
    if episode.error is None or episode.fault:
        return episode
    fault = fault_of(episode) if kind is None else "infrastructure" if kind in SERVER_FAULTS else "agent"
    return episode.model_copy(update={"fault": fault})


async def score_safely(scorer: Scorer, card: CaseCard, episode: Episode) -> Verdict:
    """A scorer that fails leaves the episode unscored, unless no request of its can ever succeed."""
    about: JsonDict = {"case_id": episode.case_id, "trial": episode.trial, "judge": scorer.info.name}
    try:
        verdict = await scorer.score(card, episode)
    except ModelSetupError:
        raise
    except Exception as error:
        return Verdict(**about, unscored=describe_error(error))
    if not isinstance(verdict, Verdict):
        return Verdict(**about, unscored=f"the scorer returned {type(verdict).__name__}, not a Verdict")
    # A user's scorer that leaves out the trial must not have its verdict filed under trial 0.
    return verdict.model_copy(update=about)
