"""The one way to run an agent: open it for an episode, send it a request, get its reply, and send again."""

import json
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, cast

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import merge_configs

from etapp_langgraph.agents.answers import saved_messages
from etapp_langgraph.agents.base import Agent, Env, Reply, Thread, Turn
from etapp_langgraph.agents.guard import run_guarded
from etapp_langgraph.agents.store import EpisodeStore
from etapp_langgraph.graphs.history import NO_REPLY, with_gaps_closed
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import StopReason, ToolCall, Usage

# Middleware adds graph steps to each model turn. This many still ends a loop that calls no model.
_STEPS_A_TURN = 25


@dataclass(frozen=True, kw_only=True)
class AgentResult:
    """How one turn went. Its tool calls are in the environment's log."""

    answer: str
    stop_reason: StopReason
    messages: Sequence[JsonDict]
    """The conversation so far, in OpenAI's format."""
    plan: str | None
    format_errors: int
    usage: Usage
    seconds: float
    error: str | None
    """Set when the turn broke off through no decision of the agent."""
    cause: BaseException | None
    wiring_warnings: tuple[str, ...]


class AgentDriver(Generic[Env]):
    """An agent, opened for one episode. Whatever the agent does or raises comes back as an `AgentResult`.

    Args:
        agent: Who replies.
        environment: Where its tool calls go. It lasts from turn to turn.
        timeout: Seconds for each reply.
        config: Names, tags and callbacks for the agent's runs.
        case_id: Passed on in `AgentInput`, as is `trial`.
        on_interrupt: Answers the interrupts of an agent whose adapter does not.
        in_scenario: Give the agent this episode's store and user id even if it has its own.

    Attributes:
        store: The agent's LangGraph store.
        user_id: New for each driver, so that a memory kept elsewhere cannot carry over to a retry or another trial.
    """

    def __init__(
        self,
        agent: Agent[Env],
        environment: Env,
        *,
        timeout: float | None = None,
        config: RunnableConfig | None = None,
        case_id: str = "",
        trial: int = 0,
        on_interrupt: Callable[[Any], Any] | None = None,
        in_scenario: bool = False,
    ) -> None:
        self.agent, self._timeout, self._in_scenario = agent, timeout, in_scenario
        self.store, self.user_id = EpisodeStore(), f"user-{uuid.uuid4().hex[:16]}"
        self._case_id, self._trial = case_id, trial
        # The extra step keeps the limit from equalling LangChain's default, which counts as no limit given.
        step_cap = RunnableConfig(recursion_limit=_STEPS_A_TURN * agent.max_turns + 1)
        self._base_config, self._is_first = merge_configs(config, step_cap), True
        self.new_conversation(environment, on_interrupt)

    def new_conversation(self, environment: Env, on_interrupt: Callable[[Any], Any] | None = None) -> None:
        """Start a new thread. Only the store and the user id carry over."""
        self.environment, self._on_interrupt = environment, on_interrupt
        self._config = merge_configs(self._base_config, environment.config)
        self._thread = Thread()

    async def send(self, request: str, *, is_event: bool = False) -> AgentResult:
        """Play one turn. After a failed one, the conversation can go on."""
        agent, environment, earlier_calls = self.agent, self.environment, len(self.environment.calls)
        turn, monitor = self._turn(request, is_event), agent.monitor(environment)
        self._is_first = False
        with environment.active():
            outcome = await run_guarded(lambda: agent.reply(environment, turn), monitor, self._timeout)
        reply: Reply = outcome.result or Reply()
        if lost := monitor.lost_calls(reply.messages):
            outcome = replace(outcome, stop_reason="error", error=lost, cause=None)
        stop_reason = outcome.stop_reason or reply.stop_reason or monitor.stop_reason(reply.answer)
        # An agent may return few of its messages, or none. Its last request to a model then tells more.
        seen = max(monitor.conversation, reply.messages, key=len)
        unseen_model = agent.is_users and not monitor.conversation
        result = AgentResult(
            answer=reply.answer,
            stop_reason=stop_reason,
            messages=saved_messages(seen) if reply.transcript is None else reply.transcript,
            plan=reply.plan,
            format_errors=max(reply.format_errors, monitor.format_errors),
            usage=Usage(input_tokens=None, output_tokens=None) if unseen_model else monitor.usage,
            seconds=outcome.seconds,
            error=outcome.error,
            cause=outcome.cause,
            wiring_warnings=monitor.wiring_warnings(stop_reason) if agent.is_users and not outcome.error else (),
        )
        self._remember(turn, result, reply.messages, environment.calls[earlier_calls:])
        return result

    def _turn(self, request: str, is_event: bool) -> Turn:
        thread = self._thread
        given = self.agent.given(self.environment, request)
        given = replace(given, case_id=self._case_id, trial=self._trial, user_id=self.user_id, is_event=is_event)
        text = request if thread.messages else self.agent.first_message(given)
        messages = with_gaps_closed([*thread.messages, HumanMessage(text, id=str(uuid.uuid4()))])
        configurable = {**self._config["configurable"], "thread_id": thread.id}
        if self._in_scenario or "user_id" not in configurable:
            configurable["user_id"] = self.user_id
        config = self._config | {"configurable": configurable}
        return Turn(given, messages, thread, config, self._on_interrupt, self.store, self._is_first, self._in_scenario)

    def _remember(
        self, turn: Turn, result: AgentResult, returned: Sequence[BaseMessage], calls: Sequence[ToolCall]
    ) -> None:
        thread = turn.thread
        # A request that came to nothing is left out, so that asking again does not ask twice.
        if result.error is None or calls:
            said = result.answer or _unfinished(calls)
            whole = any(message.id == turn.messages[-1].id for message in returned)
            thread.messages = cast(list[AnyMessage], list(returned)) if whole else [*turn.messages, AIMessage(said)]
            thread.spoken.append((turn.given.request, said))
        thread.up_to_date = result.stop_reason in ("answered", "no_answer")
        if not thread.up_to_date:
            # A checkpoint from the middle of a turn is of no use, so the next turn replays the messages elsewhere.
            thread.id = str(uuid.uuid4())


def _unfinished(calls: Sequence[ToolCall]) -> str:
    """Takes the place of a lost reply, so that the agent does not make its calls a second time."""
    made = "; ".join(f"{call.name} {json.dumps(call.args, ensure_ascii=False)}" for call in calls if call.ok)
    return f"(I stopped before answering. These calls had already succeeded: {made})" if made else NO_REPLY
