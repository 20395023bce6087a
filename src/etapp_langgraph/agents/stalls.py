"""Freeing the event loop from an agent that blocks it, as `time.sleep` in an `async def` node does."""

import asyncio
import contextlib
import signal
import threading
import time
from collections.abc import Iterator

from etapp_langgraph.agents.monitor import current_monitor


class Stalled(TimeoutError):
    """Raised inside the code that blocks the loop."""


@contextlib.contextmanager
def interrupt_stalls(seconds: float | None) -> Iterator[None]:
    """Interrupt an agent that holds the running loop for this long. Signals reach only a POSIX main thread."""
    if seconds is None or not hasattr(signal, "SIGUSR2") or threading.current_thread() is not threading.main_thread():
        yield
        return
    loop, loop_thread = asyncio.get_running_loop(), threading.get_ident()
    finished = threading.Event()
    last_beat = time.monotonic()

    def beat() -> None:
        nonlocal last_beat
        last_beat = time.monotonic()

    def patrol() -> None:
        while not finished.wait(min(seconds / 4, 1.0)):
            loop.call_soon_threadsafe(beat)
            if time.monotonic() - last_beat > seconds * 1.25:
                beat()
                signal.pthread_kill(loop_thread, signal.SIGUSR2)

    def interrupt(*_: object) -> None:
        # A handler runs in the context of the code that it interrupts, which names the episode at fault.
        if monitor := current_monitor.get():
            monitor.stopped = "timeout"
            raise Stalled

    earlier = signal.signal(signal.SIGUSR2, interrupt)
    guard = threading.Thread(target=patrol, daemon=True)
    guard.start()
    try:
        yield
    finally:
        finished.set()
        guard.join()
        signal.signal(signal.SIGUSR2, earlier)
