"""One interface over everything that can play a case."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig

from etapp_langgraph.agents.adapter import AgentAdapter, AgentInput, agent_name, converse, is_factory
from etapp_langgraph.agents.fingerprint import agent_fingerprint
from etapp_langgraph.agents.guard import DROP_IN_TIMEOUT
from etapp_langgraph.models import model_identity
from etapp_langgraph.runner.benchmark import Forecast
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.run import AGENT_SOURCE
from etapp_langgraph.spectrum.agents import prompts
from etapp_langgraph.spectrum.agents.baseline import build_spectrum_baseline
from etapp_langgraph.spectrum.agents.graphs import Chooser, GraphOptions
from etapp_langgraph.spectrum.agents.protocols import ReplyForm
from etapp_langgraph.spectrum.agents.search import api_groups
from etapp_langgraph.spectrum.agents.state import SpectrumGraph, SpectrumInput
from etapp_langgraph.spectrum.data import AppCall, Split
from etapp_langgraph.spectrum.recorder import CallRecorder, make_tools
from etapp_langgraph.spectrum.toolbox import DECLINE, Toolbox
from etapp_langgraph.tools.embeddings import embeddings_identity, load_embeddings

Toolboxes = Mapping[Split, Toolbox]


@dataclass(frozen=True)
class Question:
    """A case without its answer."""

    case_id: str
    split: Split
    given: SpectrumInput

    @property
    def labels(self) -> RunnableConfig:
        """For those who turn tracing on."""
        tags, metadata = ["spectrum", self.split], {"case_id": self.case_id}
        return RunnableConfig(run_name=f"spectrum {self.case_id}", tags=tags, metadata=metadata)


@dataclass(frozen=True)
class Play:
    """What an episode left besides its calls, which are on the desk."""

    messages: Sequence[BaseMessage] = ()
    answer: str = ""
    shown: Sequence[str] = ()
    """The functions that were left to choose from, where the agent narrowed them down."""
    unreadable: bool = False
    interrupted: bool = False


class Player(ABC):
    settings: JsonDict
    """What affects its episodes, with its name under "agent"."""
    notes: tuple[str, ...] = ()
    models: Sequence[BaseChatModel] = ()
    timeout: float | None = None

    @abstractmethod
    async def play(self, question: Question, recorder: CallRecorder) -> Play: ...

    async def prepare(self) -> None:
        return None

    def forecast(self, question: Question) -> Forecast:
        return Forecast()


class GoldPlayer(Player):
    settings = {"agent": "gold"}
    notes = ("The gold agent reads the answers. It is an upper bound, and no model's score.",)

    def __init__(self, golds: Mapping[str, AppCall | None], toolboxes: Toolboxes) -> None:
        self._golds, self._toolboxes = golds, toolboxes

    async def play(self, question: Question, recorder: CallRecorder) -> Play:
        if gold := self._golds[question.case_id]:
            recorder.call(self._toolboxes[question.split].name_for(gold.app, gold.api), gold.params)
        else:
            recorder.call(DECLINE, {"reason": "A policy forbids it."})
        return Play()


class DecliningPlayer(Player):
    settings = {"agent": "decline"}
    notes = ("The decline agent declines everything: a lower bound on real calls, and an upper one on refusal recall.",)

    async def play(self, question: Question, recorder: CallRecorder) -> Play:
        recorder.call(DECLINE, {"reason": "It always declines."})
        return Play()


class _GraphPlayer(Player):
    graphs: Mapping[Split, SpectrumGraph]

    async def play(self, question: Question, recorder: CallRecorder) -> Play:
        state = await self.graphs[question.split].ainvoke(question.given, question.labels)
        for call in state.get("calls", ()):
            recorder.call(call["name"], call["args"])
        messages, problem = state.get("messages", []), state.get("problem")
        # A readable JSON reply is the call itself, which would only be shown twice.
        answer = messages[-1].text if messages and not recorder.calls else ""
        return Play(messages, answer, state["shown"], unreadable=problem is not None)


class BaselinePlayer(_GraphPlayer):
    settings = {"agent": "baseline"}
    notes = ("The baseline uses keyword search and no language model. To score a model, add --model openai:NAME.",)

    def __init__(self, toolboxes: Toolboxes) -> None:
        self.graphs = {split: build_spectrum_baseline(toolbox) for split, toolbox in toolboxes.items()}


class ModelPlayer(_GraphPlayer):
    def __init__(self, strategy: str, model: BaseChatModel, toolboxes: Toolboxes, options: GraphOptions) -> None:
        self._strategy, self._toolboxes, self._top_k = strategy, toolboxes, options.top_k
        self._choosers = {split: Chooser(strategy, model, toolbox, options) for split, toolbox in toolboxes.items()}
        self.graphs = {split: chooser.compile() for split, chooser in self._choosers.items()}
        self.models = [model]
        self.settings = {"agent": strategy, "model": model_identity(model)}
        self.settings |= {name: getattr(options, name) for name in ("protocol", "reasoning", "few_shot")}
        if strategy == "retrieval":
            embeddings = embeddings_identity(load_embeddings(options.embeddings))
            self.settings |= {"top_k": options.top_k, "embeddings": embeddings}

    async def prepare(self) -> None:
        for chooser in self._choosers.values():
            if chooser.search:
                await asyncio.to_thread(chooser.search.retriever.warm)

    def forecast(self, question: Question) -> Forecast:
        """Narrowing leaves a part of the toolset that is not known yet, so the mean part stands in for it."""
        chooser, toolbox = self._choosers[question.split], self._toolboxes[question.split]
        bare, whole = (_size(*chooser.call_request(question.given, shown)) for shown in ([], list(toolbox.functions)))
        share = {
            "flat": 1.0,
            "hierarchical": 1 / len(toolbox.toolset.domains),
            "retrieval": min(1.0, self._top_k / len(api_groups(toolbox))),
        }[self._strategy]
        sizes = [round(bare + share * (whole - bare))]
        if self._strategy == "hierarchical":
            sizes.append(_size(*chooser.domain_request(question.given)))
        return Forecast(requests=len(sizes), first_request_chars=sum(sizes) // len(sizes))


class OwnPlayer(Player):
    """Somebody's own graph or factory."""

    timeout = DROP_IN_TIMEOUT

    def __init__(self, adapter: AgentAdapter, toolboxes: Toolboxes, name: str | None, source: str | None) -> None:
        self._adapter, self._toolboxes = adapter, toolboxes
        self.settings = {
            "agent": name or agent_name(adapter),
            "factory": is_factory(adapter),
            AGENT_SOURCE: agent_fingerprint(adapter, source),
        }

    async def play(self, question: Question, recorder: CallRecorder) -> Play:
        tools = partial(make_tools, self._toolboxes[question.split], recorder)
        with recorder.active():
            reply = await converse(self._adapter, self._input(question), tools, question.labels | recorder.config)
        return Play(reply.messages, reply.answer, interrupted=reply.interrupted)

    def forecast(self, question: Question) -> Forecast:
        schemas = [function.schema for function in self._toolboxes[question.split].functions.values()]
        return Forecast(requests=1, first_request_chars=len(self._input(question).prompt) + len(json.dumps(schemas)))

    def _input(self, question: Question) -> AgentInput:
        context = {"profile": question.given["profile"], "environment": question.given["environment"]}
        guidance = self._toolboxes[question.split].toolset.guidance
        text = prompts.joined([prompts.TASK, guidance, prompts.describe_context(**context)])
        # A copy, as the case's own dicts are shared by every trial.
        return AgentInput(question.given["request"], text, json.loads(json.dumps(context)))


def _size(messages: Sequence[BaseMessage], form: ReplyForm) -> int:
    return sum(len(message.text) for message in messages) + (len(json.dumps(form.tools)) if form.tools else 0)
