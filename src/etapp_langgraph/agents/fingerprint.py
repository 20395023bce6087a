"""Recognising an agent object again, so that a run is not resumed with another model or prompt."""

import functools
import hashlib
import inspect
import json
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from itertools import islice
from pathlib import Path
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import SystemMessage
from langchain_core.prompts import BasePromptTemplate
from langchain_core.runnables import Runnable
from langgraph.prebuilt import ToolNode
from langgraph.pregel import Pregel
from pydantic import BaseModel

from etapp_langgraph.agents.adapter import AgentAdapter
from etapp_langgraph.agents.discovery import find_tools
from etapp_langgraph.agents.guard import is_users_file
from etapp_langgraph.code_names import changed_names, code_blocks
from etapp_langgraph.models import model_identity
from etapp_langgraph.redaction import SECRET_NAME

_SHORTEST_PROMPT = 24
_MOST_OBJECTS = 2000
_MOST_VALUES, _MOST_ITEMS, _LARGEST_FILE = 20_000, 500, 1_000_000
_WRAPPED = ("func", "afunc", "bound", "runnable", "steps", "fallbacks")
_MODEL_NUMBER = re.compile(r"temp|top_|max_|penalty|seed|version|num_ctx|^k$", re.IGNORECASE)
_PROMPT_FILE = re.compile(r"prompt|system|instruction", re.IGNORECASE)
# Ids, times, temporary folders and ports are often new in each process.
_NEW_EACH_TIME = re.compile(r"[\da-f-]{16,}|\d{4}-\d\d-\d\d[T ][\d:.+Z-]+|(?:/|[A-Z]:\\|\w+://)\S*")


