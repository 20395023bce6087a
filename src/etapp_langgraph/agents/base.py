"""What the driver needs from any agent, and from the place where it acts."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AnyMessage, BaseMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool

from etapp_langgraph.agents.adapter import AgentInput, Graph
from etapp_langgraph.agents.monitor import Monitor
from etapp_langgraph.agents.store import EpisodeStore
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Episode, StopReason, ToolCall


class Environment(Protocol):
    """Where one episode's tool calls go: ETAPP's `EpisodeContext`, or ToolSpectrum's `CallRecorder`."""

    @property
    def memory_prompt(self) -> str: ...

    @property
    def tools(self) -> Sequence[BaseTool]:
        """The tools for an agent that a factory builds."""

    @property
    def calls(self) -> Sequence[ToolCall]: ...

    @property
    def config(self) -> RunnableConfig:
        """The config by which tools find this environment."""

    def active(self) -> AbstractContextManager[object]:
        """Lets tools find it where the config is not passed on."""

    def finish(self) -> JsonDict:
        """Accept no more calls, and return the fields of `Episode` that record what happened here."""


Env = TypeVar("Env", bound=Environment)


@dataclass
class Thread:
    """One conversation's state between turns."""

    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    messages: list[AnyMessage] = field(default_factory=list)
    spoken: list[tuple[str, str]] = field(default_factory=list)
    """Each request so far, with its answer."""
    transcript: list[JsonDict] = field(default_factory=list)
    """The messages of an agent that has none of LangChain's, in OpenAI's format."""
    up_to_date: bool = False
    """Whether a checkpointer, if the agent has one, holds `messages` under `id`."""
    graph: Graph | None = None
    """What a factory built for this conversation."""


@dataclass(frozen=True)
class Turn:
    """One input to an agent."""

    given: AgentInput
    messages: list[AnyMessage]
    """The conversation, ending in the new message."""
    thread: Thread
    config: RunnableConfig
    on_interrupt: Callable[[Any], Any] | None = None
    """Answers the interrupts of an agent whose adapter does not."""
    store: EpisodeStore = field(default_factory=EpisodeStore)
    """It lasts for the episode, through all of its conversations."""
    is_first: bool = True
    """Whether this is the episode's first turn."""
    in_scenario: bool = False
    """If so, `store` replaces the graph's own, and the simulated user decides on tool calls that wait for review."""


@dataclass(frozen=True)
class Reply:
    """What an agent returned for one turn."""

    answer: str = ""
    messages: Sequence[BaseMessage] = ()
    stop_reason: StopReason | None = None
    """None leaves it to the monitor."""
    transcript: Sequence[JsonDict] | None = None
    """What to save as the episode's messages, if the agent knows better than the monitor."""
    plan: str | None = None
    format_errors: int = 0


class Agent(ABC, Generic[Env]):
    """Something that can play cases. It keeps nothing of an episode, so it can play many at once."""

    name: str
    timeout: float | None = None
    model: BaseChatModel | None = None
    is_users = False
    """Whether it is a user's own, whose model calls we see only through callbacks."""

    @property
    @abstractmethod
    def max_turns(self) -> int:
        """The model calls that it may make for one reply."""

    @abstractmethod
    def settings(self) -> JsonDict:
        """What affects its episodes, for run.json, with its name under "agent"."""

    @abstractmethod
    def given(self, environment: Env, request: str) -> AgentInput:
        """What it is told along with a request."""

    @abstractmethod
    async def reply(self, environment: Env, turn: Turn) -> Reply: ...

    def first_message(self, given: AgentInput) -> str:
        """The text that opens a conversation."""
        return given.request

    def monitor(self, environment: Env) -> Monitor:
        """A monitor for one turn."""
        return Monitor()

    def for_saving(self, episode: Episode) -> Episode:
        """The episode without anything of this agent's that must not reach a file or a judge."""
        return episode

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of its scores must know."""
        return ()

    @property
    def uses_a_model(self) -> bool:
        return self.is_users or self.model is not None
