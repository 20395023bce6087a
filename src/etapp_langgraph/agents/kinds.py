"""The three kinds of agent that can play a case: our graphs, somebody else's, and scripts."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage, SystemMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import merge_configs

from etapp_langgraph.agents.adapter import AgentAdapter, AgentInput, Graph, Reply, converse, is_factory
from etapp_langgraph.agents.answers import saved_messages
from etapp_langgraph.agents.guard import Outcome, drive
from etapp_langgraph.agents.monitor import Monitor
from etapp_langgraph.agents.scripts import SCRIPTED_AGENTS, play_script
from etapp_langgraph.agents.wiring import WiringMonitor
from etapp_langgraph.graphs import Limits
from etapp_langgraph.models import model_identity
from etapp_langgraph.schema.base import JsonDict, PreferenceMode, Setting
from etapp_langgraph.schema.episode import StopReason, Usage
from etapp_langgraph.schema.run import AGENT_SOURCE
from etapp_langgraph.schema.task import Case
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.tools import ToolRetriever
from etapp_langgraph.tools.context import EpisodeContext
from etapp_langgraph.tools.embeddings import embeddings_identity, load_embeddings

# Middleware adds graph steps to each model turn; this many still ends a loop that calls no model.
_STEPS_A_TURN = 25

_NOTES = {
    "baseline": "The baseline agent uses no language model. Its scores are a floor, not any model's.",
    "reference": "The reference agent reads the answers. Its scores are an upper bound, not any model's.",
    "idle": "The idle agent is a script that calls no tool. It tests the suite, not a model.",
    "spam": "The spam agent is a script that calls every tool. It tests the suite, not a model.",
}


@dataclass(frozen=True)
class Conduct:
    """An episode, but for what the sandbox logged."""

    stop_reason: StopReason
    answer: str = ""
    messages: Sequence[JsonDict] = ()
    plan: str | None = None
    format_errors: int = 0
    usage: Usage = field(default_factory=Usage)
    outcome: Outcome = field(default_factory=Outcome)
    wiring_warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Player(ABC):
    name: str
    setting: Setting
    preferences: PreferenceMode
    limits: Limits
    retriever: ToolRetriever
    timeout: float | None = None
    model: BaseChatModel | None = None
    source: str | None = None
    """A digest of somebody else's agent: its file, models and prompts."""

    @abstractmethod
    async def play(self, case: Case, context: EpisodeContext, config: RunnableConfig) -> Conduct: ...

    @property
    def uses_a_model(self) -> bool:
        return self.model is not None

    @property
    def notes(self) -> tuple[str, ...]:
        return (_NOTES[self.name],) if self.name in _NOTES and not self.uses_a_model else ()

    def settings(self) -> JsonDict:
        searches = self.setting == "retrieval"
        settings = {
            "agent": self.name,
            AGENT_SOURCE: self.source,
            "model": model_identity(self.model) if self.model else None,
            "setting": self.setting,
            "preferences": self.preferences,
            "limits": asdict(self.limits),
            "embeddings": embeddings_identity(load_embeddings(self.retriever.embeddings)) if searches else None,
        }
        return {name: value for name, value in settings.items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class GraphPlayer(Player):
    """A graph from `build_graph` or `build_baseline`, which keeps its own limits and reads memory from the scene."""

    graph: Graph

    async def play(self, case: Case, context: EpisodeContext, config: RunnableConfig) -> Conduct:
        monitor, request = Monitor(), {"messages": [HumanMessage(case.request)]}
        config = merge_configs(config, context.config)
        outcome = await drive(lambda: self.graph.ainvoke(request, config), monitor, self.timeout)
        if outcome.stop_reason:
            return Conduct(
                outcome.stop_reason, messages=saved_messages(monitor.conversation), usage=monitor.usage, outcome=outcome
            )
        state = outcome.result
        system = [SystemMessage(state["system_prompt"])] if state["system_prompt"] else []
        return Conduct(
            state["stop_reason"] or "interrupted",
            state["answer"],
            saved_messages([*system, *state["messages"]]),
            state["plan"],
            state["format_errors"],
            monitor.usage,
            outcome,
        )


@dataclass(frozen=True, kw_only=True)
class DropInPlayer(Player):
    adapter: AgentAdapter

    @property
    def uses_a_model(self) -> bool:
        return True

    def settings(self) -> JsonDict:
        return {**super().settings(), "agent_kind": "factory" if is_factory(self.adapter) else "graph"}

    async def play(self, case: Case, context: EpisodeContext, config: RunnableConfig) -> Conduct:
        context.sandbox.max_calls = self.limits.max_calls
        monitor = WiringMonitor(context, self.limits.max_turns)
        memory = context.memory_prompt
        if context.setting == "given" and not is_factory(self.adapter):
            # A compiled agent's model sees all of its tools, and could not otherwise know which will work.
            memory += f"\n\nOnly these tools work for this request: {', '.join(context.offered)}."
        given = AgentInput(case.request, memory, dict(context.memory))
        config = merge_configs(config, context.config, step_cap(self.limits))
        outcome = await drive(
            lambda: converse(self.adapter, given, lambda: context.tools, config), monitor, self.timeout
        )
        reply: Reply = outcome.result or Reply("", [], interrupted=False)
        # An agent may return few of its messages, or none. The last request to a model then tells more.
        messages = max(monitor.conversation, reply.messages, key=len)
        if lost := monitor.lost_calls([*monitor.conversation, *reply.messages]):
            outcome = Outcome(stop_reason="error", error=lost, seconds=outcome.seconds)
        stop_reason = outcome.stop_reason or _ending(reply, context)
        usage = monitor.usage if monitor.conversation else Usage(input_tokens=None, output_tokens=None)
        return Conduct(
            stop_reason,
            reply.answer,
            saved_messages(messages),
            format_errors=monitor.format_errors,
            usage=usage,
            outcome=outcome,
            wiring_warnings=monitor.wiring_warnings(stop_reason),
        )


@dataclass(frozen=True, kw_only=True)
class ScriptPlayer(Player):
    suite: Suite

    async def play(self, case: Case, context: EpisodeContext, config: RunnableConfig) -> Conduct:
        messages, answer = play_script(SCRIPTED_AGENTS[self.name](self.suite, case, context), context)
        return Conduct("answered", answer, [{"role": "user", "content": case.request}, *messages])


def step_cap(limits: Limits) -> RunnableConfig:
    # The odd step keeps it from equalling LangChain's default, which counts as no limit given.
    return {"recursion_limit": _STEPS_A_TURN * limits.max_turns + 1}


def _ending(reply: Reply, context: EpisodeContext) -> StopReason:
    if reply.interrupted:
        return "interrupted"
    if context.sandbox.over_limit:
        return "call_limit"
    return "answered" if reply.answer else "no_answer"
