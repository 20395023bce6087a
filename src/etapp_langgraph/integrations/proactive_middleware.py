"""The proactive policy for any `create_agent` agent."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Annotated, Any, NotRequired

from langchain.agents.middleware import ModelRequest, ModelResponse, ToolCallRequest, hook_config
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_json_schema
from langgraph.runtime import Runtime

from etapp_langgraph.event_loop import run_blocking
from etapp_langgraph.graphs.proactive.actions import actions_of
from etapp_langgraph.graphs.proactive.policy import Policy
from etapp_langgraph.graphs.readers import spoken_text
from etapp_langgraph.integrations.locked_tools import UNLOCKED, noted
from etapp_langgraph.integrations.middleware import OwnedState, PersonalizationMiddleware, ToolResult
from etapp_langgraph.integrations.request_user import AnyRequest, episode_context, user_of
from etapp_langgraph.memory.learning import MEMORY_TOOLS
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.tools.api_tool import ApiTool, named_tools
from etapp_langgraph.tools.context import known_tools

_Handler = Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
_HELD = "etapp_held"


class _ProactiveState(OwnedState):
    resumed_after: NotRequired[Annotated[str | None, PrivateStateAttr]]
    """The id of the last held result that the turn went on from. Once is enough: other middleware may want to stop."""


class ProactiveMiddleware(PersonalizationMiddleware):
    """Makes an agent behave as `build_graph("proactive")` does. Use it in place of `PersonalizationMiddleware`.

    The agent learns about its user, looks before it changes anything, gets approval for what cannot be undone, and
    has its answer compared with its calls. A tool's metadata can say whether it `writes`, whether it is
    `irreversible`, and which `category` (app) it belongs to. Otherwise its name decides.

    Args:
        tools: Tools that stay hidden until the agent has found them, as in `PersonalizationMiddleware`.
        irreversible: The tools, or their names, that need the user's approval. This list replaces the default.
        can_ask: False for a job that nobody attends. Such a tool then runs only if the request asks for that action.
        learn: Add the tools `remember`, `forget` and `recall`, and show the agent what it has learned.
        options: The other arguments of `PersonalizationMiddleware`.
    """

    state_schema = _ProactiveState

    def __init__(
        self,
        tools: Sequence[BaseTool | Callable[..., Any]] = (),
        *,
        irreversible: Sequence[BaseTool | Callable[..., Any] | str] | None = None,
        can_ask: bool = True,
        learn: bool = True,
        **options: Any,
    ) -> None:
        super().__init__(tools, learn=learn, **options)
        self._irreversible = None if irreversible is None else sorted(named_tools(irreversible))
        self._can_ask = can_ask

    @property
    def _learn(self) -> bool:
        # Nothing follows an evaluation's single request, so the memory tools would only cost tokens.
        return self._may_learn and _has_user()

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        async def run(request: ModelRequest[Any]) -> ModelResponse[Any]:
            return handler(request)

        return run_blocking(self._reply(request, run, blocking=True))

    async def awrap_model_call(self, request: ModelRequest[Any], handler: _Handler) -> ModelResponse[Any]:
        return await self._reply(request, handler, blocking=False)

    @hook_config(can_jump_to=["model"])
    def after_agent(self, state: Mapping[str, Any], runtime: Runtime[Any]) -> JsonDict | None:
        """A `return_direct` tool ends the turn even if its call was held, so go back to the model."""
        results = takewhile(lambda message: isinstance(message, ToolMessage), reversed(state["messages"]))
        held = next((result for result in results if _HELD in result.response_metadata), None)
        if held is None or held.id == state.get("resumed_after", ""):
            return None
        return {"jump_to": "model", "resumed_after": held.id}

    @hook_config(can_jump_to=["model"])
    async def aafter_agent(self, state: Mapping[str, Any], runtime: Runtime[Any]) -> JsonDict | None:
        return self.after_agent(state, runtime)

    async def _reply(self, request: ModelRequest[Any], run: _Handler, *, blocking: bool) -> ModelResponse[Any]:
        context, policy = episode_context(), self._policy(request, request.tools)
        if context is None:
            user_of(request.state, request.runtime)
        if own := policy.own_reply():
            if context:
                context.sandbox.begin_turn()
            return ModelResponse(result=[own])
        if self._may_learn and not self._learn:
            request = request.override(tools=[t for t in request.tools if getattr(t, "name", "") not in MEMORY_TOOLS])
        request = await self._personalized(request, blocking=blocking, rules=policy.instructions())
        response = await run(request)
        if (draft := _answer(response)) and (objection := policy.objection(draft, spoken_text(draft))):
            second = await run(request.override(messages=[*request.messages, *objection]))
            # A draft is better than an empty revision.
            if any(isinstance(one, AIMessage) and (one.tool_calls or spoken_text(one)) for one in second.result):
                marked = [policy.as_revised(one) if isinstance(one, AIMessage) else one for one in second.result]
                response = replace(second, result=[*marked])
        if (reply := _answer(response)) and (text := policy.final(spoken_text(reply))) != spoken_text(reply):
            return replace(response, result=[reply.model_copy(update={"content": text})])
        return response

    async def _guarded(
        self, request: ToolCallRequest, run: Callable[[ToolCallRequest], Awaitable[ToolResult]], *, blocking: bool
    ) -> ToolResult:
        call, tools, guarded = request.tool_call, [*request.runtime.tools, request.tool], super()._guarded

        async def read(name: str) -> str | None:
            tool = next(tool for tool in tools if tool and tool.name == name)
            look = request.override(tool_call={**call, "name": name, "args": {}}, tool=tool)
            try:
                result = await guarded(look, run, blocking=blocking)
            except (ValueError, TypeError, LookupError):
                return None  # It needs one of its optional arguments after all, so the model must call it.
            return result.text if isinstance(result, ToolMessage) and result.status != "error" else None

        if held := await self._policy(request, tools).held(call["name"], call["args"], read):
            return ToolMessage(
                held, tool_call_id=call["id"], name=call["name"], status="error", response_metadata={_HELD: True}
            )
        return await guarded(request, run, blocking=blocking)

    def _policy(self, request: AnyRequest, tools: Sequence[object]) -> Policy:
        context, messages = episode_context(), request.state["messages"]
        named = {tool.name: tool for tool in tools if isinstance(tool, BaseTool)}
        self._check_names(request, [*named, *(context.known if context else ())])
        hidden = set(self._locked).difference(noted(messages, UNLOCKED))
        if context:
            ours = (name for name, tool in named.items() if isinstance(tool, ApiTool))
            hidden.update(name for name in ours if name not in context.offered)
        described = ((name, tool.metadata or {}, _needs_args(tool)) for name, tool in named.items())
        actions = actions_of(described, self._irreversible)
        return Policy(messages, actions, named.keys() - hidden, can_ask=self._can_ask and _has_user())

    def _check_names(self, request: AnyRequest, known: Sequence[str]) -> None:
        """A misspelt name would leave its tool unguarded. Only a tool call shows all of the agent's tools."""
        if isinstance(request, ToolCallRequest):
            known_tools(self._irreversible or (), known)


def _needs_args(tool: BaseTool) -> bool:
    schema = tool.tool_call_schema
    return bool((schema if isinstance(schema, dict) else convert_to_json_schema(schema)).get("required"))


def _has_user() -> bool:
    context = episode_context()
    return context is None or context.has_user


def _answer(response: ModelResponse[Any]) -> AIMessage | None:
    """The reply, if it is text for the user."""
    reply = response.result[0] if len(response.result) == 1 and response.structured_response is None else None
    return reply if isinstance(reply, AIMessage) and not reply.tool_calls and spoken_text(reply) else None
