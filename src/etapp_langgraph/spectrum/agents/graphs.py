"""The model-driven graphs. They differ only in how they narrow the toolset before the one call."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage
from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph

from etapp_langgraph.errors import require_count, require_one_of
from etapp_langgraph.graphs.step import Step, call_either
from etapp_langgraph.models import aask, ask
from etapp_langgraph.models.local.chat import LocalChatModel
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.spectrum.agents import prompts
from etapp_langgraph.spectrum.agents.protocols import JsonReply, NativeReply, ReplyForm
from etapp_langgraph.spectrum.agents.search import ApiSearch
from etapp_langgraph.spectrum.agents.state import SpectrumGraph, SpectrumInput, SpectrumState
from etapp_langgraph.spectrum.toolbox import Toolbox

STRATEGIES = ("flat", "hierarchical", "retrieval")
PROTOCOLS = {"json": JsonReply, "native": NativeReply}


@dataclass(frozen=True, kw_only=True)
class GraphOptions:
    protocol: str = "json"
    reasoning: bool = False
    few_shot: bool = False
    top_k: int = 3
    embeddings: Embeddings | str | None = None

    def __post_init__(self) -> None:
        require_one_of("The protocol", self.protocol, tuple(PROTOCOLS))
        require_count("top_k", self.top_k, 1)


class Chooser:
    """One strategy's nodes, for one toolset. It serves any number of episodes."""

    def __init__(self, strategy: str, model: BaseChatModel, toolbox: Toolbox, options: GraphOptions) -> None:
        self._strategy, self._model, self._toolbox, self._options = strategy, model, toolbox, options
        self._protocol = PROTOCOLS[options.protocol](toolbox, reasoning=options.reasoning)
        self._call_form = cache(lambda shown: self._protocol.call_form(toolbox.narrowed(shown)))
        self.search = ApiSearch(toolbox, options.embeddings) if strategy == "retrieval" else None

    def compile(self) -> SpectrumGraph:
        narrow = Step(
            {"flat": self.show_all, "hierarchical": self.choose_domain, "retrieval": self.retrieve}[self._strategy]
        )
        graph = StateGraph(SpectrumState, input_schema=SpectrumInput)
        graph.add_node(narrow.get_name(), narrow).add_node("choose_call", Step(self.choose_call))
        graph.add_edge(START, narrow.get_name())
        graph.add_conditional_edges(narrow.get_name(), Step(self.route), ["choose_call", END])
        return graph.compile(name=f"spectrum-{self._strategy}")

    def show_all(self, state: SpectrumState, config: RunnableConfig) -> JsonDict:
        return {"shown": list(self._toolbox.functions)}

    async def choose_domain(self, state: SpectrumState, config: RunnableConfig) -> JsonDict:
        messages, form = self.domain_request(state)
        reply = await self._ask(messages, form, config)
        domain = self._protocol.read_domain(reply)
        shown = [name for name, function in self._toolbox.functions.items() if function.app.domain == domain]
        problem = None if domain else "The reply names no single domain of the toolset."
        return {"messages": [*messages, reply], "shown": shown, "problem": problem}

    async def retrieve(self, state: SpectrumState, config: RunnableConfig) -> JsonDict:
        assert self.search is not None
        query = (state["request"], self._options.top_k)
        return {"shown": await call_either(self.search.find, self.search.afind, *query)}

    def route(self, state: SpectrumState, config: RunnableConfig) -> str:
        return "choose_call" if state["shown"] else END

    async def choose_call(self, state: SpectrumState, config: RunnableConfig) -> JsonDict:
        messages, form = self.call_request(state, state["shown"])
        reply = await self._ask(messages, form, config)
        decision = self._protocol.read(reply)
        if form.apps:
            # Like the schemas of native calling, it is not kept: it would be nearly all of a run folder.
            messages = [SystemMessage(messages[0].text.replace(form.apps, prompts.APPS_LEFT_OUT)), *messages[1:]]
        return {"messages": [*messages, reply], "calls": decision.calls, "problem": decision.problem}

    def domain_request(self, case: SpectrumInput) -> tuple[list[AnyMessage], ReplyForm]:
        """The domain follows from the request alone, so the profile and environment are not paid for twice."""
        form = self._protocol.domain_form()
        system = [prompts.ROUTING_TASK, prompts.describe_domains(self._toolbox.toolset), form.instructions]
        return [SystemMessage(prompts.joined(system)), HumanMessage(f"Request: {case['request']}")], form

    def call_request(self, case: SpectrumInput, shown: list[str]) -> tuple[list[AnyMessage], ReplyForm]:
        form = self._call_form(frozenset(shown))
        examples = self._protocol.examples() if self._options.few_shot else ""
        system = prompts.joined([prompts.TASK, self._toolbox.toolset.guidance, examples, form.apps, form.instructions])
        user = prompts.describe_case(case["request"], case["profile"], case["environment"])
        return [SystemMessage(system), HumanMessage(user)], form

    async def _ask(self, messages: list[AnyMessage], form: ReplyForm, config: RunnableConfig) -> AIMessage:
        settings: dict[str, Any] = {
            "tools": form.tools,
            "protocol": "native" if form.tools else "text",
            "config": config,
        }
        # A local model decodes against the schema for free. A server would bill the toolset twice, or refuse it.
        if isinstance(self._model, LocalChatModel):
            settings["json_schema"] = form.json_schema
        return await call_either(ask, aask, self._model, messages, **settings)
