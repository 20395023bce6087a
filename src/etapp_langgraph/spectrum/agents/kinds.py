"""The kinds of agent that play ToolSpectrum: the two bounds, the baseline, our graphs and a user's own."""

import asyncio
import json
from collections.abc import Mapping, Sequence

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage

from etapp_langgraph.agents.adapter import AgentAdapter, AgentInput, agent_name, is_factory
from etapp_langgraph.agents.answers import saved_messages
from etapp_langgraph.agents.base import Agent, Reply, Turn
from etapp_langgraph.agents.discovery import FoundTools
from etapp_langgraph.agents.fingerprint import agent_fingerprint
from etapp_langgraph.agents.guard import USER_AGENT_TIMEOUT
from etapp_langgraph.agents.invoking import UserGraph
from etapp_langgraph.agents.live_tools import LiveToolGuard
from etapp_langgraph.agents.monitor import Monitor
from etapp_langgraph.models import model_identity
from etapp_langgraph.runner.benchmark import Forecast
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.run import AGENT_SOURCE
from etapp_langgraph.spectrum.agents.baseline import build_spectrum_baseline
from etapp_langgraph.spectrum.agents.context import SpectrumContext, SpectrumMonitor
from etapp_langgraph.spectrum.agents.graphs import Chooser, GraphOptions
from etapp_langgraph.spectrum.agents.protocols import ReplyForm
from etapp_langgraph.spectrum.agents.search import api_groups
from etapp_langgraph.spectrum.agents.state import SpectrumGraph
from etapp_langgraph.spectrum.data import AppCall, Split
from etapp_langgraph.spectrum.toolbox import DECLINE, Toolbox
from etapp_langgraph.tools.api_tool import named_tools
from etapp_langgraph.tools.embeddings import embeddings_identity, load_embeddings

Toolboxes = Mapping[Split, Toolbox]

_MAX_TURNS = 10


class SpectrumAgent(Agent[SpectrumContext]):
    guard: LiveToolGuard | None = None
    """For an agent that may have tools of its own."""

    @property
    def max_turns(self) -> int:
        return _MAX_TURNS

    def settings(self) -> JsonDict:
        return {"agent": self.name}

    def given(self, environment: SpectrumContext, request: str) -> AgentInput:
        return environment.given

    def monitor(self, environment: SpectrumContext) -> Monitor:
        return SpectrumMonitor(environment, _MAX_TURNS, self.guard)

    async def prepare(self) -> None:
        """Set-up that should fail before a run starts."""

    def forecast(self, context: SpectrumContext) -> Forecast:
        return Forecast()


class GoldAgent(SpectrumAgent):
    name = "gold"
    notes = ("The gold agent reads the answers. It is an upper bound, and no model's score.",)

    def __init__(self, golds: Mapping[str, AppCall | None]) -> None:
        self._golds = golds

    async def reply(self, environment: SpectrumContext, turn: Turn) -> Reply:
        if gold := self._golds[turn.given.case_id]:
            environment.call(environment.offered.name_for(gold.app, gold.api), gold.params)
        else:
            environment.call(DECLINE, {"reason": "A policy forbids it."})
        return Reply()


class DecliningAgent(SpectrumAgent):
    name = "decline"
    notes = ("The decline agent declines everything: a lower bound on real calls, and an upper one on refusal recall.",)

    async def reply(self, environment: SpectrumContext, turn: Turn) -> Reply:
        environment.call(DECLINE, {"reason": "It always declines."})
        return Reply()


class _GraphAgent(SpectrumAgent):
    graphs: Mapping[Split, SpectrumGraph]

    async def reply(self, environment: SpectrumContext, turn: Turn) -> Reply:
        state = await self.graphs[environment.split].ainvoke(environment.question, turn.config)
        for call in state.get("calls", ()):
            environment.call(call["name"], call["args"])
        environment.shown = tuple(state["shown"])
        messages, unreadable = state.get("messages", []), state.get("problem") is not None
        return Reply(
            # A readable JSON reply is the call itself, which would only be shown twice.
            answer=messages[-1].text if messages and not environment.calls else "",
            stop_reason="format_errors" if unreadable and not environment.calls else None,
            transcript=saved_messages(messages) if messages else None,
            format_errors=int(unreadable),
        )


