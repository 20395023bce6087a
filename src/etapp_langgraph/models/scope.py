"""The state that the model requests of one episode, or of one verdict, share."""

import math
import threading
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

from langchain_core.messages import AIMessage

from etapp_langgraph.models.cache import ReplyCache, digest
from etapp_langgraph.models.capacity import ServerQueue, Ticket
from etapp_langgraph.models.reply_check import TRUNCATION_NOTICE, ReplyCheck
from etapp_langgraph.models.throttle import Pacer, Throttle

Sleep = Callable[[float], Awaitable[None]]

_QUEUE_POLL = 0.02


class RequestScope:
    def __init__(
        self, case_id: str, trial: int, pacer: Pacer, cache: ReplyCache | None, notify: Callable[[str], None]
    ) -> None:
        self.cache = cache
        self.waited = 0.0
        """Seconds of backoff, pacing, queueing and timed-out requests. No time limit counts them."""
        self._episode = (case_id, trial)
        self._pacer, self._notify, self._began = pacer, notify, time.monotonic()
        self._prompt_sizes: dict[object, tuple[int, int]] = {}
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

    async def enter(self, gate: Throttle | ServerQueue, request: Any, sleep: Sleep) -> None:
        while not gate.try_enter(request):
            began = time.monotonic()
            await sleep(_QUEUE_POLL)
            self._excuse(time.monotonic() - began)

    def ticket(self, timeout: float | None) -> Ticket:
        """Earlier episodes go first, so that they finish one by one and a server can reuse their prompts."""
        return Ticket(self._began, timeout or math.inf, self._excuse)

    def look_for_truncation(self, check: ReplyCheck, reply: AIMessage) -> None:
        if check.seems_truncated(reply, self._prompt_sizes):
            self._notify(TRUNCATION_NOTICE)

    def _excuse(self, seconds: float) -> None:
        self.waited += seconds
