"""Memory, learning and tool retrieval for any `create_agent` agent."""

import json
import warnings
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any, NotRequired

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse, ToolCallRequest
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.embeddings import Embeddings
from langchain_core.messages import AnyMessage, ToolMessage
from langchain_core.runnables import ensure_config
from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.tools import tool as as_tool
from langgraph.runtime import Runtime
from langgraph.store.base import BaseStore
from langgraph.types import Command

from etapp_langgraph.errors import EtappError
from etapp_langgraph.event_loop import run_blocking
from etapp_langgraph.graphs.prompts import RETRIEVAL
from etapp_langgraph.integrations.prompting import with_memory
from etapp_langgraph.memory import Memory, build_memory, render_facts, render_memory
from etapp_langgraph.memory.learning import INSTRUCTIONS, MEMORY_TOOLS, Learner
from etapp_langgraph.memory.sources import Sources
from etapp_langgraph.memory.store import StoredMemory, UserStore, user_key
from etapp_langgraph.sandbox import results
from etapp_langgraph.schema.base import DOC_TOOL, JsonDict, PreferenceMode
from etapp_langgraph.schema.text import compact_json
from etapp_langgraph.tools import EpisodeContext, ToolRetriever, current_context, get_search_tools
from etapp_langgraph.tools.context import check_options
from etapp_langgraph.tools.finder import search_apis
from etapp_langgraph.tools.sandbox_url import remote_clock

ToolResult = ToolMessage | Command[Any]
AnyRequest = ModelRequest[Any] | ToolCallRequest

_UNLOCKED, _REVEALED = "unlocked", "revealed"
# A sub-agent's "user" messages are written by the agent above it, so it learns from that agent's sources.
_PARENT_SOURCES: ContextVar[Sources | None] = ContextVar("etapp_parent_sources", default=None)


class _State(AgentState[Any]):
    memory_owner: NotRequired[Annotated[str, PrivateStateAttr]]
    """The user whom a thread belongs to. Its messages hold their preferences, so no other user may continue it."""


