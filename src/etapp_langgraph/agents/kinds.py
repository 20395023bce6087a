"""The three kinds of agent that play in the sandbox: our graphs, a user's own, and scripts."""

import asyncio
from dataclasses import asdict, dataclass, replace
from functools import partial

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import SystemMessage

from etapp_langgraph.agents.adapter import AgentInput, Graph, is_factory
from etapp_langgraph.agents.answers import saved_messages
from etapp_langgraph.agents.base import Agent, Reply, Turn
from etapp_langgraph.agents.invoking import UserGraph, new_messages, with_store
from etapp_langgraph.agents.live_tools import LiveToolGuard
from etapp_langgraph.agents.monitor import Monitor
from etapp_langgraph.agents.scenario_scripts import FLAWED_AGENTS
from etapp_langgraph.agents.scripts import SCRIPTED_AGENTS, play_script
from etapp_langgraph.agents.wiring import WiringMonitor
from etapp_langgraph.graphs import METHODS, Limits
from etapp_langgraph.models import model_identity
from etapp_langgraph.schema.base import JsonDict, PreferenceMode, Setting
from etapp_langgraph.schema.run import AGENT_SOURCE
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.tools import ToolRetriever
from etapp_langgraph.tools.context import EpisodeContext
from etapp_langgraph.tools.embeddings import embeddings_identity, load_embeddings

_NOTES = {
    "baseline": "The baseline agent uses no language model. Its scores are a floor, not any model's.",
    "reference": "The reference agent reads the answers. Its scores are an upper bound, not any model's.",
    "idle": "The idle agent is a script that calls no tool. It tests the suite, not a model.",
    "spam": "The spam agent is a script that calls every tool. It tests the suite, not a model.",
    **{
        name: f"The {name} agent is a script that reads the answers but {flaw}. It tests the suite, not a model."
        for name, flaw in FLAWED_AGENTS.items()
    },
}


@dataclass(kw_only=True)
class SandboxAgent(Agent[EpisodeContext]):
    """An agent, with the settings under which it meets the sandbox."""

    name: str
    setting: Setting
    preferences: PreferenceMode
    limits: Limits
    retriever: ToolRetriever
    timeout: float | None = None
    model: BaseChatModel | None = None
    source: str | None = None
    """A digest of a user's agent: its file, models and prompts."""
    guard: LiveToolGuard | None = None
    """For an agent that may have tools of its own."""

    @property
    def max_turns(self) -> int:
        return self.limits.max_turns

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

    def given(self, environment: EpisodeContext, request: str) -> AgentInput:
        notes = {"notes": environment.notes} if environment.notes else {}
        return AgentInput(request, environment.memory_prompt, {**environment.memory, **notes})


@dataclass(kw_only=True)
class BuiltInAgent(SandboxAgent):
    """A graph from `build_graph` or `build_baseline`. It keeps its own limits, and reads the memory by itself."""

    graph: Graph

    async def reply(self, environment: EpisodeContext, turn: Turn) -> Reply:
        graph = self.graph
        learns = environment.has_user and self.name in METHODS and METHODS[self.name].proactive
        if learns and (turn.in_scenario or getattr(graph, "store", None) is None):
            graph = with_store(graph, turn)
        state = await graph.ainvoke({"messages": new_messages(graph, turn)}, turn.config)
        system = [SystemMessage(state["system_prompt"])] if state["system_prompt"] else []
        return Reply(
            answer=state["answer"],
            messages=state["messages"],
            stop_reason=state["stop_reason"] or "interrupted",
            transcript=saved_messages([*system, *state["messages"]]),
            plan=state["plan"],
            format_errors=state["format_errors"],
        )


@dataclass(kw_only=True)
class UserAgent(SandboxAgent):
    """A user's own graph or factory."""

    graph: UserGraph
    is_users = True

    def settings(self) -> JsonDict:
        return {**super().settings(), "agent_kind": "factory" if is_factory(self.graph.adapter) else "graph"}

    def given(self, environment: EpisodeContext, request: str) -> AgentInput:
        memory = environment.memory_prompt
        if environment.setting == "given" and not is_factory(self.graph.adapter):
            # A compiled agent's model sees all of its tools, and could not otherwise know which will work.
            working = list(environment.offered)
            if self.guard and (found := self.guard.found).stand_ins:
                working = [tool.name for tool in found.sandbox_tools if tool.name in environment.offered]
                working += [tool.name for tool in found.stand_ins if set(tool.to) <= set(environment.offered)]
            memory += f"\n\nOnly these tools work for this request: {', '.join(working)}."
        return replace(super().given(environment, request), memory_prompt=memory)

    def first_message(self, given: AgentInput) -> str:
        return given.request if is_factory(self.graph.adapter) else given.prompt

    def monitor(self, environment: EpisodeContext) -> Monitor:
        return WiringMonitor(environment, self.limits.max_turns, self.guard)

    async def reply(self, environment: EpisodeContext, turn: Turn) -> Reply:
        sandbox = environment.sandbox
        sandbox.max_calls, sandbox.over_limit = len(sandbox.calls) + self.limits.max_calls, False
        return await self.graph.reply(environment, turn)


@dataclass(kw_only=True)
class ScriptedAgent(SandboxAgent):
    """One of `SCRIPTED_AGENTS`."""

    suite: Suite

    async def reply(self, environment: EpisodeContext, turn: Turn) -> Reply:
        script = SCRIPTED_AGENTS[self.name](self.suite, self.suite.case(turn.given.case_id), environment)
        play = partial(play_script, script, environment)
        # On the event loop, a suite's tool that hangs would keep the time limit from being noticed.
        messages, answer = play() if self.timeout is None else await asyncio.to_thread(play)
        turn.thread.transcript += [{"role": "user", "content": turn.given.request}, *messages]
        return Reply(answer, stop_reason="answered", transcript=list(turn.thread.transcript))
