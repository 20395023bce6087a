"""The requests in flight at one server: how many it answers at once, and how long each has only been queueing."""

import ipaddress
import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

# Replies that take no longer than this are not worth measuring, and a queue this long does no harm.
_QUICK_REPLY, _HARMLESS_QUEUE = 1.5, 4.0
_ENOUGH_THROUGHPUT = 0.85
_ROUNDS_BETWEEN_LOWER_TRIALS = 13


def server_key(url: str) -> tuple[str, bool]:
    """One name for all the ways to write a server's address, and whether it is on this machine or a private network."""
    parts = urlsplit(url if "//" in url else f"//{url}")
    host = parts.hostname or ""
    try:
        address = ipaddress.ip_address(host)
        host, is_local = "localhost" if address.is_loopback else host, not address.is_global
    except ValueError:
        is_local = "." not in host or host.endswith((".local", ".lan", ".internal"))
    return host + (f":{parts.port}" if parts.port else ""), is_local


@dataclass(eq=False)
class Ticket:
    """One request's place at a server. Requests with a lower `rank` go first."""

    rank: float
    timeout: float
    on_queued: Callable[[float], None] = lambda seconds: None
    """Told of time that the request may have spent behind another at the server."""
    sent: float = 0.0
    waiting_since: float = 0.0
    """When it was sent, or when the server last answered a request that may have been ahead of it."""
    may_be_behind: int = 0
    round: int = -1


@dataclass
class _Tally:
    replies: int = 0
    busy_seconds: float = 0.0
    """The time for which the server had any request."""
    latency: float = 0.0
    """Summed over `timed` replies."""
    timed: int = 0


class ServerQueue:
    """Safe across threads and event loops.

    With `find_capacity`, requests start one at a time. After each round of replies the limit rises, for as long as
    the server answers quickly or its throughput grows. It settles on the lowest limit that has nearly the best
    throughput, and now and then tries half or twice that.
    """

    def __init__(
        self,
        ceiling: int,
        *,
        find_capacity: bool = False,
        on_found: Callable[[int], None] = lambda capacity: None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.limit = 1 if find_capacity else math.inf
        self._ceiling, self._finding, self._on_found, self._clock = ceiling, find_capacity, on_found, clock
        self._waiting: dict[Ticket, None] = {}
        self._in_flight: dict[Ticket, None] = {}
        self._by_limit: dict[int, _Tally] = defaultdict(_Tally)
        self._round, self._tally, self._was_full, self._settled_rounds = 0, _Tally(), False, 0
        self._last_event, self._reported = 0.0, False
        self._lock = threading.Lock()

    def try_enter(self, ticket: Ticket, *, force: bool = False) -> bool:
        """Whether the request may go now. If not, it keeps its place until it asks again or leaves."""
        with self._lock:
            self._waiting.setdefault(ticket)
            ahead = sum(other.rank < ticket.rank for other in self._waiting)
            if self.limit < self._ceiling and len(self._in_flight) + ahead >= self.limit and not force:
                return False
            del self._waiting[ticket]
            ticket.sent = ticket.waiting_since = self._tick()
            # A server need not answer in order, but a request that is passed over this often is lost.
            ticket.may_be_behind, ticket.round = 2 * self._ceiling, self._round
            self._in_flight[ticket] = None
            self._was_full = self._was_full or len(self._in_flight) >= self.limit
            return True

    def seconds_left(self, ticket: Ticket) -> float:
        """Until the request has timed out. Time in which the server was answering others does not count."""
        return ticket.waiting_since + ticket.timeout - self._clock()

    def leave(self, ticket: Ticket, *, answered: bool = False) -> None:
        with self._lock:
            self._waiting.pop(ticket, None)
            if ticket not in self._in_flight:
                return
            now = self._tick()
            del self._in_flight[ticket]
            if not answered:
                return
            for other in self._in_flight:
                if other.may_be_behind:
                    if self._finding:
                        other.on_queued(now - other.waiting_since)
                    other.waiting_since, other.may_be_behind = now, other.may_be_behind - 1
            if self._finding:
                self._measure(ticket, now)

    def _tick(self) -> float:
        now = self._clock()
        if self._in_flight:
            self._tally.busy_seconds += now - self._last_event
        self._last_event = now
        return now

    def _measure(self, ticket: Ticket, now: float) -> None:
        tally, limit = self._tally, int(self.limit)
        tally.replies += 1
        if ticket.round == self._round:
            tally.latency, tally.timed = tally.latency + now - ticket.sent, tally.timed + 1
        if tally.timed < (max(limit, 4) if self._round else 1):
            return
        # A round in which fewer requests were wanted than allowed says nothing about the limit.
        if self._was_full and tally.busy_seconds > 0:
            total = self._by_limit[limit]
            for name, value in vars(tally).items():
                setattr(total, name, getattr(total, name) + value)
            self.limit = min(self._next_limit(limit, ticket.timeout), self._ceiling)
        self._round, self._tally, self._was_full = self._round + 1, _Tally(), False

    def _next_limit(self, limit: int, timeout: float) -> int:
        latencies = {tried: tally.latency / tally.timed for tried, tally in self._by_limit.items()}
        if all(latency <= min(_QUICK_REPLY, timeout / 8) for tried, latency in latencies.items() if tried >= limit):
            # As many as would make a harmless queue even at a server that answers one at a time.
            return max(2 * limit, int(limit * min(_HARMLESS_QUEUE, timeout / 4) / max(latencies[limit], 1e-3)))
        throughput = {tried: tally.replies / tally.busy_seconds for tried, tally in self._by_limit.items()}
        best = max(throughput.values())
        enough = min(tried for tried, rate in throughput.items() if rate >= best * _ENOUGH_THROUGHPUT)
        # By Little's law, this many requests at once give the best throughput if none of them waits.
        needed = max(1, round(best * min(latencies.values())))
        if needed <= enough / 2 and needed not in throughput:
            return needed
        # Replies vary in length, so it takes four times the requests for no gain to show a full server.
        highest = max(throughput)
        has_time = latencies[highest] < timeout / 4
        if enough == highest or (highest < min(4 * enough, self._ceiling) and has_time):
            return 2 * highest
        self._settled_rounds += 1
        if not self._reported and enough <= self._ceiling / 4:
            self._reported = True
            self._on_found(enough)
        # Trials of a higher limit become rarer as the run goes on.
        if self._settled_rounds > 1 and self._settled_rounds.bit_count() == 1:
            return 2 * enough
        return max(1, enough // 2) if self._settled_rounds % _ROUNDS_BETWEEN_LOWER_TRIALS == 0 else enough
