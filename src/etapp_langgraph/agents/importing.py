"""Finding the agent that `module:attr` or `file.py:attr` names."""

import hashlib
import importlib
import importlib.util
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from etapp_langgraph.errors import EtappError, FileError, did_you_mean
from etapp_langgraph.models import describe_error


@dataclass(frozen=True)
class Imported:
    agent: object
    source: str | None
    """A digest of the file that defines it, so that a resumed run notices an edit."""


def import_agent(spec: str) -> Imported:
    place, _, attribute = spec.rpartition(":")
    try:
        module = _import_file(Path(place)) if place.endswith(".py") else _import_module(place)
    except EtappError:
        raise
    except (Exception, SystemExit) as error:
        raise EtappError(f"Could not import the agent from {place}: {describe_error(error)}") from error
    if not hasattr(module, attribute):
        names = [name for name in vars(module) if not name.startswith("_")]
        raise EtappError(f"{place} defines no {attribute!r}.{did_you_mean(attribute, names)}")
    file = getattr(module, "__file__", None)
    digest = hashlib.sha256(Path(file).read_bytes()).hexdigest()[:12] if file else None
    return Imported(getattr(module, attribute), digest)


def _import_module(name: str) -> ModuleType:
    _put_on_path(Path.cwd())
    return importlib.import_module(name)


def _import_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise FileError(path, "no such file.")
    # As for a script, the file's neighbours can be imported.
    _put_on_path(Path.cwd())
    _put_on_path(path.resolve().parent)
    name = f"etapp_agent_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:8]}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _put_on_path(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
