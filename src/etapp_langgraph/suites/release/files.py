"""The clone's files: text, JSON and pickles, each read with errors that name the file and line."""

import hashlib
import json
import math
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from pydantic import ValidationError

from etapp_langgraph.errors import FileError

_LFS_POINTER = b"version https://git-lfs"
# Only the start of a file is examined, which is enough to tell these apart but not to guess a legacy code page.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16")
_MAX_DEPTH, _MAX_VALUES = 20, 2_000_000


class Clone:
    """A folder with the release's layout. It keeps a hash of the content read, whatever its line ends or quoting."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._digest = hashlib.sha256()

    @property
    def fingerprint(self) -> str:
        return self._digest.hexdigest()[:16]

    def record(self, content: Any) -> None:
        text = content if isinstance(content, str) else json.dumps(content)
        self._digest.update(f"{len(text)}:{text}".encode())

    def has(self, name: str) -> bool:
        """Whether the clone has this file's content. A Git LFS pointer does not count."""
        path = self.root / name
        if not path.is_file():
            return False
        with reading(path), path.open("rb") as file:
            return file.read(len(_LFS_POINTER)) != _LFS_POINTER

    def lines(self, name: str) -> Iterator[str]:
        """The file's lines, one at a time, since the flight table is too large to hold in memory."""
        import chardet  # slow to import, and the bundled suite does not need it

        path = self.root / name
        with reading(path):
            with path.open("rb") as raw:
                found = chardet.detect(raw.read(4096), include_encodings=_ENCODINGS, no_match_encoding="utf-8")
            with path.open(encoding=found["encoding"] or "utf-8", errors="surrogateescape") as file:
                for number, line in enumerate(file, 1):
                    if "\0" in line or not (line.isascii() or line.encode(errors="ignore").decode() == line):
                        raise FileError(path, "this is not UTF-8 text. Save the file as UTF-8.", number)
                    yield line

    def json(self, name: str) -> tuple[Any, str]:
        """The data, and the text in which to look up a line."""
        path, text = self.root / name, "".join(self.lines(name))
        with reading(path):
            try:
                data = json.loads(text, object_pairs_hook=_without_repeats)
            except json.JSONDecodeError as error:
                raise FileError(path, f"this is not valid JSON: {error.msg}.", error.lineno) from None
            require_plain(data)
        return data, text

    def pickle(self, name: str) -> Any:
        path = self.root / name
        with reading(path), path.open("rb") as file:
            try:
                data = _DataUnpickler(file).load()
            except Exception as error:  # a damaged pickle can raise nearly anything
                raise FileError(path, f"this is not a pickle of plain data: {error}.") from None
            require_plain(data)
        self.record(data)
        return data


@contextmanager
def reading(path: Path, line: int | None = None, place: str = "") -> Iterator[None]:
    """Turns what damaged content raises into a FileError."""
    try:
        yield
    except FileNotFoundError:
        raise FileError(path, "the file is missing. Every clone of the ETAPP repository has it.") from None
    except (OSError, LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise FileError(path, f"{place}: {cause_of(error)}" if place else cause_of(error), line) from None


def cause_of(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))} cannot be {str(first['input'])[:60]!r}: {first['msg']}."
    if isinstance(error, KeyError):
        return f"the key {error} is missing."
    if isinstance(error, OSError):
        return f"it cannot be read: {error.strerror}."
    if isinstance(error, ValueError):
        return str(error) if str(error).endswith((".", "?")) else f"{error}."
    return f"it is not shaped like the release's ({error})."


def line_of(value: Any, text: str) -> int | None:
    """The line on which a key or a text first stands in a JSON file."""
    places = (text.find(json.dumps(value, ensure_ascii=escaped)) for escaped in (False, True))
    return next((text.count("\n", 0, place) + 1 for place in places if place >= 0), None)


def require_plain(data: Any) -> None:
    """Refuse anything but JSON-like data of bounded size.

    Even without globals, a pickle can hold sets, bytes, cycles, or one list shared a billion times.
    """
    level, count = [data], 0
    for _ in range(_MAX_DEPTH):
        deeper: list[Any] = []
        for value in level:
            if isinstance(value, dict):
                if not all(isinstance(key, str) for key in value):
                    raise ValueError("it has a key that is not text")
                deeper += value.values()
            elif isinstance(value, list):
                deeper += value
            elif isinstance(value, str):
                value.encode()
            elif not (value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))):
                raise ValueError(f"it holds a {type(value).__name__} value that is not plain data")
            if count + len(deeper) > _MAX_VALUES:
                raise ValueError(f"it holds over {_MAX_VALUES:,} values")
        if not deeper:
            return
        level, count = deeper, count + len(deeper)
    raise ValueError(f"it contains itself, or is nested over {_MAX_DEPTH} levels deep")


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"it refers to {module}.{name}, and loading code is refused")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"the key {key!r} stands twice in one object")
        fields[key] = value
    return fields
