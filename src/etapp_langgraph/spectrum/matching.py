"""When two names, or two values of a parameter, mean the same."""

import re
import unicodedata
from collections.abc import Hashable
from contextlib import suppress
from decimal import Decimal
from typing import Any

from etapp_langgraph.graphs.readers.loose_json import Unreadable, loads
from etapp_langgraph.spectrum.data import AppParameter

# No leading zero and no exponent: "007" and "12e3" are more likely codes than numbers.
_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_AVAILABLE = re.compile(r"values:\s*\[([^][]*)\](?!\s*,\s*\[)", re.I)


def fold_name(name: str) -> str:
    """The name of an app, API or parameter, without its letter case and separators."""
    return re.sub(r"[\W_]+", "", name.casefold())


def is_blank(value: Any) -> bool:
    """Whether sending the value is the same as leaving the parameter out."""
    return value is None or value in ([], {}) or (isinstance(value, str) and not value.strip())


def same_value(one: Any, other: Any, parameter: AppParameter | None = None) -> bool:
    return meaning(one, parameter) == meaning(other, parameter)


def meaning(value: Any, parameter: AppParameter | None = None) -> Hashable:
    """A form of the value that is equal for all its spellings."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(Unreadable):
            value = loads(value)
    return _meaning(value, bool(parameter and parameter.ordered), bool(parameter and parameter.exact_case))


def allowed_values(parameter: AppParameter) -> tuple[Any, ...]:
    """The values that the toolset lists for a parameter, apart or in its prose; empty if it lists none."""
    if parameter.choices:
        return parameter.choices
    if parameter.type == "boolean":
        return (False, True)
    listed = _AVAILABLE.search(parameter.description)
    return tuple(word.strip(" '\"") for word in listed[1].split(",")) if listed else ()


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def _meaning(value: Any, ordered: bool, exact_case: bool) -> Hashable:
    if isinstance(value, dict):
        pairs = ((fold_name(str(key)), item) for key, item in value.items() if not is_blank(item))
        return "object", frozenset((key, _meaning(item, ordered, exact_case)) for key, item in pairs)
    if isinstance(value, list | tuple):
        items = [_meaning(item, ordered, exact_case) for item in value]
        if len(items) == 1:
            return items[0]
        return "list", tuple(items) if ordered else frozenset((item, items.count(item)) for item in items)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return "number", Decimal(str(value))
    text = " ".join(unicodedata.normalize("NFKC", str(value)).replace("’", "'").split())
    if text.casefold() in ("true", "false"):
        return "boolean", text.casefold()
    if is_number(text):
        return "number", Decimal(text)
    return "text", text if exact_case else text.casefold()
