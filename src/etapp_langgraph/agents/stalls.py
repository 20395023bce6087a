"""Timing an agent that blocks the event loop, as `time.sleep` in an `async def` node does."""

import asyncio
import contextlib
import gc
import threading
from collections.abc import Iterator
from contextvars import Context
from typing import Any

from etapp_langgraph.agents.monitor import Monitor, current_monitor
from etapp_langgraph.event_loop import current_job

# Longer than HTTP clients keep an idle connection, so that none from the old loop is used on the new one.
_LEAST_SECONDS_BEFORE_REPLACING = 6.0


@contextlib.contextmanager
def timing_stalls(monitor: Monitor, timeout: float, interval: float) -> Iterator[None]:
    """Mark the episode as timed out once its own tasks have held the loop for `timeout` seconds in all.

    A blocked loop can time nothing, so a thread looks at it every `interval`. Under the blocking API, a loop that
    stays blocked is replaced, and the run goes on.
    """
    loop, job, finished = asyncio.get_running_loop(), current_job.get(), threading.Event()

    def sample() -> None:
        held = 0.0
        while not finished.wait(interval):
            if (task := asyncio.current_task(loop)) and monitor_of(task) is monitor:
                held += interval
                if held >= timeout:
                    monitor.stopped = "timeout"
                if job and held >= max(timeout, _LEAST_SECONDS_BEFORE_REPLACING):
                    job.replace_loop()
                    return

    threading.Thread(target=sample, name="etapp-stall-timer", daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def monitor_of(task: asyncio.Task[Any]) -> Monitor | None:
    """The monitor of the episode that started this task."""
    # Task.get_context needs Python 3.12.
    return next((part.get(current_monitor) for part in gc.get_referents(task) if isinstance(part, Context)), None)