class PersonalizationMiddleware(AgentMiddleware[_State, Any, Any]):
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

    state_schema = _State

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
        check_options("retrieval", preferences)
        given = [tool if isinstance(tool, BaseTool) else as_tool(tool) for tool in tools]
        # A factory's tools include the two search tools in the retrieval setting.
        locked = [tool for tool in given if tool.name not in search_apis()]
        retriever = ToolRetriever(tools=locked, embeddings=embeddings) if locked else None
        self.tools = [*get_search_tools(retriever=retriever), *locked] if retriever else []
        self.tools += _memory_tools() if learn else []
        self._learn, self._subagents = learn, dict(subagents or {})
        self._locked = {tool.name: tool for tool in locked}
        self._preferences, self._situation = preferences, situation

    def before_agent(self, state: _State, runtime: Runtime[Any]) -> JsonDict | None:
        return None if _context() else {"memory_owner": _user(state, runtime)}

    async def abefore_agent(self, state: _State, runtime: Runtime[Any]) -> JsonDict | None:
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

    async def _personalized(self, request: ModelRequest[Any], *, blocking: bool) -> ModelRequest[Any]:
        named = {tool.name: tool for tool in request.tools if isinstance(tool, BaseTool)}
        first = [tool for tool in request.tools if not isinstance(tool, BaseTool) or tool.name not in self._locked]
        # Unlocked tools come last and in order, so that the start of the list never changes.
        read = _noted(request.state["messages"], _UNLOCKED)
        unlocked = [named[name] for name in read if name in self._locked and name in named]
        if context := _context():
            self._require_reachable(context, named)
        memory_prompt, learned = await self._memory(request, request.tools, first, blocking=blocking)
        instructions = [RETRIEVAL if self._locked else "", INSTRUCTIONS if self._learn else ""]
        offering = request.override(tools=[*first, *unlocked])
        return with_memory(offering, "\n".join(filter(None, instructions)), memory_prompt, learned)

    async def _memory(
        self, request: AnyRequest, tools: Sequence[object], on_offer: Sequence[object], *, blocking: bool
    ) -> tuple[str, str]:
        """The profile, preferences and situation as text, and what has been learned."""
        context = _context()
        if context and not self._learn:
            return context.memory_prompt, ""
        learner = _learner(request, blocking=blocking)
        known = await learner.store.load()
        if context:
            return context.memory_prompt, learner.prompt(known)
        if self._preferences == "needed" and known["preferences"] and not _categories(tools):
            warnings.warn(_NO_CATEGORIES, stacklevel=1)
        shown = self._shown(known, on_offer, self._situation(request.runtime) if self._situation else None)  # type: ignore[arg-type]
        if self._learn:
            shown["preferences"] = learner.narrowed(shown["preferences"])
        return render_memory(shown), learner.prompt(known)

    async def _guarded(
        self, request: ToolCallRequest, run: Callable[[ToolCallRequest], Awaitable[ToolResult]], *, blocking: bool
    ) -> ToolResult:
        name, context = request.tool_call["name"], _context()
        # A resumed run skips `before_agent`, so the user is checked here too.
        user = None if context else _user(request.state, request.runtime)
        if name in self._locked and name not in _noted(request.state["messages"], _UNLOCKED):
            return _refusal(request, context)
        if self._learn and name in MEMORY_TOOLS:
            body = await _learner(request, blocking=blocking).call(name, request.tool_call["args"])
            return ToolMessage(
                compact_json(body), tool_call_id=request.tool_call["id"], name=name, status=body["status"]
            )
        token = _PARENT_SOURCES.set(_sources(request) if self._learn else _PARENT_SOURCES.get())
        try:
            result = await run(await self._briefed(request, blocking=blocking))
        finally:
            _PARENT_SOURCES.reset(token)
        if name != DOC_TOOL or not self._locked or not isinstance(result, ToolMessage) or result.status == "error":
            return result
        # An episode's context has already put the preferences in.
        known = (await _learner(request, blocking=blocking).store.load())["preferences"] if user else {}
        return self._unlocking(result, request, known)

    async def _briefed(self, request: ToolCallRequest, *, blocking: bool) -> ToolCallRequest:
        """If the call starts a sub-agent, the same call with the memory added to its instructions."""
        call, args = request.tool_call, request.tool_call["args"]
        is_deepagents = call["name"] == "task" and "subagent_type" in args
        argument = self._subagents.get(call["name"], "description" if is_deepagents else "")
        if not isinstance(args.get(argument), str):
            return request
        tools = request.runtime.tools
        text = "\n".join(filter(None, await self._memory(request, tools, tools, blocking=blocking)))
        return request.override(tool_call={**call, "args": {**args, argument: f"{text}\n\n{args[argument]}".strip()}})

    def _unlocking(self, result: ToolMessage, request: ToolCallRequest, known: Mapping[str, JsonDict]) -> ToolMessage:
        """The docs with their unseen preferences. What they unlock is noted on the message, and lasts as long as it."""
        body, revealed = json.loads(result.text), []
        docs = {name: body["data"][name] for name in body["data"] if name in self._locked}
        first = [tool for tool in request.runtime.tools if tool.name not in self._locked]
        seen = {*_categories(first), *_noted(request.state["messages"], _REVEALED)}
        for name, doc in docs.items() if self._preferences == "needed" else ():
            if fresh := [key for key in _categories([self._locked[name]]) if key in known and key not in seen]:
                doc["user_preferences"] = {key: render_facts(known[key]) for key in fresh}
                seen.update(fresh)
                revealed += fresh
        content = compact_json(body)
        return result.model_copy(update={"content": content, "artifact": {_UNLOCKED: list(docs), _REVEALED: revealed}})

    def _shown(self, known: StoredMemory, tools: Iterable[object], situation: JsonDict | None) -> Memory:
        needed = _categories(tools)
        return build_memory(
            known["profile"], known["preferences"], mode=self._preferences, needed=needed, situation=situation
        )

    def _require_reachable(self, context: EpisodeContext, names: Iterable[str]) -> None:
        stranded = [name for name in names if name in context.sandbox.apis and name not in self._locked]
        if context.setting == "retrieval" and self._locked and stranded:
            raise EtappError(
                f"The retrieval setting locks every tool, and the agent's search cannot find {', '.join(stranded)}. "
                "Give all of the sandbox's tools to the middleware, or use the setting 'all'."
            )


