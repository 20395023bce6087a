"""Graph nodes that are written once and serve both `invoke` and `ainvoke`."""

from collections.abc import Awaitable, Callable, Coroutine
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

from langchain_core.runnables import Runnable, RunnableConfig, ensure_config

from etapp_langgraph.event_loop import run_blocking

Params = ParamSpec("Params")
Result = TypeVar("Result")

_BLOCKING: ContextVar[bool] = ContextVar("etapp_step_is_blocking", default=False)


class Step(Runnable[Any, Any]):
    """Runs `body(state, config)`: a plain function, or an async one that does its slow work through `call_either`.

    LangGraph would send a plain function to a thread under `ainvoke`, which costs more than these nodes do.
    """

    def __init__(self, body: Callable[[Any, RunnableConfig], Any]) -> None:
        self.body = body
        self.name = body.__name__

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        return run_blocking(self._run(input, config, blocking=True))

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        return await self._run(input, config, blocking=False)

    async def _run(self, state: Any, config: RunnableConfig | None, *, blocking: bool) -> Any:
        token = _BLOCKING.set(blocking)
        try:
            result = self.body(state, config or ensure_config())
            return await result if isinstance(result, Coroutine) else result
        finally:
            _BLOCKING.reset(token)


def is_blocking() -> bool:
    """Inside a `Step`, whether it runs under `invoke`."""
    return _BLOCKING.get()


async def call_either(
    blocking: Callable[Params, Result],
    awaitable: Callable[Params, Awaitable[Result]],
    /,
    *args: Params.args,
    **kwargs: Params.kwargs,
) -> Result:
    """Inside a `Step`, call the blocking function under `invoke` and the async one under `ainvoke`."""
    return blocking(*args, **kwargs) if _BLOCKING.get() else await awaitable(*args, **kwargs)
