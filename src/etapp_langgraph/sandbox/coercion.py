"""Converts an argument that a model sent to the type that its schema asks for, if the meaning is unambiguous."""

import ast
import json
import math
import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from enum import Enum
from typing import Any

from etapp_langgraph.sandbox.times import read_date, read_time, read_timestamp
from etapp_langgraph.schema.base import JsonDict, format_time
from etapp_langgraph.schema.text import whole_characters

MAX_TEXT = 20_000
MAX_ITEMS = 200
MAX_DEPTH = 8
MAX_NUMBER = 2**53  # past it, JSON readers disagree about an integer's value

_NUMBER = re.compile(r"([+-]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?|[+-]?\.\d+) ?(.*)", re.ASCII)
_UNITS = {
    "": "",
    **dict.fromkeys(("%", "％", "percent", "per cent", "pct"), "percent"),
    **dict.fromkeys(("°", "degree", "degrees", "deg"), "degrees"),
}
_SCALE = re.compile(r"(?:[°º˚]|degrees?|deg)? ?(c|celsius|centigrade|℃|f|fahrenheit|℉)")
_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


class NotPlain(ValueError):
    """A value is rejected for a reason that the parameter's schema does not show. The message gives the reason."""


def coerce(value: Any, schema: JsonDict, now: datetime | None = None) -> Any:
    """Convert a value to the schema's type, or raise ValueError. Pydantic checks the bounds later."""
    if "anyOf" in schema:
        return _first_fit(value, schema["anyOf"], now)
    if "enum" in schema:
        return _member(value, schema["enum"])
    match schema.get("type"):
        case "string":
            return _string(value, schema.get("format"), now)
        case "integer" | "number" as kind:
            number, unit = read_quantity(value)
            if unit == "fahrenheit" or (kind == "integer" and not isinstance(number, int)):
                raise ValueError(value)
            return number
        case "boolean":
            return _boolean(value)
        case "array":
            return _array(value, schema, now)
        case "object":
            return _object(value, schema, now)
        case "null" if value is not None:
            raise ValueError(value)
    return value


def checked(value: Any, depth: int = 0) -> Any:
    """The value as plain JSON data. Raises NotPlain for what JSON or a log could not hold."""
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, str):
        if len(value) > MAX_TEXT:
            raise NotPlain(f"it has {len(value):,} characters, and the limit is {MAX_TEXT:,}")
        if whole_characters(value) != value:
            raise NotPlain("it holds half of a Unicode surrogate pair")
        return value
    if isinstance(value, int | float) and not -MAX_NUMBER <= value <= MAX_NUMBER:
        raise NotPlain("it is too large, or not a number")
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, date | time):
        return value.isoformat()
    if not isinstance(value, list | tuple | Mapping):
        raise NotPlain("it is not a JSON value")
    if depth >= MAX_DEPTH or len(value) > MAX_ITEMS:
        raise NotPlain(f"the limits are {MAX_ITEMS} items and {MAX_DEPTH} levels of nesting")
    if isinstance(value, Mapping):
        return {str(checked(key, depth + 1)): checked(item, depth + 1) for key, item in value.items()}
    return [checked(item, depth + 1) for item in value]


def read_quantity(value: Any) -> tuple[int | float, str]:
    """A number and its unit: "", "percent", "degrees", "celsius" or "fahrenheit". A whole number is an int."""
    unit = ""
    if isinstance(value, str) and (found := _NUMBER.fullmatch(" ".join(value.lower().replace("−", "-").split()))):
        scale = _SCALE.fullmatch(found[2])
        if not scale and found[2] not in _UNITS:
            raise ValueError(value)
        unit = ("fahrenheit" if scale[1][0] in "f℉" else "celsius") if scale else _UNITS[found[2]]
        value = checked(float(found[1].replace(",", "")))
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise ValueError(value)
    return (int(value) if value == int(value) else value), unit


def read_literal(text: str) -> Any:
    """Parse a list or an object that was sent as JSON text or as a Python literal."""
    try:
        return checked(json.loads(text))
    except (json.JSONDecodeError, RecursionError):
        pass
    try:
        return checked(ast.literal_eval(text.strip()))
    except (SyntaxError, TypeError, RecursionError, MemoryError, OverflowError) as error:
        raise ValueError(text) from error


def means_nothing(value: Any, schema: JsonDict) -> bool:
    """Whether a value such as "none" or "" means that an optional argument is unset. For free text only null does."""
    if not isinstance(value, str):
        return value is None
    if schema.get("type") == "string" and "format" not in schema and "enum" not in schema:
        return False
    word = value.strip().lower()
    return word in ("", "none", "null") and word not in map(_bare, schema.get("enum", ()))


def _string(value: Any, form: str | None, now: datetime | None) -> str:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = str(value)
    if not isinstance(value, str):
        raise ValueError(value)
    match form:
        case "date-time":
            return format_time(read_timestamp(value, now))
        case "date":
            return read_date(value, now).isoformat()
        case "time":
            return read_time(value).isoformat()
    return value.strip()


def _boolean(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in _BOOLEANS:
        raise ValueError(value)
    return _BOOLEANS[word]


def _member(value: Any, members: list[Any]) -> Any:
    if any(value == member and type(value) is type(member) for member in members):
        return value
    word = _bare(value) if isinstance(value, str | int | float) else None
    same = [member for member in members if _bare(member) == word]
    plural = [member for member in members if word and (_bare(member) + "s" == word or _bare(member) == word + "s")]
    if len(found := same or plural) != 1:
        raise ValueError(value)
    return found[0]


def _bare(value: Any) -> str:
    """Normalize an enum value for comparison, by dropping letter case and word separators."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return re.sub(r"[\s_-](?!\d)", "", str(value).strip().casefold())  # before a digit, a mark may be a sign


def _array(value: Any, schema: JsonDict, now: datetime | None) -> list[Any]:
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = read_literal(value)
    items = value if isinstance(value, list) else [value]
    leading = schema.get("prefixItems", [])
    return [
        coerce(item, leading[place] if place < len(leading) else schema.get("items", {}), now)
        for place, item in enumerate(items)
    ]


def _object(value: Any, schema: JsonDict, now: datetime | None) -> JsonDict:
    if isinstance(value, str):
        value = read_literal(value)
    if not isinstance(value, dict):
        raise ValueError(value)
    known, others = schema.get("properties", {}), schema.get("additionalProperties", "properties" not in schema)
    if others is False and (unknown := [key for key in value if key not in known]):
        raise NotPlain(f"it has the unknown key {unknown[0]!r}")
    return {
        key: coerce(item, known.get(key, others if isinstance(others, dict) else {}), now)
        for key, item in value.items()
        if item is not None or key not in known or key in schema.get("required", ())
    }


def _first_fit(value: Any, options: Iterable[JsonDict], now: datetime | None) -> Any:
    """Convert a value for an `anyOf` schema. Prefer an option that leaves it unchanged, or else the first that fits."""
    readings = []
    for option in options:
        try:
            readings.append(coerce(value, option, now))
        except ValueError:
            continue
    if not readings:
        raise ValueError(value)
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        return next((reading for reading in readings if isinstance(reading, list | dict)), readings[0])
    return next((reading for reading in readings if reading == value and type(reading) is type(value)), readings[0])
