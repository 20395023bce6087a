"""Keeps an agent whose own tools reach real services from running them in episode after episode."""

import asyncio
import contextlib
import threading
from collections.abc import AsyncIterator, Collection, Iterable

from etapp_langgraph.agents.discovery import FoundTools
from etapp_langgraph.errors import EtappError
from etapp_langgraph.sandbox import Sandbox

DID_NOT_REACH = "their calls did not reach the sandbox"

_EPISODES_WITHOUT_TOOLS = 3
_POLL_SECONDS = 0.01


class LiveToolsError(EtappError):
    """The agent's own tools ran, and did not act on the sandbox."""


class LiveToolGuard:
    """Admits one episode at a time until the agent is known to act on the sandbox, and stops the run if it does not.

    Args:
        found: What the agent was seen to hold before it ran.
        suite_tools: The names of the suite's own tools. An agent's tool of such a name may still be live.
        remedy: What to do about live tools, where a stand-in is of no use.
    """

    def __init__(self, found: FoundTools, suite_tools: Collection[str], remedy: str = "") -> None:
        self.found, self._suite_tools, self._remedy = found, frozenset(suite_tools), remedy
        self._replaced = {tool.name for tool in found.stand_ins} - found.safe
        self._has_ours, self._own = found.has_ours, set(found.own)
        self._ran: list[str] = []
        self._reached: set[str] = set()
        self._sandboxes: set[Sandbox] = set()
        self._running = self._finished = 0
        self._cleared_elsewhere = False
        self._stop: EtappError | None = None
        # Episodes may come from several threads and event loops, as under the eval graph's `batch`.
        self._lock = threading.RLock()

    @property
    def cleared(self) -> bool:
        """Whether episodes may run side by side."""
        with self._lock:
            for sandbox in self._sandboxes:
                self._reached.update(call.name for call in sandbox.calls if call.via or call.name in sandbox.apis)
            self._has_ours = self._has_ours or bool(self._reached)
            has_no_tools = not self._own and self._finished >= _EPISODES_WITHOUT_TOOLS
            return self._cleared_elsewhere or (not self._possibly_live and (self._has_ours or has_no_tools))

    @contextlib.asynccontextmanager
    async def episode(self) -> AsyncIterator[None]:
        """Wait until an episode may start. Raises `LiveToolsError` once one has run live tools."""
        while not self._enter():
            await asyncio.sleep(_POLL_SECONDS)
        try:
            yield
        finally:
            with self._lock:
                self._review()
                self._running, self._finished = self._running - 1, self._finished + 1

    def check(self) -> None:
        """Call it after each attempt at an episode."""
        with self._lock:
            self._review()
            if self._stop:
                raise self._stop

    def follow(self, *, cleared: bool = False, stop: EtappError | None = None) -> None:
        """Take over what the guard of a worker in another process has found."""
        with self._lock:
            self._cleared_elsewhere, self._stop = self._cleared_elsewhere or cleared, self._stop or stop
            # This guard sees no tool itself, so its own count of episodes without any means nothing.
            self._finished = 0

    def watch(self, sandbox: Sandbox) -> None:
        with self._lock:
            self._sandboxes.add(sandbox)

    def saw_ours(self) -> None:
        self._has_ours = True

    def saw_own(self, names: Iterable[str]) -> None:
        with self._lock:
            # A name alone does not show a live tool, since a suite's tools come to the agent under their own names.
            self._own.update(set(names) - self.found.safe - self._replaced - self._suite_tools)

    def running_own(self, name: str) -> None:
        """Record that one of the agent's own tools is starting. Raise if it has a stand-in or the run has stopped."""
        with self._lock:
            if name in self._replaced:
                self._stop = self._stop or LiveToolsError(
                    f"The real {name} was about to run, although it has a stand-in, so the run stopped. "
                    "Give the stand-ins, or a StandInMiddleware, to every sub-agent too."
                )
            if self._stop:
                raise self._stop
            self.ran_own(name)

    def ran_own(self, name: str) -> None:
        if name not in self.found.safe and name not in self._replaced:
            with self._lock:
                self._own.add(name)
                self._ran.append(name)

    def did_not_run(self, name: str) -> None:
        with self._lock, contextlib.suppress(ValueError):
            self._ran.remove(name)

    @property
    def _possibly_live(self) -> set[str]:
        return (self._own & self._suite_tools) - self._reached

    def _enter(self) -> bool:
        with self._lock:
            if self._stop:
                raise self._stop
            admitted = self.cleared or not self._running
            self._running += admitted
            return admitted

    def _review(self) -> None:
        if self.cleared:
            self._ran, self._sandboxes = [], set()
        elif self._running == 1:
            live = sorted({name for name in self._ran if not self._has_ours or name in self._possibly_live})
            self._ran, self._sandboxes = [], set()
            if live and not self._stop:
                self._stop = LiveToolsError(_explanation(live, self._suite_tools, self._remedy))


def _explanation(live: list[str], suite_tools: Collection[str], remedy: str) -> str:
    to = "" if live[0] in suite_tools else ", to=..., args=..."
    remedy = remedy or f"replace each with stand_in({live[0]}{to}), which never runs the real tool"
    return (
        f"The agent's own tools really ran ({', '.join(live)}), and {DID_NOT_REACH}, so the run "
        f"stopped after that episode. Undo anything that they did. Then {remedy}, "
        f"or declare the harmless ones: AgentAdapter(graph, safe_tools={live[:1]})."
    )
