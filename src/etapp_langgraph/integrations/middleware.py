"""Memory, learning and tool retrieval for any `create_agent` agent."""

import warnings
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Annotated, Any, NotRequired

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse, ToolCallRequest
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.embeddings import Embeddings
from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool
from langchain_core.tools import tool as as_tool
from langgraph.runtime import Runtime
from langgraph.types import Command

from etapp_langgraph.errors import EtappError, require_one_of
from etapp_langgraph.event_loop import run_blocking
from etapp_langgraph.graphs.prompts import RETRIEVAL
from etapp_langgraph.integrations.locked_tools import (
    UNLOCKED,
    categories_of,
    noted,
    refusal,
    require_reachable,
    unlocking,
)
from etapp_langgraph.integrations.prompting import with_memory
from etapp_langgraph.integrations.request_user import (
    PARENT_SOURCES,
    AnyRequest,
    episode_context,
    learner_of,
    sources_of,
    user_of,
)
from etapp_langgraph.memory import Memory, build_memory, render_memory
from etapp_langgraph.memory.learning import INSTRUCTIONS, MEMORY_TOOLS, memory_tools
from etapp_langgraph.memory.store import StoredMemory
from etapp_langgraph.schema.base import DOC_TOOL, PREFERENCE_MODES, JsonDict, PreferenceMode
from etapp_langgraph.schema.text import compact_json
from etapp_langgraph.tools import ToolRetriever, get_search_tools
from etapp_langgraph.tools.context import known_tools
from etapp_langgraph.tools.finder import search_apis

ToolResult = ToolMessage | Command[Any]


class OwnedState(AgentState[Any]):
    memory_owner: NotRequired[Annotated[str, PrivateStateAttr]]
    """The user whom a thread belongs to. Its messages hold their preferences, so no other user may continue it."""


