"""How a user's own graph is plugged in: what it is told, and how its input and output are mapped."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.tools import BaseTool
from langgraph.pregel import Pregel
from langgraph.store.base import BaseStore

from etapp_langgraph.errors import EtappError
from etapp_langgraph.schema.base import JsonDict

Graph = Runnable[Any, Any]
Factory = Callable[[list[BaseTool], str], Any]


@dataclass(frozen=True)
class AgentInput:
    """What an agent is told about a case.

    Attributes:
        request: The user's words.
        memory_prompt: What is known about the user, as text.
        memory: The same, as plain JSON.
        case_id: The case that is being played. It is empty in a chat.
        trial: Which repeat of that case this is, from 0.
        user_id: The same in all conversations of one episode, and never used by another. Key your memory by it.
        is_event: The request is an automatic event, and not the user's words.
    """

    request: str
    memory_prompt: str
    memory: JsonDict
    case_id: str = ""
    trial: int = 0
    user_id: str = ""
    is_event: bool = False

    @property
    def prompt(self) -> str:
        """The memory, then the request: one user message, which every chat template accepts."""
        label = "" if self.is_event else "The user's request:\n"
        return f"{self.memory_prompt}\n\n{label}{self.request}" if self.memory_prompt else self.request


@dataclass(frozen=True)
class AgentAdapter:
    """An agent that needs more than a `messages` list: another state, a context, a store, or approvals.

    Attributes:
        agent: A compiled graph, or a factory `(tools, memory_prompt) -> graph`.
        input: Builds the graph's input from an `AgentInput`.
        output: Picks the answer out of the graph's final state.
        on_interrupt: Given an interrupt's value, returns the value to resume with. At `interrupt_before` or
            `interrupt_after` it is given the state, and the graph then goes on.
        config: Builds what to add to the run's config, from an `AgentInput`. The `thread_id` stays the episode's.
        context: Builds the run's `context`, for a graph with a `context_schema`, from an `AgentInput`.
        seed: Given an `AgentInput` and a store, fills the store before the episode starts. That store is new for each
            episode, and replaces the graph's own.
        safe_tools: Your own tools, or their names, that are harmless to run.
    """

    agent: Graph | Factory
    _: KW_ONLY
    input: Callable[[AgentInput], Any] | None = None
    output: Callable[[Any], Any] | None = None
    on_interrupt: Callable[[Any], Any] | None = None
    config: Callable[[AgentInput], RunnableConfig | Awaitable[RunnableConfig]] | None = None
    context: Callable[[AgentInput], Any] | None = None
    seed: Callable[[AgentInput, BaseStore], Any] | None = None
    safe_tools: Sequence[BaseTool | Callable[..., Any] | str] = ()

    def __post_init__(self) -> None:
        for name in ("input", "output", "on_interrupt", "config", "context", "seed"):
            if (value := getattr(self, name)) is not None and not callable(value):
                form = {"seed": "given, store", "output": "state", "on_interrupt": "value"}.get(name, "given")
                raise EtappError(f"{name}= is a function, such as `lambda {form}: ...`, not {type(value).__name__}.")


def adapt(agent: object) -> AgentAdapter:
    """Accept a graph, a factory or an adapter, and refuse anything that could not receive a case."""
    adapter = agent if isinstance(agent, AgentAdapter) else AgentAdapter(agent)  # type: ignore[arg-type]
    inner: object = adapter.agent
    if isinstance(inner, Runnable):
        require_usable(inner, adapter)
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


def require_usable(graph: object, adapter: AgentAdapter) -> Graph:
    if not isinstance(graph, Runnable):
        raise EtappError(f"The agent factory returned {type(graph).__name__}, not a compiled graph.")
    if adapter.input is None and isinstance(graph, Pregel) and hasattr(graph, "builder"):
        keys = list(graph.builder.schemas[graph.builder.input_schema])
        if "messages" not in keys:
            raise EtappError(
                f"The agent's input has no 'messages' key (it has {', '.join(keys)}), so it would never see the "
                "request or the memory. Wrap it: AgentAdapter(graph, input=lambda given: {...}, output=...)."
            )
    return graph
