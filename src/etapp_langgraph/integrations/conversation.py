"""Several turns with any agent, in one sandbox."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast
from uuid import uuid4

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import merge_configs

from etapp_langgraph.agents.adapter import AgentInput, Reply, converse, is_factory
from etapp_langgraph.agents.guard import drive
from etapp_langgraph.agents.kinds import DropInPlayer, GraphPlayer, Player, step_cap
from etapp_langgraph.agents.monitor import Monitor
from etapp_langgraph.agents.wiring import WiringMonitor
from etapp_langgraph.errors import EtappError
from etapp_langgraph.graphs.history import NO_REPLY, with_gaps_closed
from etapp_langgraph.models import RequestManager
from etapp_langgraph.sandbox import Sandbox
from etapp_langgraph.schema.episode import StopReason, ToolCall
from etapp_langgraph.tools import EpisodeContext

# A person is waiting, and can ask again.
_RETRIES = 2


@dataclass(frozen=True)
class Turn:
    answer: str
    stop_reason: StopReason
    error: str | None = None
    wiring_warnings: tuple[str, ...] = ()
    """Signs of wrong wiring that no earlier turn showed."""


class Conversation:
    """Keeps the messages itself and gives them to the agent in each turn, so that a failed turn spoils no thread.

    Args:
        player: The agent.
        sandbox: The world, which lasts from turn to turn.
        tools: The tools of the given setting. The default is all.
        on_call: Told of each call, by the time that the model is next asked.
        on_interrupt: Answers the interrupts of an agent whose adapter does not.
    """

    def __init__(
        self,
        player: Player,
        sandbox: Sandbox,
        *,
        tools: Sequence[str] | None = None,
        on_call: Callable[[ToolCall], None] = lambda call: None,
        on_interrupt: Callable[[Any], Any] | None = None,
    ) -> None:
        if not isinstance(player, GraphPlayer | DropInPlayer):
            raise EtappError(f"The {player.name} agent is a script for a suite's tasks, and cannot converse.")
        sandbox.max_result_chars = player.limits.max_result_chars
        self.context = EpisodeContext(
            sandbox, setting=player.setting, preferences=player.preferences, tools=tools, retriever=player.retriever
        )
        self._player, self._on_interrupt = player, on_interrupt
        self._messages: list[AnyMessage] = []
        self._spoken: list[str] = []
        self._wiring_warnings: set[str] = set()
        self._reporter = _CallReporter(sandbox, on_call)

    async def say(self, request: str) -> Turn:
        """One turn. Whatever goes wrong in it is returned, and the conversation can go on."""
        sandbox, player = self.context.sandbox, self._player
        earlier_calls = len(sandbox.calls)
        given = AgentInput(request, self.context.memory_prompt, dict(self.context.memory))
        needs_memory = isinstance(player, DropInPlayer) and not is_factory(player.adapter) and not self._messages
        asked = HumanMessage(given.prompt if needs_memory else request, id=str(uuid4()))
        messages = with_gaps_closed([*self._messages, asked])
        labels = RunnableConfig(
            run_name=f"etapp chat {sandbox.persona.name}", tags=["etapp", "chat"], callbacks=[self._reporter]
        )
        config = merge_configs(labels, self.context.config, {"configurable": {"thread_id": str(uuid4())}})
        try:
            # A Traffic remembers a fatal refusal, and each turn deserves a real try.
            with RequestManager(retries=_RETRIES).active(), self.context.active():
                if isinstance(player, GraphPlayer):
                    turn, returned = await _ask_builtin(player, messages, config)
                else:
                    turn, returned = await self._ask_drop_in(player, given, messages, config)
        finally:
            self._reporter.report()
        calls = sandbox.calls[earlier_calls:]
        # A request that came to nothing is left out, so that asking again does not ask twice.
        if turn.error is None or calls:
            said = turn.answer or _unfinished(calls)
            whole = any(message.id == asked.id for message in returned)
            self._messages = cast(list[AnyMessage], list(returned)) if whole else [*messages, AIMessage(said)]
            self._spoken += [f"User: {request}", f"Assistant: {said}"]
        fault, sandbox.fault = sandbox.fault, None
        wiring_warnings = tuple(
            warning for warning in (*turn.wiring_warnings, fault) if warning and warning not in self._wiring_warnings
        )
        self._wiring_warnings.update(wiring_warnings)
        return replace(turn, wiring_warnings=wiring_warnings)

    async def _ask_drop_in(
        self, player: DropInPlayer, given: AgentInput, messages: list[AnyMessage], config: RunnableConfig
    ) -> tuple[Turn, Sequence[BaseMessage]]:
        context, adapter, limits = self.context, player.adapter, player.limits
        context.sandbox.max_calls, context.sandbox.over_limit = len(context.sandbox.calls) + limits.max_calls, False
        if adapter.input is None:
            adapter = replace(adapter, input=lambda given: {"messages": messages})
        elif self._spoken:
            # A state of the agent's own has a place for one request, so the earlier turns go into it as text.
            earlier = "\n".join(self._spoken)
            given = replace(given, request=f"Earlier in this conversation:\n{earlier}\n\nNow:\n{given.request}")
        adapter = replace(adapter, on_interrupt=adapter.on_interrupt or self._on_interrupt)
        config = merge_configs(config, step_cap(limits))
        monitor = WiringMonitor(context, limits.max_turns)
        outcome = await drive(lambda: converse(adapter, given, lambda: context.tools, config), monitor, None)
        reply: Reply = outcome.result or Reply("", [], interrupted=False)
        ending: StopReason = "interrupted" if reply.interrupted else "answered" if reply.answer else "no_answer"
        stop_reason = outcome.stop_reason or ending
        wiring_warnings = () if outcome.error else monitor.wiring_warnings(stop_reason)
        if lost := monitor.lost_calls([*monitor.conversation, *reply.messages]):
            wiring_warnings += (lost,)
        return Turn(reply.answer, stop_reason, outcome.error, wiring_warnings), reply.messages


async def _ask_builtin(
    player: GraphPlayer, messages: list[AnyMessage], config: RunnableConfig
) -> tuple[Turn, Sequence[BaseMessage]]:
    outcome = await drive(lambda: player.graph.ainvoke({"messages": messages}, config), Monitor(), None)
    if outcome.stop_reason:
        return Turn("", outcome.stop_reason, outcome.error), ()
    state = outcome.result
    return Turn(state["answer"], state["stop_reason"] or "interrupted"), state["messages"]


def _unfinished(calls: Sequence[ToolCall]) -> str:
    """Stands in for a lost reply, so that the agent does not make its calls a second time."""
    made = "; ".join(f"{call.name} {json.dumps(call.args, ensure_ascii=False)}" for call in calls if call.ok)
    return f"(I stopped before answering. These calls had already succeeded: {made})" if made else NO_REPLY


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