def agent_fingerprint(adapter: AgentAdapter, file_digest: str | None = None) -> str:
    """Two digests of what can be reached from the agent, joined by a dash.

    The first covers its nodes, tools, model objects and long texts, and is all that format 1 recorded. The second
    covers the user's own code and the values that it reads, without those that the code changes as it runs.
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
    roots = [getattr(adapter, field.name) for field in fields(adapter)]
    for tool in find_tools(adapter).stand_ins:
        # The user's mappings and fixed results are held by a function of ours, which the search would not read.
        held = _closure(tool.mapping) if isinstance(tool.mapping, FunctionType) else ()
        roots.append(functools.partial(tool.mapping, **{f"{tool.name} {name}": value for name, value in held}))
    return f"{_digest(facts)}-{_digest(_ValueSearch(roots).facts())}"


def _digest(facts: Iterable[str]) -> str:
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
    elif isinstance(part, ToolNode):
        yield from part.tools_by_name


def _parts(part: Any) -> Iterator[Any]:
    if isinstance(part, Pregel):
        yield from (node.bound for node in part.nodes.values())
    elif isinstance(part, Runnable) and not isinstance(part, BaseChatModel):
        # Asked for an attribute that it lacks, a configurable model builds its client, and fails if it has no key yet.
        for inner in (getattr(part, name) for name in _WRAPPED if inspect.getattr_static(part, name, None) is not None):
            yield from inner if isinstance(inner, list) else [inner]
    elif isinstance(part, functools.partial):
        yield from (part.func, *part.args, *part.keywords.values())
    elif isinstance(part, MethodType):
        yield part.__func__
        if _is_users(part.__func__):
            yield from getattr(part.__self__, "__dict__", {}).values()
    elif isinstance(part, FunctionType):
        yield from (value for _, value in _closure(part))
        codes = [part.__code__] if _is_users(part) else []
        for code in codes:
            codes.extend(filter(inspect.iscode, code.co_consts))
            yield from code.co_consts
            yield from (part.__globals__.get(name) for name in code.co_names)


class _ValueSearch:
    """Finds what a user's code reads from variables, containers, attributes, prompt files and the environment."""

    def __init__(self, roots: list[Any]) -> None:
        self._roots = roots
        self._used: set[str] = {"__call__"}
        self._changed: set[str] = set()

    def facts(self) -> set[str]:
        # Each pass may find more code, which uses or changes more names.
        while True:
            known = len(self._used), len(self._changed)
            found = set(self._search())
            if known == (len(self._used), len(self._changed)):
                return found

    def _search(self) -> Iterator[str]:
        seen: dict[int, Any] = {}
        waiting = deque(("", root) for root in self._roots)
        while waiting and len(seen) < _MOST_VALUES:
            name, value = waiting.popleft()
            if name in self._changed or SECRET_NAME.search(name):
                continue
            if isinstance(value, str | int | float | Path | Enum):
                yield from _value_facts(name, value) if name else ()
            elif id(value) not in seen:
                seen[id(value)] = value
                yield from _facts(value)
                waiting.extend(self._inside(name, value))

    def _inside(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        """Yield each part of a value with its name. A library's objects get none: they are searched, not hashed."""
        if isinstance(value, FunctionType) and _is_users(value):
            yield from self._read_by(value)
        elif isinstance(value, dict):
            yield from ((str(key), inner) for key, inner in islice(value.items(), _MOST_ITEMS) if name)
        elif isinstance(value, list | tuple):
            yield from ((name and f"{name}[{n}]", inner) for n, inner in enumerate(value[:_MOST_ITEMS]))
        elif isinstance(value, functools.partial):
            yield from [("", value.func), ("arguments", value.args), *value.keywords.items()]
        elif isinstance(value, MethodType):
            yield from [("", value.__func__), ("", value.__self__)]
        elif isinstance(value, Runnable | FunctionType):
            yield from (("", inner) for inner in _parts(value))
            held = vars(value)
            config = held.get("config") if isinstance(held.get("config"), Mapping) else None
            yield from [("model", held.get("_default_config")), ("config", (config or {}).get("configurable"))]
            bound = held.get("kwargs") if "bound" in held else None
            yield from (item for item in (bound or {}).items() if item[0] != "tools")
        elif _is_users(value) or (name and _holds_settings(value)):
            # Reading an attribute statically runs none of the user's code.
            yield from ((used, inspect.getattr_static(value, used, None)) for used in sorted(self._used))
        elif isinstance(value, property):
            yield "", value.fget
        elif name:
            yield "", inspect.getattr_static(value, "__wrapped__", None)

    def _read_by(self, function: FunctionType) -> Iterator[tuple[str, Any]]:
        yield from _closure(function)
        yield from (function.__kwdefaults__ or {}).items()
        parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
        yield from zip(reversed(parameters), reversed(function.__defaults__ or ()), strict=False)
        for code in code_blocks(function.__code__):
            self._used.update(name for name in code.co_names if not name.startswith("__"))
            self._changed.update(changed_names(code))
            constants = [each for each in code.co_consts if isinstance(each, str | int | float | tuple)]
            yield "<code>", repr([code.co_names, constants])
            texts = [each for each in constants if isinstance(each, str)]
            yield from (("<code>", text) for text in texts)
            if {"environ", "getenv"} & set(code.co_names):
                yield from ((text, os.environ[text]) for text in texts if text.isidentifier() and text in os.environ)
            yield from ((name, function.__globals__[name]) for name in code.co_names if name in function.__globals__)


def _value_facts(name: str, value: str | float | Path | Enum) -> Iterator[str]:
    if isinstance(value, Enum):
        yield f"{name}={value.name}"
    elif not isinstance(value, str | Path):
        # Other numbers, and flags, are often counters and switches that change while the agent stays the same.
        yield from [f"{name}={value}"] if _MODEL_NUMBER.search(name) and not isinstance(value, bool) else ()
    else:
        text = str(value)
        yield from () if _NEW_EACH_TIME.fullmatch(text) else [f"{name}={text}"]
        with suppress(OSError, ValueError):
            path = Path(text)
            named = _PROMPT_FILE.search("/".join((name, *path.parts[-2:])))
            is_log = path.suffix in (".log", ".jsonl")
            if named and not is_log and path.is_file() and path.stat().st_size < _LARGEST_FILE:
                yield hashlib.sha256(path.read_bytes()).hexdigest()


def _closure(function: FunctionType) -> Iterator[tuple[str, Any]]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            yield name, cell.cell_contents


def _holds_settings(value: Any) -> bool:
    return isinstance(value, SimpleNamespace | BaseModel) or is_dataclass(value) or type(value).__name__ == "Namespace"


def _is_users(value: Any) -> bool:
    """Whether a function, a module, a class or an object's class comes from the user's own code."""
    if isinstance(value, FunctionType):
        return is_users_file(value.__code__.co_filename)
    kind = value if isinstance(value, type | ModuleType) else type(value)
    module = kind if isinstance(kind, ModuleType) else inspect.getmodule(kind)
    if module is None or module.__name__ == "__main__":
        return True
    return is_users_file(file) if (file := vars(module).get("__file__")) else False
