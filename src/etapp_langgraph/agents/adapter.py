"""Talking to somebody else's graph: what goes in, and how it is run to its end."""

import asyncio
import inspect
import itertools
import traceback
import uuid
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from langchain_core.exceptions import ModelError
from langchain_core.messages import BaseMessage, HumanMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import merge_configs
from langchain_core.tools import BaseTool
from langgraph.pregel import Pregel
from langgraph.types import Command

from etapp_langgraph.agents.answers import as_answer, field_of, find_answer, messages_in
from etapp_langgraph.agents.monitor import current_monitor
from etapp_langgraph.errors import EtappError
from etapp_langgraph.schema.base import JsonDict

Graph = Runnable[Any, Any]
Factory = Callable[[list[BaseTool], str], Any]

_MOST_INTERRUPTS = 50
_SYNC_ONLY = "sync only"
_NO_ASYNC_HOOK = "Asynchronous implementation of awrap_"


class StartOver(ModelError):
    """The episode must begin again in a fresh world. As a passing fault, any runner retries it."""

    is_retryable = True


@dataclass(frozen=True)
class AgentInput:
    """What an agent is told about a case.

    Attributes:
        request: The user's words.
        memory_prompt: What is known about the user, as text.
        memory: The same, as plain JSON.
    """

    request: str
    memory_prompt: str
    memory: JsonDict

    @property
    def prompt(self) -> str:
        """The memory, then the request: one user message, which every chat template accepts."""
        return f"{self.memory_prompt}\n\nThe user's request:\n{self.request}" if self.memory_prompt else self.request


@dataclass(frozen=True)
class AgentAdapter:
    """An agent whose state is not a plain `messages` list, or that pauses for approval.

    Attributes:
        agent: A compiled graph, or a factory `(tools, memory_prompt) -> graph`.
        input: Builds the graph's input from an `AgentInput`.
        output: Picks the answer out of the graph's final state.
        on_interrupt: Given an interrupt's value, returns the value to resume with. At `interrupt_before` or
            `interrupt_after` it is given the state, and the graph then goes on.
    """

    agent: Graph | Factory
    _: KW_ONLY
    input: Callable[[AgentInput], Any] | None = None
    output: Callable[[Any], Any] | None = None
    on_interrupt: Callable[[Any], Any] | None = None
    # What running the agent has shown about it, shared with this adapter's copies.
    _found: set[str] = field(default_factory=set, init=False, repr=False, compare=False)


@dataclass(frozen=True)
class Reply:
    answer: str
    messages: list[BaseMessage]
    interrupted: bool


def adapt(agent: object) -> AgentAdapter:
    """Accept a graph, a factory or an adapter, and refuse anything that could not receive a case."""
    adapter = agent if isinstance(agent, AgentAdapter) else AgentAdapter(agent)  # type: ignore[arg-type]
    inner: object = adapter.agent
    if isinstance(inner, Runnable):
        _require_usable(inner, adapter)
    elif not callable(inner):
        hint = " Call .compile() on it." if hasattr(inner, "compile") else ""
        raise EtappError(f"An agent is a compiled graph or a factory, not {type(inner).__name__}.{hint}")
    else:
        try:
            inspect.signature(inner).bind([], "")
        except TypeError:
            name = getattr(inner, "__name__", "This one")
            raise EtappError(
                f"An agent factory takes (tools, memory_prompt) and returns a compiled graph. "
                f"{name} takes {inspect.signature(inner)}."
            ) from None
    return adapter


def is_factory(adapter: AgentAdapter) -> bool:
    return not isinstance(adapter.agent, Runnable)


def agent_name(adapter: AgentAdapter) -> str:
    agent = adapter.agent
    return agent.get_name() if isinstance(agent, Runnable) else getattr(agent, "__name__", type(agent).__name__)


