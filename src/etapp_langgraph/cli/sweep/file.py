"""A sweep from a YAML file, whose keys are the command's options."""

import contextlib
import json
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from itertools import takewhile
from pathlib import Path
from typing import Any, get_args

from etapp_langgraph.cli.options import BudgetFlags, RequestFlags, parse_settings
from etapp_langgraph.cli.sweep.flags import SweepFlags, SweptModel
from etapp_langgraph.errors import EtappError, FileError, require_at_least
from etapp_langgraph.schema.base import PREFERENCE_MODES, SETTINGS
from etapp_langgraph.suites.custom.document import Node, read_document
from etapp_langgraph.suites.custom.typed import choice, convert, entries, items, text, untyped

_SETTINGS_OF_MODELS = ("model_option", "judge_option", "reader_option")
_REPEATABLE = ("agent", "model", "setting", "task", "persona", "split", "judge", *_SETTINGS_OF_MODELS)
_SYNONYMS = {
    **{f"{name}s": name for name in _REPEATABLE},
    "method": "agent",
    "methods": "agent",
    "options": "model_option",
    "requests_per_minute": "rpm",
    "json": "as_json",
}
_CHOICES = {"setting": SETTINGS, "preferences": PREFERENCE_MODES}
_CHECKS: dict[str, Callable[[Any], object]] = {
    "timeout": lambda value: require_at_least("timeout", value, 0.01),
    "request_timeout": lambda value: RequestFlags(request_timeout=value).policy(),
    "rpm": lambda value: RequestFlags(rpm=value).policy(),
    "price": lambda value: BudgetFlags(price=value).budget(),
    "judge_price": lambda value: BudgetFlags(judge_price=value).budget(),
    "max_tokens": lambda value: BudgetFlags(max_tokens=value).budget(),
    "max_cost": lambda value: require_at_least("The money cap", value, 0),
    "model_option": parse_settings,
    "judge_option": parse_settings,
    "reader_option": parse_settings,
}


class SweepFile:
    def __init__(self, path: Path) -> None:
        self._root = read_document(path)[0]

    def fill(self, flags: SweepFlags, is_given: Callable[[str], bool]) -> SweepFlags:
        """`flags`, with the file's value for each option that the command line did not give."""
        groups = {name: group for name, group in vars(flags).items() if name != "models"}
        places = {field.name: (name, field.type) for name, group in groups.items() for field in fields(group)}
        models = flags.models
        for key, node in _entries(self._root, list(places), "A sweep").items():
            name, kind = places[key]
            value = [_model(item) for item in _some(node, key)] if key == "model" else _value(node, key, kind)
            if is_given(key):
                continue
            if key == "model":
                models = value
            else:
                groups[name] = replace(groups[name], **{key: value})
        return SweepFlags(models, **groups)

    @contextlib.contextmanager
    def locating_errors(self) -> Iterator[None]:
        """A fault that shows only once the runs are built gets the line of the value that it quotes."""
        try:
            yield
        except FileError:
            raise
        except EtappError as error:
            message = str(error)
            found = [(message.find(repr(word)), line) for word, line in _words(self._root) if repr(word) in message]
            raise FileError(self._root.source.path, message, min(found)[1] if found else None) from None


def _entries(node: Node, known: list[str], what: str) -> dict[str, Node]:
    found: dict[str, Node] = {}
    synonyms = [word for word, name in _SYNONYMS.items() if name in known]
    for word, value in entries(node, [*known, *synonyms], what).items():
        name = _SYNONYMS.get(word, word)
        if name in found:
            raise value.error(f"{word!r} repeats the key on line {found[name].line}.")
        found[name] = value
    return found


def _model(node: Node) -> SweptModel:
    if not isinstance(node.value, dict):
        return SweptModel(_word(node, "A model"))
    given = _entries(node, [field.name for field in fields(SweptModel)], "A model")
    if "model" not in given:
        raise node.error("A model needs its spec, such as model: openai:NAME.")
    return SweptModel(**{key: _value(value, key, str) for key, value in given.items()})


def _value(node: Node, key: str, annotation: Any) -> Any:
    value = _read(node, key, annotation)
    least = getattr(get_args(annotation)[-1], "min", None) if get_args(annotation) else None
    try:
        if least is not None:
            require_at_least(key, value, least)
        if key in _CHECKS:
            _CHECKS[key](value)
    except EtappError as error:
        raise node.error(str(error)) from None
    return value


def _read(node: Node, key: str, annotation: Any) -> Any:
    kind = get_args(annotation)[0] if get_args(annotation) else annotation
    kinds = get_args(kind) or (kind,)
    if key.endswith("_option") or key == "fail_under":
        return _pairs(node, key)
    if key.endswith("price"):
        return _price(node, key)
    if key in _CHOICES:
        return [choice(item, _CHOICES[key], f"value of {key}") for item in _some(node, key)]
    if list[str] in kinds:
        return [_word(item, key) for item in _some(node, key)]
    if isinstance(node.value, list):
        raise node.error(f"{key} takes one value. A sweep varies agents, models, settings and preferences.")
    value = convert(node, kind, key)
    if int in kinds and not isinstance(value, int):
        raise node.error(f"{key} must be a whole number, not {value}.")
    return Path(value).expanduser() if Path in kinds else value


def _some(node: Node, key: str) -> list[Node]:
    if not (listed := items(node)):
        raise node.error(f"{key} lists nothing. Name a value, or remove the key.")
    return listed


def _word(node: Node, what: str) -> str:
    word = text(node, what)
    if node.bare and ", " in word:
        raise node.error(f"{what}: put several values in brackets, as in [{word}], and one with a comma in quotes.")
    return word


def _pairs(node: Node, key: str) -> list[str]:
    """A mapping, or the flag's own KEY=VALUE form."""
    if not isinstance(node.value, dict):
        return [text(item, key) for item in items(node)]
    if key == "fail_under":
        return [f"{name}={convert(value, float, name)}" for name, value in node.value.items()]
    return [f"{name}={json.dumps(untyped(value))}" for name, value in node.value.items()]


def _price(node: Node, key: str) -> str:
    if isinstance(node.value, str):
        return node.value
    parts = items(node)
    if isinstance(node.value, dict):
        sides = ("input", "output", "cached_input")
        named = entries(node, sides, key)
        # Stopping at a missing one keeps the next from being taken for it.
        parts = [named[side] for side in takewhile(named.__contains__, sides)]
    return ",".join(str(convert(part, float, key)) for part in parts)


def _words(node: Node) -> Iterator[tuple[str, int]]:
    if isinstance(node.value, str):
        yield node.value, node.line
    elif isinstance(node.value, list):
        for item in node.value:
            yield from _words(item)
    else:
        for key, value in node.value.items():
            yield key, value.line
            yield from _words(value)
