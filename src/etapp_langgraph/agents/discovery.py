"""Finds the tools that a compiled agent holds, without running it."""

import contextlib
import functools
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import FunctionType, MethodType, ModuleType
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langgraph.pregel import Pregel

from etapp_langgraph.agents.adapter import AgentAdapter, is_factory
from etapp_langgraph.agents.guard import is_users_file
from etapp_langgraph.code_names import code_blocks
from etapp_langgraph.tools import get_tools
from etapp_langgraph.tools.api_tool import ApiTool, is_ours, named_tools
from etapp_langgraph.tools.ask_user import ASK_API
from etapp_langgraph.tools.finder import search_apis
from etapp_langgraph.tools.stand_in import NOT_GIVEN, StandIn, StandInSet

_MOST_OBJECTS = 20_000


@dataclass(frozen=True)
class FoundTools:
    sandbox_tools: tuple[ApiTool, ...] = ()
    stand_ins: tuple[StandIn, ...] = ()
    own: frozenset[str] = frozenset()
    """The agent's own tools that would really run, and are not declared safe."""
    safe: frozenset[str] = frozenset()
    has_middleware: bool = False
    complete: bool = False
    """Whether the agent appears to have no other way to reach the sandbox."""

    @property
    def has_ours(self) -> bool:
        return bool(self.sandbox_tools or self.stand_ins or self.has_middleware)


def acts_on_no_world(name: str) -> bool:
    """Whether this is a search tool or `ask_user`. Having one does not show that the agent uses the sandbox."""
    return name in search_apis() or name == ASK_API.name


def find_tools(adapter: AgentAdapter) -> FoundTools:
    safe = set(named_tools(adapter.safe_tools))
    if is_factory(adapter):
        return FoundTools(safe=frozenset(safe))
    seen: dict[int, Any] = {}
    _visit([adapter.agent], seen)
    sets = [part for part in seen.values() if isinstance(part, StandInSet)]
    safe.update(*(each.safe_tools for each in sets))
    # A safe tool may hand over to a sub-agent, or wrap one of our tools.
    _visit([vars(part) for part in seen.values() if isinstance(part, BaseTool) and part.name in safe], seen)
    tools = [part for part in seen.values() if isinstance(part, BaseTool)]
    names = {tool.name for tool in tools}
    stand_ins = [tool for tool in tools if isinstance(tool, StandIn)]
    stand_ins += [tool for each in sets for tool in each.stand_ins.values() if tool.name in names]
    own = {tool.name for tool in tools if not is_ours(tool)} - safe
    for each in sets:
        own = own - each.stand_ins.keys() if each.returns is NOT_GIVEN else set()
    return FoundTools(
        sandbox_tools=tuple(tool for tool in tools if isinstance(tool, ApiTool) and not acts_on_no_world(tool.name)),
        stand_ins=tuple(stand_ins),
        own=frozenset(own),
        safe=frozenset(safe),
        has_middleware=bool(sets),
        complete=not own and len(seen) < _MOST_OBJECTS and id(get_tools) not in seen,
    )


def _visit(waiting: list[Any], seen: dict[int, Any]) -> None:
    """Add every reachable object to `seen`, by id. Holding the object there keeps its id from being reused."""
    while waiting and len(seen) < _MOST_OBJECTS:
        part = waiting.pop()
        if id(part) not in seen and not isinstance(part, str | bytes | int | float | None):
            seen[id(part)] = part
            waiting.extend(_parts(part))


def _parts(part: Any) -> Iterator[Any]:
    if isinstance(part, BaseTool | BaseChatModel | StandInSet | ModuleType):
        return
    if isinstance(part, Pregel):
        yield from (node.bound for node in part.nodes.values())
    elif isinstance(part, dict | list | tuple):
        yield from list(part.values() if isinstance(part, dict) else part)
    elif isinstance(part, functools.partial):
        yield from (part.func, part.args, part.keywords)
    elif isinstance(part, MethodType):
        yield from (part.__func__, part.__self__)
    elif isinstance(part, FunctionType):
        yield from _captured(part)
    elif isinstance(part, Runnable):
        yield getattr(part, "__dict__", None)
    elif _is_users_class(kind := part if isinstance(part, type) else type(part)):
        yield from (*getattr(part, "__dict__", {}).values(), kind)


def _captured(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):
            yield cell.cell_contents
    codes = list(code_blocks(function.__code__)) if is_users_file(function.__code__.co_filename) else []
    yield function.__defaults__ if codes else None
    for code in codes:
        used = [function.__globals__.get(name) for name in code.co_names]
        yield from used
        yield from (vars(each).get(name) for each in used if isinstance(each, ModuleType) for name in code.co_names)
        if get_tools.__name__ in code.co_names:
            yield get_tools


def _is_users_class(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return is_users_file(file) if file else kind.__module__ == "__main__"