_NO_CATEGORIES = (
    'No tool has metadata["preferences"], so none of the user\'s preferences will be shown. '
    'Name each tool\'s category there, or pass preferences="all".'
)


def _memory_tools() -> list[BaseTool]:
    """Their schemas only. The middleware answers their calls, since it knows the user and the conversation."""
    return [
        StructuredTool(name=name, description=schema.__doc__ or "", args_schema=schema)
        for name, schema in MEMORY_TOOLS.items()
    ]


def _learner(request: AnyRequest, *, blocking: bool) -> Learner:
    context = _context()
    user = ensure_config()["configurable"]["user_id"] if context else _user(request.state, request.runtime)
    now = context.sandbox.now if context else remote_clock(ensure_config()) or datetime.now().astimezone()
    return Learner(UserStore(_store(request.runtime), user, blocking=blocking), _sources(request), now)


def _sources(request: AnyRequest) -> Sources:
    own, parent = Sources.of(request.state["messages"], MEMORY_TOOLS), _PARENT_SOURCES.get()
    return replace(parent, results=parent.results + own.results) if parent else own


def _context() -> EpisodeContext | None:
    return current_context(ensure_config())


def _store(runtime: Any) -> BaseStore:
    if runtime.store is None:
        raise EtappError("The agent has no store to read users' memory from. Use create_agent(..., store=store).")
    store: BaseStore = runtime.store
    return store


def _user(state: Mapping[str, Any], runtime: Any) -> str:
    context = runtime.context
    in_context = context.get("user_id") if isinstance(context, Mapping) else getattr(context, "user_id", None)
    given = (in_context, ensure_config().get("configurable", {}).get("user_id"))
    users = {user_key(user_id) for user_id in given if user_id is not None}
    if not users:
        raise EtappError('No user is named. Invoke the agent with context={"user_id": ...}, or put it in configurable.')
    if len(users) > 1:
        raise EtappError("The context and the config name different users. Give user_id in one of them.")
    user = users.pop()
    if state.get("memory_owner", user) != user:
        raise EtappError(f"This thread belongs to another user than {user!r}. Give each user their own thread_id.")
    return user


def _categories(tools: Iterable[object]) -> list[str]:
    named = [(tool.metadata or {}).get("preferences") or () for tool in tools if isinstance(tool, BaseTool)]
    return list(dict.fromkeys(key for keys in named for key in ([keys] if isinstance(keys, str) else keys)))


def _noted(messages: Sequence[AnyMessage], key: str) -> list[str]:
    notes = (message.artifact for message in messages if isinstance(message, ToolMessage) and message.name == DOC_TOOL)
    return list(dict.fromkeys(name for note in notes if isinstance(note, Mapping) for name in note.get(key, ())))


def _refusal(request: ToolCallRequest, context: EpisodeContext | None) -> ToolMessage:
    call = request.tool_call
    name = call["name"]
    message = f"{name} is locked, and did not run. Read its doc with get_tool_doc first, then call it again."
    if context and name in context.sandbox.apis:
        context.sandbox.reject(name, call["args"], message, "not_offered")
    text = results.error(message, results.MIN_RESULT_CHARS)
    return ToolMessage(text, tool_call_id=call["id"], name=name, status="error")
