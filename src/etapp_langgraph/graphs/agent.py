"""The graphs that a language model drives: FC, ReAct and E-ReAct."""

from collections.abc import Sequence
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig
from langgraph.types import Checkpointer

from etapp_langgraph import models
from etapp_langgraph.graphs.history import as_request
from etapp_langgraph.graphs.info import GraphInfo
from etapp_langgraph.graphs.limits import Limits
from etapp_langgraph.graphs.loop import AgentGraph, Loop
from etapp_langgraph.graphs.methods import find_method
from etapp_langgraph.graphs.prompts import with_plan
from etapp_langgraph.graphs.readers.react import read_plan
from etapp_langgraph.graphs.state import AgentState
from etapp_langgraph.graphs.step import Step, call_either
from etapp_langgraph.sandbox import Sandbox
from etapp_langgraph.schema.base import JsonDict, PreferenceMode, Setting
from etapp_langgraph.tools.context import EpisodeContext
from etapp_langgraph.tools.retriever import ToolRetriever


def build_graph(
    method: str,
    model: BaseChatModel | str,
    *,
    setting: Setting = "given",
    preferences: PreferenceMode = "needed",
    sandbox: Sandbox | None = None,
    tools: Sequence[str] | None = None,
    limits: Limits | None = None,
    embeddings: Embeddings | str | None = None,
    checkpointer: Checkpointer = None,
    interrupt_before: Sequence[str] = (),
) -> AgentGraph:
    """Build a personal assistant as a compiled LangGraph graph.

    It takes `{"messages": [...]}`, and returns `messages`, `answer`, `stop_reason`, `memory`, `system_prompt`,
    `plan` and `format_errors`.

    Args:
        method: "fc" (native function calling), "react" (text) or "e-react" (writes key points, then ReAct).
        model: A chat model, or a spec such as "openai:gpt-4o-mini" or "local".
        setting: Which tools it starts with: those "given" by the task, "all", or only the two for "retrieval".
        preferences: Which of the user's preferences it sees: those "needed" for its tools, "all" or "none".
        sandbox: The world to act in outside an evaluation. Within one, it acts in each episode's own.
        tools: With `sandbox`, the names of the tools to offer in the given setting. The default is all of them.
        limits: Turns, calls and result size for one request.
        embeddings: For tool search: LangChain embeddings, or a sentence-transformers id or folder.
        checkpointer: Keeps the conversation, and the unlocked tools, from one request to the next.
        interrupt_before: Nodes to pause at. `["tools"]` lets a person approve each turn's calls.

    Raises:
        EtappError: An option is not valid, or the model cannot be loaded.
    """
    find_method(method)
    chat_model = models.load_model(model)
    info = GraphInfo(
        method=method,
        setting=setting,
        preferences=preferences,
        limits=limits or Limits(),
        model=chat_model,
        retriever=ToolRetriever(embeddings=embeddings),
    )
    return ModelLoop(info, chat_model, sandbox, tools).compile(checkpointer, interrupt_before)


class ModelLoop(Loop):
    def __init__(
        self, info: GraphInfo, model: BaseChatModel, sandbox: Sandbox | None, tools: Sequence[str] | None
    ) -> None:
        self._method, self._model = find_method(info.method), model
        super().__init__(info, self._method.protocol, sandbox, tools)

    def system_prompt(self, context: EpisodeContext) -> str:
        return self._method.system_prompt(context)

    def preparation(self) -> list[Step]:
        return [*super().preparation(), *([Step(self.planner)] if self._method.planning else [])]

    async def planner(self, state: AgentState, config: RunnableConfig) -> JsonDict:
        prompt = self._method.planning_prompt(self.context(config, state))
        reply = await self._ask(prompt, state, protocol="text", config=config)
        if reply is None:
            return {"stop_reason": "context_overflow"}
        plan = read_plan(reply)
        return {"plan": plan, "system_prompt": with_plan(state["system_prompt"], plan)}

    async def turn(self, state: AgentState, config: RunnableConfig) -> JsonDict:
        context, protocol = self.context(config, state), self.protocol
        reply = await self._ask(
            state["system_prompt"],
            state,
            tools=context.schemas,
            protocol=protocol.name,
            stop=protocol.stop,
            config=config,
        )
        if reply is None:
            return {"stop_reason": "context_overflow"}
        return self.record_turn(state, context, reply, protocol.read(reply, context.known))

    async def _ask(self, system_prompt: str, state: AgentState, **options: Any) -> AIMessage | None:
        """The model's reply, or None if the conversation no longer fits in its context."""
        messages = as_request(system_prompt, state["messages"])
        try:
            return await call_either(models.ask, models.aask, self._model, messages, **options)
        except models.ContextOverflow:
            return None
