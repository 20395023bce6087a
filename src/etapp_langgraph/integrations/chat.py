"""A person's chat with any agent, in one sandbox."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableConfig

from etapp_langgraph.agents.driver import AgentDriver, AgentResult
from etapp_langgraph.agents.invoking import StartOver
from etapp_langgraph.agents.kinds import SandboxAgent, ScriptedAgent
from etapp_langgraph.errors import EtappError
from etapp_langgraph.models import RequestManager
from etapp_langgraph.sandbox import Sandbox
from etapp_langgraph.schema.episode import ToolCall
from etapp_langgraph.tools import EpisodeContext

# A person is waiting, and can ask again.
_RETRIES = 2


class Chat:
    """Drives an agent turn by turn, and reports its calls as they happen.

    Args:
        agent: Who replies.
        sandbox: The world, which lasts from turn to turn.
        tools: The tools of the given setting. The default is all.
        on_call: Told of each call, by the time that the model is next asked.
        on_interrupt: Answers the interrupts of an agent whose adapter does not.
    """

    def __init__(
        self,
        agent: SandboxAgent,
        sandbox: Sandbox,
        *,
        tools: Sequence[str] | None = None,
        on_call: Callable[[ToolCall], None] = lambda call: None,
        on_interrupt: Callable[[Any], Any] | None = None,
    ) -> None:
        if isinstance(agent, ScriptedAgent):
            raise EtappError(f"The {agent.name} agent is a script for a suite's tasks, and cannot converse.")
        sandbox.max_result_chars = agent.limits.max_result_chars
        self.context = EpisodeContext(
            sandbox, setting=agent.setting, preferences=agent.preferences, tools=tools, retriever=agent.retriever
        )
        self.context.has_user = True
        self._reporter = _CallReporter(sandbox, on_call)
        labels = RunnableConfig(
            run_name=f"etapp chat {sandbox.persona.name}", tags=["etapp", "chat"], callbacks=[self._reporter]
        )
        self._driver = AgentDriver(agent, self.context, config=labels, on_interrupt=on_interrupt)
        self._warned: set[str] = set()

    async def say(self, request: str) -> AgentResult:
        """One turn. Its `wiring_warnings` are those that no earlier turn showed."""
        try:
            # A RequestManager remembers a fatal refusal, and each turn deserves a real try.
            with RequestManager(retries=_RETRIES).active():
                result = await self._driver.send(request)
                if isinstance(result.cause, StartOver):
                    result = await self._driver.send(request)
        finally:
            self._reporter.report()
        sandbox = self.context.sandbox
        fault, sandbox.fault = sandbox.fault, None
        fresh = tuple(text for text in (*result.wiring_warnings, fault) if text and text not in self._warned)
        self._warned.update(fresh)
        return replace(result, wiring_warnings=fresh)


class _CallReporter(BaseCallbackHandler):
    run_inline = True

    def __init__(self, sandbox: Sandbox, on_call: Callable[[ToolCall], None]) -> None:
        self._sandbox, self._on_call, self._reported = sandbox, on_call, len(sandbox.calls)

    def report(self) -> None:
        fresh = self._sandbox.calls[self._reported :]
        self._reported += len(fresh)
        for call in fresh:
            self._on_call(call)

    def on_chat_model_start(self, *args: Any, **kwargs: Any) -> None:
        self.report()