class PersonalizationMiddleware(AgentMiddleware[OwnedState, Any, Any]):
    """Gives an agent its user's profile, the preferences that bear on its tools, and a way to find more tools.

    The user is the `user_id` in the run's context or `configurable`, and their memory is in the agent's store (see
    `update_memory`). A new user starts empty. Under `evaluate` and `etapp chat` the episode supplies both.

    A tool names its preference category, or a list of them, in `metadata["preferences"]`. List this middleware after
    any that replaces the system prompt.

    Args:
        tools: Tools that stay hidden, and do not run, until the agent has found them with `search_tools` and read
            them with `get_tool_doc`. Tools given to `create_agent` itself are always on offer.
        preferences: Show the categories "needed" by the tools on offer, "all" of them, or "none".
        situation: Given the run's `Runtime`, returns short-term facts such as the time and the place.
        embeddings: For tool search: LangChain embeddings, or a sentence-transformers id or folder.
        learn: Add the tools `remember`, `forget` and `recall`, and show the agent what it has learned.
        subagents: The tools that start a sub-agent, each with the argument that holds its instructions. The memory
            is added to that argument. The `task` tool of deepagents needs no entry.
    """

    state_schema = OwnedState

    def __init__(
        self,
        tools: Sequence[BaseTool | Callable[..., Any]] = (),
        *,
        preferences: PreferenceMode = "needed",
        situation: Callable[[Runtime[Any]], JsonDict] | None = None,
        embeddings: Embeddings | str | None = None,
        learn: bool = False,
        subagents: Mapping[str, str] | None = None,
    ) -> None:
        require_one_of("preferences", preferences, PREFERENCE_MODES)
        given = [tool if isinstance(tool, BaseTool) else as_tool(tool) for tool in tools]
        # A factory's tools include the two search tools in the retrieval setting.
        locked = [tool for tool in given if tool.name not in search_apis()]
        retriever = ToolRetriever(tools=locked, embeddings=embeddings) if locked else None
        self.tools = [*get_search_tools(retriever=retriever), *locked] if retriever else []
        self.tools += memory_tools() if learn else []
        self._may_learn, self._subagents = learn, dict(subagents or {})
        self._locked = {tool.name: tool for tool in locked}
        self._preferences, self._situation = preferences, situation

    @property
    def _learn(self) -> bool:
        return self._may_learn

    def before_agent(self, state: OwnedState, runtime: Runtime[Any]) -> JsonDict | None:
        return None if episode_context() else {"memory_owner": user_of(state, runtime)}

    async def abefore_agent(self, state: OwnedState, runtime: Runtime[Any]) -> JsonDict | None:
        return self.before_agent(state, runtime)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return handler(run_blocking(self._personalized(request, blocking=True)))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        return await handler(await self._personalized(request, blocking=False))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolResult]) -> ToolResult:
        async def run(request: ToolCallRequest) -> ToolResult:
            return handler(request)

        return run_blocking(self._guarded(request, run, blocking=True))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolResult]]
    ) -> ToolResult:
        return await self._guarded(request, handler, blocking=False)

    async def _personalized(self, request: ModelRequest[Any], *, blocking: bool, rules: str = "") -> ModelRequest[Any]:
        named = {tool.name: tool for tool in request.tools if isinstance(tool, BaseTool)}
        first = [tool for tool in request.tools if not isinstance(tool, BaseTool) or tool.name not in self._locked]
        # Unlocked tools come last and in order, so that the start of the list never changes.
        read = noted(request.state["messages"], UNLOCKED)
        unlocked = [named[name] for name in read if name in self._locked and name in named]
        if context := episode_context():
            require_reachable(context, named, self._locked)
        memory_prompt, learned = await self._memory(request, request.tools, first, blocking=blocking)
        instructions = [rules, RETRIEVAL if self._locked else "", INSTRUCTIONS if self._learn else ""]
        offering = request.override(tools=[*first, *unlocked])
        return with_memory(offering, "\n".join(filter(None, instructions)), memory_prompt, learned)

    async def _memory(
        self, request: AnyRequest, tools: Sequence[object], on_offer: Sequence[object], *, blocking: bool
    ) -> tuple[str, str]:
        """The profile, preferences and situation as text, and what has been learned."""
        context = episode_context()
        if context and not self._learn:
            return context.memory_prompt, ""
        learner = learner_of(request, blocking=blocking)
        known = await learner.store.load()
        if context:
            return context.memory_prompt, learner.prompt(known)
        if self._preferences == "needed" and known["preferences"] and not categories_of(tools):
            warnings.warn(_NO_CATEGORIES, stacklevel=1)
        shown = self._shown(known, on_offer, self._situation(request.runtime) if self._situation else None)  # type: ignore[arg-type]
        if self._learn:
            shown["preferences"] = learner.narrowed(shown["preferences"])
        return render_memory(shown), learner.prompt(known)

    async def _guarded(
        self, request: ToolCallRequest, run: Callable[[ToolCallRequest], Awaitable[ToolResult]], *, blocking: bool
    ) -> ToolResult:
        name, context = request.tool_call["name"], episode_context()
        # A resumed run skips `before_agent`, so the user is checked here too.
        user = None if context else user_of(request.state, request.runtime)
        if name in self._locked and name not in noted(request.state["messages"], UNLOCKED):
            return refusal(request, context)
        if self._learn and name in MEMORY_TOOLS:
            if request.tool and request.tool.args_schema is not MEMORY_TOOLS[name]:
                raise EtappError(f"learn=True adds a tool named {name!r}, and the agent has its own. Rename that one.")
            body = await learner_of(request, blocking=blocking).call(name, request.tool_call["args"])
            return ToolMessage(
                compact_json(body), tool_call_id=request.tool_call["id"], name=name, status=body["status"]
            )
        # A sub-agent may share this middleware, and need not have the tools that start others.
        if self._subagents and PARENT_SOURCES.get() is None:
            known_tools(self._subagents, [tool.name for tool in request.runtime.tools])
        token = PARENT_SOURCES.set(partial(sources_of, request, PARENT_SOURCES.get()))
        try:
            result = await run(await self._with_memory_for_subagent(request, blocking=blocking))
        finally:
            PARENT_SOURCES.reset(token)
        if name != DOC_TOOL or not self._locked or not isinstance(result, ToolMessage) or result.status == "error":
            return result
        # An episode's context has already put the preferences in.
        known = (
            (await learner_of(request, blocking=blocking).store.load())["preferences"]
            if user and self._preferences == "needed"
            else {}
        )
        return unlocking(result, request, self._locked, known)

    async def _with_memory_for_subagent(self, request: ToolCallRequest, *, blocking: bool) -> ToolCallRequest:
        """If the call starts a sub-agent, the same call with the memory added to its instructions."""
        call, args = request.tool_call, request.tool_call["args"]
        is_deepagents = call["name"] == "task" and "subagent_type" in args
        argument = self._subagents.get(call["name"], "description" if is_deepagents else "")
        if call["name"] in self._subagents and request.tool:
            require_one_of(f"subagents[{call['name']!r}]", argument, request.tool.args)
        if not isinstance(args.get(argument), str):
            return request
        tools = request.runtime.tools
        text = "\n".join(filter(None, await self._memory(request, tools, tools, blocking=blocking)))
        return request.override(tool_call={**call, "args": {**args, argument: f"{text}\n\n{args[argument]}".strip()}})

    def _shown(self, known: StoredMemory, tools: Iterable[object], situation: JsonDict | None) -> Memory:
        needed = categories_of(tools)
        return build_memory(
            known["profile"], known["preferences"], mode=self._preferences, needed=needed, situation=situation
        )


_NO_CATEGORIES = (
    'No tool has metadata["preferences"], so none of the user\'s preferences will be shown. '
    'Name each tool\'s category there, or pass preferences="all".'
)
