"""Talking to somebody else's graph: what goes in, and which part of what comes out is the answer."""

import inspect
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import merge_configs
from langchain_core.tools import BaseTool
from langgraph.pregel import Pregel
from langgraph.types import Command

from etapp_langgraph.errors import EtappError
from etapp_langgraph.schema.base import JsonDict

Graph = Runnable[Any, Any]
Factory = Callable[[list[BaseTool], str], Any]

_MOST_INTERRUPTS = 50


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
        on_interrupt: Given an interrupt's value, returns the value to resume with.
    """

    agent: Graph | Factory
    _: KW_ONLY
    input: Callable[[AgentInput], Any] | None = None
    output: Callable[[Any], Any] | None = None
    on_interrupt: Callable[[Any], Any] | None = None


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
        made = adapter.agent(list(tools()), given.memory_prompt)
        graph, text = await made if inspect.isawaitable(made) else made, given.request
        _require_usable(graph, adapter)
    # A checkpointed agent must not remember another episode, even one from an earlier run.
    config = merge_configs(config, {"configurable": {"thread_id": str(uuid.uuid4())}})
    state = await graph.ainvoke(adapter.input(given) if adapter.input else {"messages": [HumanMessage(text)]}, config)
    for _ in range(_MOST_INTERRUPTS):
        if not (pending := _interrupts(state)) or adapter.on_interrupt is None:
            break
        state = await graph.ainvoke(
            Command(resume={one.id: adapter.on_interrupt(one.value) for one in pending}), config
        )
    messages = _messages(state)
    if _interrupts(state):
        return Reply("", messages, interrupted=True)
    return Reply(_text(adapter.output(state)) if adapter.output else _answer(state, messages), messages, False)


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


def _field(state: Any, name: str) -> Any:
    return state.get(name) if isinstance(state, Mapping) else getattr(state, name, None)


def _interrupts(state: Any) -> Sequence[Any]:
    return _field(state, "__interrupt__") or ()


def _messages(state: Any) -> list[BaseMessage]:
    try:
        return convert_to_messages(_field(state, "messages") or [])
    except (TypeError, ValueError, NotImplementedError):
        return []


def _answer(state: Any, messages: list[BaseMessage]) -> str:
    if isinstance(state, str | AIMessage):
        return _text(state)
    last = messages[-1] if messages else None
    return _text(last) if isinstance(last, AIMessage) and not last.tool_calls else ""


def _text(value: Any) -> str:
    return "" if value is None else str(value.text if isinstance(value, BaseMessage) else value).strip()
