"""One turn of an episode, as the sandbox server sees it: its tools, its calls and its limits."""

import asyncio
import contextvars
from collections.abc import Callable
from typing import Any

import anyio.to_thread

from etapp_langgraph.agents.discovery import acts_on_no_world
from etapp_langgraph.errors import EtappError
from etapp_langgraph.models import describe_error
from etapp_langgraph.sandbox import BUILTIN_APIS, Api, results
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import ToolCall
from etapp_langgraph.schema.text import compact_json
from etapp_langgraph.tools.api_tool import ApiTool
from etapp_langgraph.tools.context import EpisodeContext
from etapp_langgraph.tools.finder import search_apis
from etapp_langgraph.tools.stand_in_log import STAND_IN_REQUESTS, answer_stand_in

# Beside its calls, an agent may list the tools, open MCP sessions and report for its stand-ins.
_REQUESTS_A_CALL, _SPARE_REQUESTS = 10, 500


class ServedTurn:
    """Answers a remote agent's requests in one turn. Create it in the episode's task, for the server to call.

    Args:
        context: The episode.
        max_calls: The tool calls that the agent may make in this turn.
        on_use: Told when the agent lists the tools, or calls one that acts on the world.
        on_limit: Told when the agent goes past a limit. It may be told more than once.
    """

    def __init__(
        self,
        context: EpisodeContext,
        max_calls: int,
        *,
        on_use: Callable[[], None] = lambda: None,
        on_limit: Callable[[], None] = lambda: None,
    ) -> None:
        self.context, self._on_use, self._on_limit = context, on_use, on_limit
        self.max_requests = _REQUESTS_A_CALL * max_calls + _SPARE_REQUESTS
        self.requests = 0
        self.used = False
        """Whether the agent has used the sandbox in this turn. Tool search and `ask_user` do not count."""
        self.stale_requests = 0
        """The requests that came, during this turn, for an episode that had ended."""
        self.unlisted: set[str] = set()
        """The tools that the latest listing left out because they were locked."""
        # A model that plays the user must run under the episode's retries and rate limit.
        self._variables = contextvars.copy_context()
        self._label: str | None = None
        self._one_at_a_time = asyncio.Lock()

    def admit(self) -> bool:
        """Count a request, and say whether it is within the limit."""
        self.requests += 1
        if self.requests > self.max_requests:
            self._on_limit()
        return self.requests <= self.max_requests

    def schemas(self) -> list[JsonDict]:
        """The tools that can be called now."""
        self._use()
        context = self.context
        self.unlisted = set(context.sandbox.apis) - set(context.offered)
        return context.schemas

    def apis(self) -> list[Api]:
        """The tools for a client that lists them only once. In retrieval, locked ones refuse until unlocked."""
        self._use()
        self.unlisted = set()
        return [tool.api for tool in self.context.tools if isinstance(tool, ApiTool)]

    async def call(self, name: str, args: Any, label: str | None = None) -> ToolCall:
        """Make and log one call. Consecutive calls with the same `label` count as one model turn."""
        if not acts_on_no_world(name):
            self._use()
        # A suite's own tool, a search or the simulated user may block, and must not hold up other episodes.
        built_in = name in BUILTIN_APIS and self.context.sandbox.apis.get(name) is BUILTIN_APIS[name]
        return await self._run(lambda: self._call(name, args, label), here=built_in or name in STAND_IN_REQUESTS)

    async def reject(self, name: str, message: str) -> ToolCall:
        """Log a call whose arguments could not be read."""
        return await self._run(lambda: self.context.sandbox.reject(name, None, message, "invalid_arguments"), here=True)

    def _use(self) -> None:
        self.used = True
        self._on_use()

    async def _run(self, work: Callable[[], ToolCall], *, here: bool) -> ToolCall:
        async with self._one_at_a_time:
            if here:
                call = work()
            else:
                options: JsonDict = {"abandon_on_cancel": True, "limiter": anyio.CapacityLimiter(1)}
                call = await anyio.to_thread.run_sync(self._variables.run, work, **options)
        if self.context.sandbox.over_limit:
            self._on_limit()
        return call

    def _call(self, name: str, args: Any, label: str | None) -> ToolCall:
        context, sandbox = self.context, self.context.sandbox
        if name in STAND_IN_REQUESTS:
            try:
                answer = {"status": "success", "data": answer_stand_in(sandbox, name, args)}
            except EtappError as error:
                return _failed(name, str(error))
            return ToolCall(name=name, args={}, ok=True, result=compact_json(answer))
        if label is None or label != self._label:
            sandbox.begin_turn(together=label is not None)
        self._label = label
        try:
            return context.search(name, args) if name in search_apis() else context.call(name, args)
        except Exception as error:
            sandbox.fault = sandbox.fault or f"{name} failed: {describe_error(error)}"
            return _failed(name, f"{name} failed through a fault of its own.")


def _failed(name: str, message: str) -> ToolCall:
    return ToolCall(name=name, args={}, ok=False, result=results.error(message, results.DEFAULT_RESULT_CHARS))
