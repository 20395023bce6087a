"""A graph node written once, for both `invoke` and `ainvoke`."""

from collections.abc import Awaitable, Callable, Generator
from typing import Any, NamedTuple, TypeVar

from langchain_core.runnables import Runnable, RunnableConfig, ensure_config

T = TypeVar("T")


class Wait(NamedTuple):
    """Slow work, in both forms. A node yields it and is sent the result, or thrown the error."""

    blocking: Callable[[], Any]
    awaiting: Callable[[], Awaitable[Any]]


Waits = Generator[Wait, Any, T]


class Step(Runnable[Any, Any]):
    """Runs `body(state, config)`, which is a plain function or a generator of `Wait`s.

    LangGraph would send a plain function to a thread under `ainvoke`, which costs more than these nodes do.
    """

    def __init__(self, body: Callable[[Any, RunnableConfig], Any]) -> None:
        self.body = body
        self.name = body.__name__

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        work = self.body(input, config or ensure_config())
        if not isinstance(work, Generator):
            return work
        outcome = None
        while isinstance(wait := _resume(work, outcome), Wait):
            try:
                outcome = wait.blocking()
            except Exception as error:
                outcome = error
        return wait

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        work = self.body(input, config or ensure_config())
        if not isinstance(work, Generator):
            return work
        outcome = None
        while isinstance(wait := _resume(work, outcome), Wait):
            try:
                outcome = await wait.awaiting()
            except Exception as error:
                outcome = error
        return wait


def _resume(work: Waits[Any], outcome: Any) -> Any:
    """The next `Wait`, or the node's result."""
    try:
        return work.throw(outcome) if isinstance(outcome, Exception) else work.send(outcome)
    except StopIteration as finished:
        return finished.value
