"""The loop in which a language model writes each turn."""

from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AnyMessage
from langchain_core.runnables import RunnableConfig

from etapp_langgraph import models
from etapp_langgraph.graphs.history import as_request
from etapp_langgraph.graphs.info import GraphInfo
from etapp_langgraph.graphs.loop import Loop
from etapp_langgraph.graphs.methods import find_method
from etapp_langgraph.graphs.prompts import with_plan
from etapp_langgraph.graphs.readers.react import read_plan
from etapp_langgraph.graphs.state import AgentState
from etapp_langgraph.graphs.step import Step, call_either
from etapp_langgraph.sandbox import Sandbox
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.tools.context import EpisodeContext


class ModelLoop(Loop):
    def __init__(
        self, info: GraphInfo, model: BaseChatModel, sandbox: Sandbox | None, tools: Sequence[str] | None
    ) -> None:
        self.method, self._model = find_method(info.method), model
        super().__init__(info, self.method.protocol, sandbox, tools)

    def system_prompt(self, context: EpisodeContext) -> str:
        return self.method.system_prompt(context)

    def preparation(self) -> list[Step]:
        return [*super().preparation(), *([Step(self.planner)] if self.method.planning else [])]

    async def planner(self, state: AgentState, config: RunnableConfig) -> JsonDict:
        prompt = self.method.planning_prompt(self.context(config, state))
        reply = await self.ask(prompt, state["messages"], protocol="text", config=config)
        if reply is None:
            return {"stop_reason": "context_overflow"}
        plan = read_plan(reply)
        return {"plan": plan, "system_prompt": with_plan(state["system_prompt"], plan)}

    async def turn(self, state: AgentState, config: RunnableConfig) -> JsonDict:
        context, protocol = self.context(config, state), self.protocol
        reply = await self.ask(
            state["system_prompt"],
            state["messages"],
            tools=context.schemas,
            protocol=protocol.name,
            stop=protocol.stop,
            config=config,
        )
        if reply is None:
            return {"stop_reason": "context_overflow"}
        return self.record_turn(state, context, reply, protocol.read(reply, context.known))

    async def ask(self, system_prompt: str, conversation: Sequence[AnyMessage], **options: Any) -> AIMessage | None:
        """The model's reply, or None if the conversation no longer fits in its context."""
        messages = as_request(system_prompt, conversation)
        try:
            return await call_either(models.ask, models.aask, self._model, messages, **options)
        except models.ContextOverflow:
            return None
