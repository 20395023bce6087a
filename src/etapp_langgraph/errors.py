"""The package's exceptions. Each message names the cause and, where there is one, the fix."""

import math
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import Path


class EtappError(Exception):
    """Bad input or set-up. The command line prints it as one line and exits with 2."""


class FileError(EtappError):
    """A file is missing, damaged or ambiguous."""

    def __init__(self, path: str | Path, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = Path(path), cause, line

    def __str__(self) -> str:
        place = f"{self.path}, line {self.line}" if self.line else str(self.path)
        return f"{place}: {self.cause}"


class ModelSetupError(EtappError):
    """No request can succeed (a bad key, an unknown model, an exhausted quota), so a run stops."""


class MissingExtraError(EtappError):
    """A feature needs an optional dependency."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)
        self.feature, self.extra = feature, extra

    def __str__(self) -> str:
        return (
            f"{self.feature} needs the '{self.extra}' extra. "
            f'In your clone of etapp-langgraph, run: pip install ".[{self.extra}]"'
        )


class ToolError(Exception):
    """Raised inside a sandbox tool to refuse a call. The agent gets the message as an error result."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known names, with a leading space; empty if none is near."""
    by_folded = {name.casefold(): name for name in known}
    near = get_close_matches(word.casefold(), by_folded, n=3, cutoff=0.6)
    return f" Did you mean {' or '.join(repr(by_folded[name]) for name in near)}?" if near else ""


def require_one_of(name: str, value: object, known: Collection[str]) -> None:
    if not isinstance(value, str) or value not in known:
        raise EtappError(f"{name} must be one of {', '.join(known)}; got {value!r}.{did_you_mean(str(value), known)}")


def require_at_least(name: str, value: float | None, least: float) -> None:
    if value is not None and (not isinstance(value, int | float) or not math.isfinite(value) or value < least):
        raise EtappError(f"{name} must be a number of at least {least:g}, not {value!r}.")


def require_count(name: str, value: int | None, least: int) -> None:
    if value is not None and (not isinstance(value, int) or value < least):
        raise EtappError(f"{name} must be a whole number of at least {least}, not {value!r}.")
