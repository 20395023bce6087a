"""Users' own tools: from the Python files that a suite names, and from the caller."""

import ast
import hashlib
import sys
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType, ModuleType

from etapp_langgraph.errors import EtappError, FileError
from etapp_langgraph.sandbox import BUILTIN_APIS, Api
from etapp_langgraph.schema.base import FINDER_TOOLS
from etapp_langgraph.suites.custom.document import Node
from etapp_langgraph.suites.custom.files import Files
from etapp_langgraph.suites.custom.fingerprint import code_of
from etapp_langgraph.suites.custom.typed import items


def load_tools(node: Node | None, files: Files, given: Sequence[Api]) -> tuple[Mapping[str, Api], list[str]]:
    """Every tool of the suite by name, and the code behind those that are not built in."""
    apis, code = dict(BUILTIN_APIS), []
    for name in items(node) if node else ():
        path = files.path(name, (".py",))
        module, source = _run(path)
        found = [api for api in vars(module).values() if isinstance(api, Api) and api not in BUILTIN_APIS.values()]
        if not found:
            raise name.error(f"{path.name} declares no tool. Put @sandbox_tool(...) above a function.")
        for api in found:
            try:
                _register(api, apis)
            except EtappError as error:
                raise FileError(path, str(error), api.function.__code__.co_firstlineno) from None
        code.append(source)
    for api in given:
        if not isinstance(api, Api):
            raise EtappError(f"tools= takes functions declared with @sandbox_tool(...), not {api!r}.")
        _register(api, apis)
        code.append(code_of(api.function))
    return MappingProxyType(apis), sorted(code)


def _register(api: Api, apis: dict[str, Api]) -> None:
    if api.name in FINDER_TOOLS or apis.setdefault(api.name, api) is not api:
        raise EtappError(f"There is already a tool named {api.name!r}. Give yours another name.")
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
