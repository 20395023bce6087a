"""Recognising an agent object again, so that a run is not resumed with another model or prompt."""

import functools
import hashlib
import json
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import SystemMessage
from langchain_core.prompts import BasePromptTemplate
from langchain_core.runnables import Runnable
from langgraph.pregel import Pregel

from etapp_langgraph.agents.adapter import AgentAdapter
from etapp_langgraph.agents.guard import is_users_file
from etapp_langgraph.models import model_identity

_SHORTEST_PROMPT = 24
_MOST_OBJECTS = 2000
_WRAPPED = ("func", "afunc", "bound", "runnable", "steps", "fallbacks")


def agent_fingerprint(adapter: AgentAdapter, file_digest: str | None = None) -> str:
    """A digest of the nodes, tools, models and prompt texts that can be reached from the agent.

    Counters, flags and containers are left out, since an agent may change them as it runs.
    """
    facts: set[str] = {file_digest or ""}
    # Holding each object keeps its id from being reused.
    seen: dict[int, Any] = {}
    waiting: list[Any] = [adapter.agent, adapter.input, adapter.output]
    while waiting and len(seen) < _MOST_OBJECTS:
        if id(part := waiting.pop()) not in seen:
            seen[id(part)] = part
            facts.update(_facts(part))
            waiting.extend(_parts(part))
    return hashlib.sha256(json.dumps(sorted(facts)).encode()).hexdigest()[:12]


def _facts(part: Any) -> Iterator[str]:
    if isinstance(part, BaseChatModel):
        yield json.dumps(model_identity(part), sort_keys=True, default=str)
    elif isinstance(part, SystemMessage):
        yield part.text
    elif isinstance(part, BasePromptTemplate):
        yield repr(getattr(part, "messages", None) or getattr(part, "template", None))
    elif isinstance(part, str) and len(part) >= _SHORTEST_PROMPT and " " in part:
        yield part
    elif isinstance(part, Pregel):
        yield from part.nodes
    elif isinstance(part, Runnable):
        yield from getattr(part, "tools_by_name", ())


def _parts(part: Any) -> Iterator[Any]:
    if isinstance(part, Pregel):
        yield from (node.bound for node in part.nodes.values())
    elif isinstance(part, Runnable) and not isinstance(part, BaseChatModel):
        for inner in (getattr(part, name, None) for name in _WRAPPED):
            yield from inner if isinstance(inner, list) else [inner]
    elif isinstance(part, functools.partial):
        yield from (part.func, *part.args, *part.keywords.values())
    elif isinstance(part, MethodType):
        yield part.__func__
        if is_users_file(getattr(part.__func__, "__code__", _parts.__code__).co_filename):
            yield from getattr(part.__self__, "__dict__", {}).values()
    elif isinstance(part, FunctionType):
        yield from _captured(part)


def _captured(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:
            continue
    codes = [function.__code__] if is_users_file(function.__code__.co_filename) else []
    for code in codes:
        codes.extend(constant for constant in code.co_consts if isinstance(constant, CodeType))
        yield from code.co_consts
        yield from (function.__globals__.get(name) for name in code.co_names)
