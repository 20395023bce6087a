"""One episode's or one verdict's share of a run's traffic."""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from etapp_langgraph.models.cache import ReplyCache, digest
from etapp_langgraph.models.throttle import Pacer, Throttle

T = TypeVar("T")
Sleep = Callable[[float], Awaitable[None]]

_QUEUE_POLL = 0.02


class RequestScope:
    def __init__(self, case_id: str, trial: int, pacer: Pacer, cache: ReplyCache | None) -> None:
        self.cache = cache
        self.waited = 0.0
        """Seconds of backoff, pacing and timed-out requests, counted as each wait begins. Not the agent's doing."""
        self._episode = (case_id, trial)
        self._pacer = pacer
        self._asked: Counter[str] = Counter()
        self._lock = threading.Lock()

    def cache_key(self, *request: Any) -> str:
        """Asking the same thing again within a scope is a wish for another sample, so it has another key."""
        content = digest(self._episode, *request)
        with self._lock:
            self._asked[content] += 1
            return digest(content, self._asked[content])

    async def wait(self, seconds: float, sleep: Sleep) -> None:
        if seconds > 0:
            self.waited += seconds
            await sleep(seconds)

    async def pace(self, sleep: Sleep) -> None:
        await self.wait(self._pacer.reserve(), sleep)

    async def enter(self, throttle: Throttle, request: object, sleep: Sleep) -> None:
        while not throttle.try_enter(request):
            await self.wait(_QUEUE_POLL, sleep)


async def blocking_sleep(seconds: float) -> None:
    time.sleep(seconds)


def run_blocking(steps: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine whose every await blocks instead of suspending. Sync and async callers thus share one body."""
    try:
        steps.send(None)
    except StopIteration as finished:
        result: T = finished.value
        return result
    raise RuntimeError("a blocking call tried to suspend")


def in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
