"""Users' own tools and checks: from the Python files that a suite names, and from the caller."""

import ast
import hashlib
import inspect
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType, ModuleType
from typing import Any

from etapp_langgraph.errors import EtappError, FileError
from etapp_langgraph.sandbox import BUILTIN_APIS, Api
from etapp_langgraph.sandbox.declared import is_langchain_tool, langchain_api
from etapp_langgraph.schema.base import FINDER_TOOLS
from etapp_langgraph.suites.custom.document import Node
from etapp_langgraph.suites.custom.files import Files
from etapp_langgraph.suites.custom.fingerprint import code_of
from etapp_langgraph.suites.custom.typed import items


class OwnCode:
    def __init__(self, files: Files) -> None:
        self.sources: list[str] = []
        """The code behind the tools and checks, for the fingerprint."""
        self._files = files
        self._modules: dict[Path, ModuleType] = {}

    def tools(self, node: Node | None, given: Sequence[Any], kept: Mapping[str, Api]) -> Mapping[str, Api]:
        """Every tool of the suite by name. One of the user's replaces a built-in one of the same name."""
        apis = dict(kept)
        for name in items(node) if node else ():
            path, module = self._module(name)
            if not (found := _declared_tools(module)):
                raise name.error(f"{path.name} declares no tool. Put @sandbox_tool(...) above a function.")
            for api in found:
                try:
                    _register(api, apis)
                except EtappError as error:
                    code = getattr(api.source, "__code__", None)
                    raise FileError(path, str(error), code.co_firstlineno if code else None) from None
        for tool in given:
            api = langchain_api(tool) if is_langchain_tool(tool) else tool
            if not isinstance(api, Api):
                raise EtappError(
                    f"tools= takes functions declared with @sandbox_tool(...), and LangChain tools, not {api!r}."
                )
            _register(api, apis)
            self.sources.append(code_of(api.source))
        return MappingProxyType(apis)

    def checks(self, node: Node | None, given: Sequence[Callable[..., Any]]) -> dict[str, Callable[..., Any]]:
        """The functions that a `python` check can name."""
        found: list[Callable[..., Any]] = []
        for file in items(node) if node else ():
            module = self._module(file)[1]
            functions = [each for each in vars(module).values() if inspect.isfunction(each)]
            found += [each for each in functions if each.__module__ == module.__name__]
        for function in given:
            if not inspect.isfunction(function) or not function.__name__.isidentifier():
                raise EtappError(f"checks= takes functions that are written with def, not {function!r}.")
            self.sources.append(code_of(function))
        checks: dict[str, Callable[..., Any]] = {}
        for function in (*found, *given):
            name = function.__name__
            if not name.startswith("_") and checks.setdefault(name, function) is not function:
                raise EtappError(f"Two functions of the suite's checks are named {name!r}. Rename one.")
        return checks

    def _module(self, name: Node) -> tuple[Path, ModuleType]:
        path = self._files.path(name, (".py",))
        if path not in self._modules:
            self._modules[path], source = _run(path)
            self.sources.append(source)
        return path, self._modules[path]


def _declared_tools(module: ModuleType) -> list[Api]:
    found = []
    for value in {id(value): value for value in vars(module).values()}.values():
        if isinstance(value, Api) and value not in BUILTIN_APIS.values():
            found.append(value)
        elif is_langchain_tool(value):
            body = getattr(value, "func", None) or getattr(value, "coroutine", None) or type(value)
            # One that the file only imports may be a live one, whose body must not run.
            found += [langchain_api(value)] if getattr(body, "__module__", None) == module.__name__ else []
    return found


def _register(api: Api, apis: dict[str, Api]) -> None:
    if api.name in FINDER_TOOLS or apis.get(api.name) not in (None, api, BUILTIN_APIS.get(api.name)):
        raise EtappError(f"There is already a tool named {api.name!r}. Give yours another name.")
    apis[api.name] = api
    # Built now, so that a parameter that JSON cannot carry is refused at load and not in an episode.
    _ = api.schema


def _run(path: Path) -> tuple[ModuleType, str]:
    """The module, and its source without comments or layout. Each load runs the file as it is now."""
    module = ModuleType(f"etapp_suite_tools_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]}")
    module.__file__ = str(path)
    # Dataclasses and pydantic look a class's module up by name.
    sys.modules[module.__name__] = module
    try:
        tree = ast.parse(path.read_bytes(), str(path))
        exec(compile(tree, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        cause = str(error) if isinstance(error, EtappError) else f"running it raised {type(error).__name__}: {error}"
        raise FileError(path, cause, line) from error
    return module, ast.unparse(tree)
