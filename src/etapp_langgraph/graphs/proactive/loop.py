"""The proactive policy and the learning memory, on the loop of the built-in graphs."""

from collections.abc import Sequence
from dataclasses import replace

from langchain_core.messages import AIMessage, AnyMessage
from langchain_core.runnables import RunnableConfig
from langgraph.config import get_store

from etapp_langgraph.errors import EtappError
from etapp_langgraph.graphs.history import NO_REPLY
from etapp_langgraph.graphs.model_loop import ModelLoop
from etapp_langgraph.graphs.proactive.actions import actions_of
from etapp_langgraph.graphs.proactive.conversation import shortened
from etapp_langgraph.graphs.proactive.policy import Policy
from etapp_langgraph.graphs.protocols import FORMAT_ERROR
from etapp_langgraph.graphs.readers import ParsedCall, ParsedReply
from etapp_langgraph.graphs.state import AgentState
from etapp_langgraph.graphs.step import Step, is_blocking
from etapp_langgraph.memory.learning import INSTRUCTIONS, MEMORY_TOOLS, Learner, memory_schemas
from etapp_langgraph.memory.sources import Sources
from etapp_langgraph.memory.store import UserStore
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import ToolCall
from etapp_langgraph.schema.text import compact_json
from etapp_langgraph.tools.context import EpisodeContext, known_tools


class ProactiveLoop(ModelLoop):
    def preparation(self) -> list[Step]:
        return [*super().preparation(), Step(self.instruct)]

    async def instruct(self, state: AgentState, config: RunnableConfig) -> JsonDict:
        context = self.context(config, state)
        known_tools(self.info.irreversible or (), context.sandbox.apis)
        learner = _learner(state, context, config)
        instructions = [self._policy(state, context).instructions(), INSTRUCTIONS if learner else ""]
        learned = learner.prompt(await learner.store.load()) if learner else ""
        return {"system_prompt": "\n".join(filter(None, [self.method.system_prompt(context, instructions), learned]))}

    async def turn(self, state: AgentState, config: RunnableConfig) -> JsonDict:
        context = self.context(config, state)
        policy = self._policy(state, context)
        if own := policy.own_reply():
            calls = tuple(ParsedCall(call["name"], call["args"]) for call in own.tool_calls)
            reading = ParsedReply(own.text, calls, answer=None if calls else own.text)
            return self.record_turn(_with_turns(state, -1), context, own, reading)
        if (written := await self._reply(state, context, config)) is None:
            return {"stop_reason": "context_overflow"}
        reply, reading = written
        if reading.answer is not None and state["spent"]["turns"] + 1 < self.info.limits.max_turns:
            objection = policy.objection(self.protocol.record(reply, reading, state["messages"]), reading.answer)
            if objection:
                second, state = await self._reply(state, context, config, objection), _with_turns(state, 1)
                # A draft is better than a revision that cannot be read.
                if second and not second[1].problem:
                    reply, reading = policy.as_revised(second[0]), second[1]
        if reading.answer is not None and (answer := policy.final(reading.answer)) != reading.answer:
            reading = replace(reading, text=answer or NO_REPLY, answer=answer)
        return self.record_turn(state, context, reply, reading)

    async def run_call(
        self, call: ParsedCall, state: AgentState, context: EpisodeContext, config: RunnableConfig
    ) -> ToolCall:
        """A held call, or one to the memory, never reaches the sandbox and is not in its log."""
        if call.name in MEMORY_TOOLS and (learner := _learner(state, context, config)):
            body = await learner.call(call.name, call.args)
            ok = body["status"] == "success"
            return ToolCall(name=call.name, args=call.args, ok=ok, result=compact_json(body), turn=0)
        run = super().run_call

        async def read(name: str) -> str | None:
            made = await run(ParsedCall(name, {}), state, context, config)
            return made.result if made.ok else None

        if held := await self._policy(state, context).held(call.name, call.args, read):
            return ToolCall(name=call.name, args=call.args, ok=False, result=held, turn=0)
        return await run(call, state, context, config)

    async def _reply(
        self, state: AgentState, context: EpisodeContext, config: RunnableConfig, extra: Sequence[AnyMessage] = ()
    ) -> tuple[AIMessage, ParsedReply] | None:
        learns = _learner(state, context, config) is not None
        options = {"tools": [*(memory_schemas() if learns else ()), *context.schemas], "protocol": "native"}
        prompt, messages = state["system_prompt"], [*state["messages"], *extra]
        reply = await self.ask(prompt, messages, config=config, **options)
        if reply is None and (shorter := shortened(messages)) != messages:
            reply = await self.ask(prompt, shorter, config=config, **options)
        known = context.known.union(MEMORY_TOOLS if learns else ())
        return None if reply is None else (reply, self.protocol.read(reply, known))

    def _policy(self, state: AgentState, context: EpisodeContext) -> Policy:
        tools = (
            (name, {"category": api.category, "writes": api.writes}, "required" in api.parameters)
            for name, api in context.sandbox.apis.items()
        )
        actions = actions_of(tools, self.info.irreversible)
        return Policy(state["messages"], actions, context.offered, can_ask=context.has_user)


def _learner(state: AgentState, context: EpisodeContext, config: RunnableConfig) -> Learner | None:
    """What saves the facts that the agent learns. None with no store or user, or if a suite uses its tools' names."""
    store = get_store()
    if store is None or not context.has_user or not context.known.isdisjoint(MEMORY_TOOLS):
        return None
    if (user := config.get("configurable", {}).get("user_id")) is None:
        raise EtappError('A graph with a store needs a user: invoke it with {"configurable": {"user_id": ...}}.')
    said = [message for message in state["messages"] if not message.text.startswith(FORMAT_ERROR)]
    return Learner(UserStore(store, user, blocking=is_blocking()), Sources.of(said, MEMORY_TOOLS), context.sandbox.now)


def _with_turns(state: AgentState, more: int) -> AgentState:
    """The limit on turns counts the model's replies: a draft is one, and the policy's own reply is not."""
    counted = state.copy()
    counted["spent"] = {**state["spent"], "turns": state["spent"]["turns"] + more}
    return counted
