"""The event loop behind the blocking API."""

import asyncio
import contextlib
import functools
import threading
import traceback
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from etapp_langgraph.errors import EtappError

Params = ParamSpec("Params")
Result = TypeVar("Result")

_driver = threading.Lock()


class _DaemonThreads(ThreadPoolExecutor):
    """A thread for each job, so that hung agents can neither use up a pool nor keep the process alive."""

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()

        def work() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(fn(*args, **kwargs))
                except BaseException as error:
                    future.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        return future


@contextlib.contextmanager
def daemon_threads() -> Iterator[None]:
    """While this is open, the running loop gives synchronous graph nodes threads of their own."""
    loop = asyncio.get_running_loop()
    # asyncio can set a default executor, but has no public way to read it.
    earlier = getattr(loop, "_default_executor", None)
    loop.set_default_executor(_DaemonThreads())
    try:
        yield
    finally:
        if earlier is not None:
            loop.set_default_executor(earlier)


@functools.cache
def _lasting_loop() -> asyncio.AbstractEventLoop:
    # A model's HTTP connections belong to the loop that opened them, so every run uses this one.
    loop = asyncio.new_event_loop()
    loop.set_default_executor(_DaemonThreads())
    return loop


def run_sync(coroutine: Coroutine[Any, Any, Result]) -> Result:
    """Wait for a coroutine, also where a loop is already running (Jupyter). Ctrl-C lets it clean up first."""
    loop, running = _lasting_loop(), _running_loop()
    if running is loop:
        coroutine.close()
        raise EtappError("A blocking call was made from async code inside a run. Await its async twin instead.")
    started: list[asyncio.Task[Result]] = []
    finished: Future[None] = Future()

    def start() -> None:
        started.append(loop.create_task(coroutine))
        started[0].add_done_callback(lambda _: finished.set_result(None))

    loop.call_soon_threadsafe(start)
    finish: Callable[[], None] = functools.partial(_turn_until, loop, finished)
    if running:
        finish = _DaemonThreads().submit(finish).result
    try:
        finish()
    except KeyboardInterrupt:
        loop.call_soon_threadsafe(lambda: started[0].cancel())
        finish()
        raise
    return started[0].result()


def run_aside(coroutine: Coroutine[Any, Any, Result]) -> asyncio.Future[Result]:
    """Start a coroutine on the runs' loop, from a loop that must stay free."""
    return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, _loop_in_a_thread()))


@functools.cache
def _loop_in_a_thread() -> asyncio.AbstractEventLoop:
    loop = _lasting_loop()
    threading.Thread(target=_turn_until, args=(loop, Future()), daemon=True).start()
    return loop


def blocking(function: Callable[Params, Coroutine[Any, Any, Result]], name: str) -> Callable[Params, Result]:
    """The blocking twin of an async function, with its signature and docstring."""

    @functools.wraps(function)
    def twin(*args: Params.args, **kwargs: Params.kwargs) -> Result:
        return run_sync(function(*args, **kwargs))

    twin.__name__ = twin.__qualname__ = name
    return twin


def _turn_until(loop: asyncio.AbstractEventLoop, finished: Future[None]) -> None:
    """Run the loop, or wait while another caller's thread does."""
    while not finished.done():
        if not _driver.acquire(blocking=False):
            wait([finished], timeout=0.02)
            continue
        try:
            loop.run_until_complete(asyncio.wrap_future(finished, loop=loop))
        except SystemExit as exit_:
            # asyncio stops the whole loop when any task calls sys.exit; an agent that does loses only its episode.
            if not _raised_by_agent(exit_):
                raise
        finally:
            _driver.release()


def _raised_by_agent(error: BaseException) -> bool:
    # A signal handler's exit arrives while the loop is idle, and has no LangGraph frame under it.
    return any("langgraph" in Path(frame.filename).parts for frame in traceback.extract_tb(error.__traceback__))


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None
