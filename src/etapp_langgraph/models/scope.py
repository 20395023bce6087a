"""The state that the model requests of one episode, or of one verdict, share."""

import threading
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

from etapp_langgraph.models.cache import ReplyCache, digest
from etapp_langgraph.models.throttle import Pacer, Throttle

Sleep = Callable[[float], Awaitable[None]]

_QUEUE_POLL = 0.02


class RequestScope:
    def __init__(self, case_id: str, trial: int, pacer: Pacer, cache: ReplyCache | None) -> None:
        self.cache = cache
        self.waited = 0.0
        """Seconds of backoff, pacing and timed-out requests, counted as each wait begins. No time limit counts them."""
        self._episode = (case_id, trial)
        self._pacer = pacer
        self._asked: Counter[str] = Counter()
        self._lock = threading.Lock()

    def cache_key(self, *request: Any) -> str:
        """A request that is repeated within a scope gets another key, since the caller wants another sample."""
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
