"""Provides the sandbox's tools to users' own agents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, BaseToolkit
from pydantic import ConfigDict

from etapp_langgraph.errors import EtappError, ToolError, did_you_mean
from etapp_langgraph.sandbox import BUILTIN_APIS, Api, Sandbox, results
from etapp_langgraph.sandbox.search import folded
from etapp_langgraph.schema.episode import ToolCall
from etapp_langgraph.suites import as_suite
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.tools.api_tool import ApiTool, Caller
from etapp_langgraph.tools.ask_user import ASK_API
from etapp_langgraph.tools.context import EpisodeContext, current_context, known_tools
from etapp_langgraph.tools.finder import ToolFinder, queries_in, search_apis
from etapp_langgraph.tools.retriever import ToolRetriever, default_retriever
from etapp_langgraph.tools.sandbox_url import http_caller

OUTSIDE_AN_EPISODE = "was called outside an episode"


def get_tools(
    sandbox: Sandbox | None = None,
    *,
    names: Iterable[str] | None = None,
    categories: Iterable[str] | None = None,
    extra: Iterable[Api] = (),
    suite: Suite | str | Path | None = None,
) -> list[BaseTool]:
    """The sandbox's APIs as LangChain tools, for both `invoke` and `ainvoke`.

    Each returns JSON text: `{"status": "success", "data": ...}`, or `{"status": "error", "message": ...}` for
    arguments that it cannot accept.

    Args:
        sandbox: The world to act in. Without one they act in whichever episode is running, so that an agent can be
            compiled once and evaluated on every case.
        names: Keep only these tools, in this order.
        categories: Keep only the tools of these apps ("Smart home") or preference categories ("smart_home_devices").
        extra: Without a sandbox, a suite's own tools to add to the 33.
        suite: Without a sandbox, the suite whose tools to return in place of the 33, or what `load_suite` takes.

    Raises:
        EtappError: A name or category is unknown.
    """
    check_sandbox(sandbox)
    known = sandbox.apis if sandbox else BUILTIN_APIS if suite is None else as_suite(suite).apis
    apis = {**known, **{api.name: api for api in extra}}
    chosen = list(apis.values()) if names is None else [apis[name] for name in known_tools(names, apis)]
    if categories is not None:
        wanted = _known_categories(categories, apis)
        chosen = [api for api in chosen if wanted & {folded(api.category), folded(api.preferences or "")}]
    return [ApiTool.of(api, partial(find_caller, sandbox, api.name)) for api in chosen]


def get_search_tools(sandbox: Sandbox | None = None, *, retriever: ToolRetriever | None = None) -> list[BaseTool]:
    """`search_tools` and `get_tool_doc`, as LangChain tools.

    In an episode their calls are logged, and in the retrieval setting reading a doc unlocks the tool and reveals the
    user's preferences about it. Outside one they only search and describe.

    Args:
        sandbox: Outside an episode: log the calls here, and show this persona's preferences with each doc.
        retriever: What to search. Give one to index your own tools, or to use other embeddings.
    """
    check_sandbox(sandbox)
    return [ApiTool.of(api, partial(_find_search, sandbox, retriever)) for api in search_apis().values()]


def get_ask_user_tool() -> BaseTool:
    """`ask_user`, by which an agent questions the simulated user of the running episode without ending its turn.

    It is optional: a question in a plain reply, or in an interrupt, is answered too.
    """
    return ApiTool.of(ASK_API, partial(find_caller, None, ASK_API.name))


class EtappToolkit(BaseToolkit):
    """The sandbox's tools as a LangChain toolkit. The fields are `get_tools`'s arguments."""

    model_config = ConfigDict(arbitrary_types_allowed=True, extra="forbid")

    sandbox: Sandbox | None = None
    names: Sequence[str] | None = None
    categories: Sequence[str] | None = None
    search: bool = False
    """Whether to include `search_tools` and `get_tool_doc`."""

    def get_tools(self) -> list[BaseTool]:
        tools = get_tools(self.sandbox, names=self.names, categories=self.categories)
        return [*get_search_tools(self.sandbox), *tools] if self.search else tools


@dataclass(frozen=True)
class _Direct:
    sandbox: Sandbox

    def call(self, name: str, args: Any = None) -> ToolCall:
        return self.sandbox.call(name, args)

    async def acall(self, name: str, args: Any = None) -> ToolCall:
        return self.call(name, args)


@dataclass(frozen=True)
class _Searcher:
    retriever: ToolRetriever
    context: EpisodeContext | None

    def call(self, name: str, args: Any = None) -> ToolCall:
        if self.context:
            return self.context.search(name, args, self.retriever)
        api = ToolFinder(self.retriever).api(name)
        try:
            arguments = api.bind(args, None)
            text = results.success(api(**arguments.typed), results.DEFAULT_RESULT_CHARS, None)
        except ToolError as error:
            return ToolCall(
                name=name, args={}, ok=False, result=results.error(str(error), results.DEFAULT_RESULT_CHARS)
            )
        return ToolCall(name=name, args=arguments.logged, ok=True, result=text)

    async def acall(self, name: str, args: Any = None) -> ToolCall:
        await self.retriever.asearch(queries_in(name, args))
        return self.call(name, args)


def find_caller(sandbox: Sandbox | None, name: str, config: RunnableConfig) -> Caller:
    """Where the calls of the tool `name` go. Stand-ins look here too."""
    context = current_context(config)
    if sandbox:
        if context and context.sandbox is not sandbox:
            context.bypassed = True
        return _Direct(sandbox)
    if caller := context or http_caller(config):
        return caller
    raise EtappError(
        f"{name} {OUTSIDE_AN_EPISODE}. Tools from get_tools() and stand_in() work under evaluate(); elsewhere, use "
        "get_tools(sandbox) or stand_in(..., sandbox=sandbox). If your agent uses its own threads, pass the config on: "
        "tool.invoke(args, config)."
    )


def _find_search(sandbox: Sandbox | None, retriever: ToolRetriever | None, config: RunnableConfig) -> Caller:
    context = current_context(config)
    if sandbox and not (context and context.sandbox is sandbox):
        context = EpisodeContext(sandbox, setting="retrieval", shared=True)
    if context is None:
        return http_caller(config) or _Searcher(retriever or default_retriever(), None)
    return _Searcher(retriever.covering(context.sandbox.apis) if retriever else context.retriever, context)


def check_sandbox(sandbox: object) -> None:
    if sandbox is not None and not isinstance(sandbox, Sandbox):
        raise EtappError(
            f"The first argument must be a sandbox, from suite.sandbox(...); got {type(sandbox).__name__}."
        )


def _known_categories(categories: str | Iterable[str], apis: Mapping[str, Api]) -> set[str]:
    apps = list(dict.fromkeys(api.category for api in apis.values()))
    known = {folded(label) for api in apis.values() for label in (api.category, api.preferences) if label}
    wanted = [categories] if isinstance(categories, str) else list(categories)
    for category in wanted:
        if folded(category) not in known:
            hint = did_you_mean(category, apps) or f" The categories are {', '.join(apps)}."
            raise EtappError(f"There is no tool category {category!r}.{hint}")
    return set(map(folded, wanted))