async def converse(
    adapter: AgentAdapter, given: AgentInput, tools: Callable[[], Sequence[BaseTool]], config: RunnableConfig
) -> Reply:
    """Put one request to the agent. `tools` is called only for a factory."""
    if isinstance(adapter.agent, Runnable):
        graph, text = adapter.agent, given.prompt
    else:
        graph, text = await _awaited(adapter.agent(list(tools()), given.memory_prompt)), given.request
        _require_usable(graph, adapter)
    request = await _awaited(adapter.input(given)) if adapter.input else {"messages": [HumanMessage(text)]}
    state, paused = await _run_either_way(graph, request, config, adapter)
    messages = messages_in(state)
    if paused:
        return Reply("", messages, interrupted=True)
    answer = as_answer(await _awaited(adapter.output(state))) if adapter.output else find_answer(graph, state)
    return Reply(answer, messages, interrupted=False)


async def _run_either_way(
    graph: Graph, request: Any, config: RunnableConfig, adapter: AgentAdapter
) -> tuple[Any, bool]:
    """By `ainvoke`, unless the agent turns out to have middleware or a checkpointer that only `invoke` can run."""
    if _SYNC_ONLY not in adapter._found:
        try:
            state, paused = await _run(graph, request, config, adapter, in_thread=False)
            # Retry middleware turns the exception into a message.
            if not any(_NO_ASYNC_HOOK in message.text for message in messages_in(state)):
                return state, paused
        except NotImplementedError as error:
            if "async" not in str(error).lower() and traceback.extract_tb(error.__traceback__)[-1].name != "aget_tuple":
                raise
        adapter._found.add(_SYNC_ONLY)
        if (monitor := current_monitor.get()) and monitor.has_begun:
            raise StartOver("Part of the agent has no async form, so it is run with invoke from now on. Try again.")
    return await _run(graph, request, config, adapter, in_thread=True)


async def _run(
    graph: Graph, request: Any, config: RunnableConfig, adapter: AgentAdapter, *, in_thread: bool
) -> tuple[Any, bool]:
    """The final state, and whether the graph is still paused."""
    # A checkpointed agent must not remember another episode, even one from an earlier run.
    config = merge_configs(config, {"configurable": {"thread_id": str(uuid.uuid4())}})

    async def call(method: str, *args: Any) -> Any:
        if in_thread:
            return await asyncio.to_thread(getattr(graph, method), *args, config)
        return await getattr(graph, f"a{method}")(*args, config)

    for resumed in itertools.count():
        state = await call("invoke", request)
        pending = field_of(state, "__interrupt__") or ()
        paused = bool(pending or (_has_breakpoints(graph) and (await call("get_state")).next))
        if not paused or adapter.on_interrupt is None or resumed == _MOST_INTERRUPTS:
            break
        if pending:
            request = Command(resume={one.id: await _awaited(adapter.on_interrupt(one.value)) for one in pending})
        else:
            await _awaited(adapter.on_interrupt(state))
            request = None
    return state, paused


def _has_breakpoints(graph: Graph) -> bool:
    """A pause at `interrupt_before` or `interrupt_after` leaves no sign in what the graph returns."""
    return isinstance(graph, Pregel) and bool(
        graph.checkpointer and (graph.interrupt_before_nodes or graph.interrupt_after_nodes)
    )


async def _awaited(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value


def _require_usable(graph: object, adapter: AgentAdapter) -> None:
    if not isinstance(graph, Runnable):
        raise EtappError(f"The agent factory returned {type(graph).__name__}, not a compiled graph.")
    if adapter.input is None and isinstance(graph, Pregel) and hasattr(graph, "builder"):
        keys = list(graph.builder.schemas[graph.builder.input_schema])
        if "messages" not in keys:
            raise EtappError(
                f"The agent's input has no 'messages' key (it has {', '.join(keys)}), so it would never see the "
                "request or the memory. Wrap it: AgentAdapter(graph, input=lambda given: {...}, output=...)."
            )
