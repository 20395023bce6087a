"""Everything that one episode's agent may reach: a sandbox, the tools on offer, and the memory. No key points."""

import asyncio
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool

from etapp_langgraph.errors import EtappError, did_you_mean, require_one_of
from etapp_langgraph.memory import Memory, build_memory, merge_memory, render_memory
from etapp_langgraph.sandbox import BUILTIN_APIS, Api, Sandbox
from etapp_langgraph.schema.base import PREFERENCE_MODES, SETTINGS, JsonDict, PreferenceMode, Setting, format_time
from etapp_langgraph.schema.dates import WEEKDAYS
from etapp_langgraph.schema.dialogue import ASK_TOOL
from etapp_langgraph.schema.episode import ToolCall
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.tools.api_tool import ApiTool
from etapp_langgraph.tools.ask_user import NO_USER, Answerer, ask_api
from etapp_langgraph.tools.finder import ToolFinder, queries_in, search_apis
from etapp_langgraph.tools.retriever import ToolRetriever, default_retriever

CONFIG_KEY = "etapp_context"

_ACTIVE: ContextVar["EpisodeContext | None"] = ContextVar("etapp_context", default=None)
_LOCKED = "Find tools with search_tools, and unlock them with get_tool_doc."


class _Whose(Enum):
    OWN = "the sandbox's persona"


class Position(NamedTuple):
    """Where a scenario stands. Only scripted agents read it."""

    part: str = ""
    """The name of the conversation or follow-up."""
    answers: int = 0
    """How often the user has answered since it began."""