class BaselineAgent(_GraphAgent):
    name = "baseline"
    notes = ("The baseline uses keyword search and no language model. To score a model, add --model openai:NAME.",)

    def __init__(self, toolboxes: Toolboxes) -> None:
        self.graphs = {split: build_spectrum_baseline(toolbox) for split, toolbox in toolboxes.items()}


class ModelAgent(_GraphAgent):
    def __init__(self, strategy: str, model: BaseChatModel, toolboxes: Toolboxes, options: GraphOptions) -> None:
        self.name, self.model, self._top_k = strategy, model, options.top_k
        self._choosers = {split: Chooser(strategy, model, toolbox, options) for split, toolbox in toolboxes.items()}
        self.graphs = {split: chooser.compile() for split, chooser in self._choosers.items()}
        self._settings: JsonDict = {"agent": strategy, "model": model_identity(model)}
        self._settings |= {name: getattr(options, name) for name in ("protocol", "reasoning", "few_shot")}
        if strategy == "retrieval":
            embeddings = embeddings_identity(load_embeddings(options.embeddings))
            self._settings |= {"top_k": options.top_k, "embeddings": embeddings}

    def settings(self) -> JsonDict:
        return self._settings

    async def prepare(self) -> None:
        for chooser in self._choosers.values():
            if chooser.search:
                await asyncio.to_thread(chooser.search.retriever.warm)

    def forecast(self, context: SpectrumContext) -> Forecast:
        """Narrowing leaves a part of the toolset that is not known yet, so the mean part stands in for it."""
        chooser, toolbox = self._choosers[context.split], context.offered
        bare, whole = (_size(*chooser.call_request(context.question, shown)) for shown in ([], list(toolbox.functions)))
        share = {
            "flat": 1.0,
            "hierarchical": 1 / len(toolbox.toolset.domains),
            "retrieval": min(1.0, self._top_k / len(api_groups(toolbox))),
        }[self.name]
        sizes = [round(bare + share * (whole - bare))]
        if self.name == "hierarchical":
            sizes.append(_size(*chooser.domain_request(context.question)))
        return Forecast(requests=len(sizes), first_request_chars=sum(sizes) // len(sizes))


class UserSpectrumAgent(SpectrumAgent):
    """A user's own graph or factory."""

    timeout = USER_AGENT_TIMEOUT
    is_users = True

    def __init__(self, adapter: AgentAdapter, name: str | None = None, source: str | None = None) -> None:
        self.name, self._graph = name or agent_name(adapter), UserGraph(adapter)
        self._is_factory, self._source = is_factory(adapter), agent_fingerprint(adapter, source)
        found = FoundTools(safe=named_tools(adapter.safe_tools))
        self.guard = LiveToolGuard(found, (), "build the agent with get_spectrum_tools() in their place")

    def settings(self) -> JsonDict:
        return {"agent": self.name, "factory": self._is_factory, AGENT_SOURCE: self._source}

    def first_message(self, given: AgentInput) -> str:
        return given.request if self._is_factory else given.prompt

    async def reply(self, environment: SpectrumContext, turn: Turn) -> Reply:
        return await self._graph.reply(environment, turn)

    def forecast(self, context: SpectrumContext) -> Forecast:
        schemas = [function.schema for function in context.offered.functions.values()]
        return Forecast(requests=1, first_request_chars=len(context.given.prompt) + len(json.dumps(schemas)))


def _size(messages: Sequence[BaseMessage], form: ReplyForm) -> int:
    return sum(len(message.text) for message in messages) + (len(json.dumps(form.tools)) if form.tools else 0)
