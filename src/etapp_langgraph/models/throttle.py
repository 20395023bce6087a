"""How fast, and how many at once, requests may go. Safe across threads and event loops."""

import math
import threading
import time
from collections.abc import Callable


class Pacer:
    """Spaces requests evenly, first come first served."""

    def __init__(self, per_minute: float | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._interval = 60 / per_minute if per_minute else 0.0
        self._clock = clock
        self._next = -math.inf
        self._lock = threading.Lock()

    def reserve(self) -> float:
        """Take the next free moment, and return the seconds until it."""
        with self._lock:
            now = self._clock()
            start = max(now, self._next)
            self._next = start + self._interval
            return start - now


class Throttle:
    """Halves the requests in flight when a server says 429, and lets them grow back by one a round.

    Until then, and once it is back at `ceiling`, it holds nothing up: the caller sets the concurrency.
    """

    def __init__(self, ceiling: int) -> None:
        self.limit = math.inf
        self.successes = 0
        self._ceiling = ceiling
        self._waiting: dict[object, None] = {}
        self._in_flight: dict[object, int] = {}
        self._cuts = 0
        self._lock = threading.Lock()

    def try_enter(self, request: object) -> bool:
        """Whether `request` may go now. If not, it keeps its place in the queue until it asks again or leaves."""
        with self._lock:
            self._waiting.setdefault(request)
            if len(self._in_flight) + list(self._waiting).index(request) + 1 > self.limit:
                return False
            del self._waiting[request]
            self._in_flight[request] = self._cuts
            return True

    def leave(self, request: object, *, succeeded: bool = False, rate_limited: bool = False) -> None:
        with self._lock:
            self._waiting.pop(request, None)
            in_flight = len(self._in_flight)
            # Requests sent before the last cut say nothing about the new limit.
            current = self._in_flight.pop(request, None) == self._cuts
            self.successes += succeeded
            if rate_limited and current:
                self.limit = max(1.0, min(self.limit, self._ceiling, max(in_flight, self._ceiling / 2)) / 2)
                self._cuts += 1
            elif succeeded and current:
                self.limit += 1 / self.limit
                if self.limit >= self._ceiling:
                    self.limit = math.inf