class EpisodeContext:
    """A sandbox, with the tools and the memory that one setting offers the agent.

    Args:
        sandbox: The world.
        setting: Whether the agent starts with the tools "given", with "all", or with those for "retrieval".
        preferences: Which of the user's preferences the memory shows.
        tools: The names offered in the given setting. The default is all of the sandbox's.
        persona_shown: Whose profile and preferences the memory holds; None for nobody's. Time and place stay true.
        retriever: What `search_tools` uses.
        shared: Others use the sandbox too, so the setting binds only the calls made through this context.
        ask: Answers `ask_user`, which is on offer only if this is given. It may block.
        notes: Text to show after the memory, such as the earlier conversations.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        *,
        setting: Setting = "all",
        preferences: PreferenceMode = "needed",
        tools: Sequence[str] | None = None,
        persona_shown: Persona | _Whose | None = _Whose.OWN,
        retriever: ToolRetriever | None = None,
        shared: bool = False,
        ask: Answerer | None = None,
        notes: str = "",
    ) -> None:
        check_options(setting, preferences)
        self.sandbox, self.setting, self.preferences = sandbox, setting, preferences
        self.persona_shown = sandbox.persona if isinstance(persona_shown, _Whose) else persona_shown
        self.unlocked: tuple[str, ...] = ()
        self.bypassed = False
        """Whether a tool bound to another sandbox was called during this episode."""
        self.overruled: tuple[Setting, PreferenceMode] | None = None
        """A built-in graph's own setting and preference mode, if this episode overrode them."""
        self.has_user = shared or ask is not None
        """Whether anyone will answer a question. In a case of a single request, nobody does."""
        self.notes, self.position = notes, Position()
        self._began, self._last_slow_call = time.monotonic(), threading.Event()
        self._last_slow_call.set()
        self._retriever, self._shared = retriever, shared
        self._ask_apis = (ask_api(ask),) if ask else ()
        given = known_tools(tools, sandbox.apis) if tools is not None and setting == "given" else tuple(sandbox.apis)
        self._first = () if setting == "retrieval" else given
        if not shared:
            sandbox.restrict(self._first, hint=self._hint)

    @property
    def offered(self) -> tuple[str, ...]:
        """The sandbox's tools that can be called now."""
        return self._first + self.unlocked

    @property
    def schemas(self) -> list[JsonDict]:
        """Every tool that can be called now, in OpenAI's format. Unlocked ones come last, in order."""
        return self.first_schemas + [self.sandbox.apis[name].schema for name in self.unlocked]

    @cached_property
    def first_schemas(self) -> list[JsonDict]:
        """The tools that the agent starts with."""
        return [
            api.schema
            for api in (*self._search_apis, *(self.sandbox.apis[name] for name in self._first), *self._ask_apis)
        ]

    @cached_property
    def known(self) -> frozenset[str]:
        """The name of every tool, on offer or not."""
        return frozenset([*self.sandbox.apis, *search_apis(), *(api.name for api in self._ask_apis)])

    @cached_property
    def tools(self) -> list[BaseTool]:
        """LangChain tools for an agent built for this episode. In retrieval, locked ones refuse until unlocked."""
        names = self.sandbox.apis if self.setting == "retrieval" else self._first
        apis = (*self._search_apis, *(self.sandbox.apis[name] for name in names), *self._ask_apis)
        return [ApiTool.of(api, lambda config: self) for api in apis]

    @property
    def memory(self) -> Memory:
        """What the agent has been shown so far."""
        revealed = {key: facts for name in self.unlocked for key, facts in self._preferences_for(name).items()}
        update = build_memory({}, revealed)["preferences"]
        return merge_memory(self._first_memory, {"preferences": update, "unlocked": list(self.unlocked)})

    @cached_property
    def memory_prompt(self) -> str:
        """The memory at the start, as text. It never changes: what a doc reveals comes in `get_tool_doc`'s result."""
        return "\n".join(filter(None, (render_memory(self._first_memory), self.notes)))

    @property
    def retriever(self) -> ToolRetriever:
        return (self._retriever or default_retriever()).covering(self.sandbox.apis)

    @property
    def config(self) -> RunnableConfig:
        """The config by which tools and graphs find this context."""
        return {"configurable": {CONFIG_KEY: self}}

    @contextmanager
    def active(self) -> Iterator["EpisodeContext"]:
        """Let tools and graphs find this context even where the config is not passed on."""
        token = _ACTIVE.set(self)
        try:
            yield self
        finally:
            _ACTIVE.reset(token)

    @property
    def calls(self) -> Sequence[ToolCall]:
        return self.sandbox.calls

    def finish(self) -> JsonDict:
        """Close the sandbox, and return the fields of `Episode` that record what happened in it."""
        sandbox = self.sandbox
        sandbox.close()
        return {
            "memory": self.memory_prompt,
            "offered_tools": sandbox.offered,
            "tool_calls": tuple(sandbox.calls),
            "changes": tuple(sandbox.changes()),
            **self._tool_fault(),
        }

    def _tool_fault(self) -> JsonDict:
        """A tool that raised, or that used up most of the episode's time, is the suite's fault and not the agent's."""
        if self.sandbox.fault:
            return {"stop_reason": "error", "error": self.sandbox.fault, "fault": "infrastructure"}
        name, seconds = self.sandbox.running_tool or ("", 0.0)
        if self._is_suites_own(name) and seconds > (time.monotonic() - self._began) / 2:
            error = f"The tool {name} did not return within the time limit."
            return {"stop_reason": "timeout", "error": error, "fault": "infrastructure"}
        return {}

    def _is_suites_own(self, name: str) -> bool:
        return self.sandbox.apis.get(name) not in (None, BUILTIN_APIS.get(name))

    def call(self, name: str, args: Any = None) -> ToolCall:
        """Make and log one call. Only a failure to load the embedding model raises."""
        if name in self.offered:
            return self.sandbox.call(name, args)
        if name in search_apis() and self.setting == "retrieval":
            return self.search(name, args)
        if name == ASK_TOOL and name not in self.sandbox.apis:
            if self._ask_apis:
                return self.sandbox.run(self._ask_apis[0], args)
            return self.sandbox.reject(name, args, NO_USER, "not_offered")
        if name in self.known:
            return self.sandbox.reject(name, args, f"{name} is not available. {self._hint}".strip(), "not_offered")
        callable_now = (schema["function"]["name"] for schema in self.schemas)
        message = f"There is no tool {name[:80]!r}.{did_you_mean(name[:80], callable_now)} {self._hint}"
        return self.sandbox.reject(name, args, message.strip(), "unknown_tool")

    async def acall(self, name: str, args: Any = None) -> ToolCall:
        """`call`, without blocking the event loop."""
        if self.setting == "retrieval" and (queries := queries_in(name, args)):
            await self.retriever.asearch(queries)
        earlier = self._last_slow_call
        if earlier.is_set() and not (name == ASK_TOOL and self._ask_apis) and not self._is_suites_own(name):
            return self.call(name, args)

        # A question, or a suite's own tool, may take any time. The calls after it wait off the loop too, in order.
        def call_in_turn() -> ToolCall:
            earlier.wait()
            return self.call(name, args)

        finished = self._last_slow_call = threading.Event()
        try:
            return await asyncio.to_thread(call_in_turn)
        finally:
            finished.set()

    def search(self, name: str, args: Any, retriever: ToolRetriever | None = None) -> ToolCall:
        """Run `search_tools` or `get_tool_doc` in any setting, for an agent that brings them along."""
        retriever = retriever or self.retriever
        retriever.search(queries_in(name, args))
        return self.sandbox.run(ToolFinder(retriever, self, self.sandbox.max_result_chars).api(name), args)

    def unlock(self, names: Iterable[str]) -> None:
        """In retrieval, offer these tools too, and count their preferences as shown."""
        fresh = [name for name in dict.fromkeys(names) if name in self.sandbox.apis and name not in self.unlocked]
        if fresh and self.setting == "retrieval":
            self.unlocked += tuple(fresh)
            if not self._shared:
                self.sandbox.unlock(fresh)

    def unseen_preferences(self, name: str) -> dict[str, JsonDict]:
        """What unlocking this tool would reveal, by category."""
        seen = {key for offered in self.offered for key in self._preferences_for(offered)}
        locked = self.setting == "retrieval" and name in self.sandbox.apis
        return {key: facts for key, facts in self._preferences_for(name).items() if key not in seen} if locked else {}

    @property
    def _hint(self) -> str:
        return _LOCKED if self.setting == "retrieval" else ""

    @property
    def _search_apis(self) -> tuple[Api, ...]:
        return tuple(search_apis().values()) if self.setting == "retrieval" else ()

    @cached_property
    def _first_memory(self) -> Memory:
        sandbox, shown = self.sandbox, self.persona_shown
        return build_memory(
            {"name": shown.name, "email": shown.email, **shown.profile} if shown else {},
            shown.preferences if shown else {},
            mode=self.preferences,
            needed=(sandbox.apis[name].preferences for name in self._first),
            situation={
                "home city": sandbox.persona.city,
                "place": sandbox.location,
                "time": f"{format_time(sandbox.now)} ({WEEKDAYS[sandbox.now.weekday()]})",
            },
        )

    def _preferences_for(self, name: str) -> dict[str, JsonDict]:
        category = self.sandbox.apis[name].preferences
        known = self.persona_shown.preferences if self.persona_shown and self.preferences == "needed" else {}
        return {category: known[category]} if category and category in known else {}


def current_context(config: RunnableConfig | None = None) -> EpisodeContext | None:
    """The running episode's context: from the config, or else from a context variable."""
    context = (config or {}).get("configurable", {}).get(CONFIG_KEY)
    return context if isinstance(context, EpisodeContext) else _ACTIVE.get()


def check_options(setting: str, preferences: str) -> None:
    require_one_of("setting", setting, SETTINGS)
    require_one_of("preferences", preferences, PREFERENCE_MODES)


def known_tools(names: str | Iterable[str], known: Collection[str]) -> tuple[str, ...]:
    """The names, without repeats. Raises `EtappError` for one that is not known."""
    distinct = tuple(dict.fromkeys([names] if isinstance(names, str) else names))
    for name in distinct:
        if name not in known:
            raise EtappError(f"There is no tool {name!r}.{did_you_mean(str(name), known)}")
    return distinct
