"""Converts parsed nodes to values of the wanted type, so that a song called 1901 keeps its title as text."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError

from etapp_langgraph.errors import did_you_mean
from etapp_langgraph.schema.base import JsonDict, format_time
from etapp_langgraph.suites.custom.document import Node
from etapp_langgraph.suites.spelling import as_key, is_amount, looks_like_date, quoted, read_flag

Model = TypeVar("Model", bound=BaseModel)

# No leading zero or plus sign: 007 and +15550100 are names, not amounts.
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d+)?(?:[eE][+-]\d\d?)?")
NO_VALUE = ("n/a", "na", "nan", "none", "null", "-")


def entries(node: Node, known: Collection[str], what: str) -> dict[str, Node]:
    """A mapping's values under their known keys, whatever the case and spacing. A key with no value is left out."""
    found: dict[str, Node] = {}
    by_key = {as_key(name): name for name in known}
    for key, value in mapping(node, what).items():
        name = by_key.get(as_key(key))
        if name is None:
            hint = did_you_mean(key, known) or f" It takes: {', '.join(known)}."
            sentence = " If this is a sentence with a colon, put it in quotes." if key.count(" ") > 1 else ""
            raise value.error(f"{what} has no key {quoted(key)}.{hint}{sentence}")
        if name in found:
            raise value.error(f"{name!r} is given twice; the first is on line {found[name].line}.")
        found[name] = value
    return {name: value for name, value in found.items() if not value.is_null}


def mapping(node: Node, what: str) -> dict[str, Node]:
    if not isinstance(node.value, dict):
        raise node.error(f"{what} must be keys with values, not {_kind(node)}.")
    return node.value


def items(node: Node) -> list[Node]:
    """A list's items. One item may stand for a list of one."""
    return [item for item in (node.value if isinstance(node.value, list) else [node]) if not item.is_null]


def text(node: Node, what: str) -> str:
    if not isinstance(node.value, str):
        raise node.error(f"{what} must be text, not {_kind(node)}. If it holds ': ' or brackets, put it in quotes.")
    return node.value


def choice(node: Node, options: Collection[str], what: str) -> str:
    word = text(node, what)
    for option in options:
        if as_key(option) == as_key(word):
            return option
    hint = did_you_mean(word, options) or f" Choose from: {', '.join(options)}."
    raise node.error(f"{quoted(word)} is not a known {what}.{hint}")


def keys_of(model: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def read_fields(node: Node, model: type[BaseModel], what: str) -> JsonDict:
    kinds = keys_of(model)
    return {key: convert(value, kinds[key], key) for key, value in entries(node, kinds, what).items()}


def build(node: Node, model: type[Model], fields: Any, what: str) -> Model:
    """Validate converted fields. An error names the line of the field that is wrong."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
    place = node_at(node, problem["loc"])
    key = next((part for part in reversed(problem["loc"]) if isinstance(part, str)), what)
    if problem["type"] == "missing":
        raise place.error(f"{what} needs a value for {key!r}.")
    if problem["type"] == "value_error":
        raise place.error(problem["msg"].removeprefix("Value error, "))
    raise place.error(f"{key}: {problem['msg']}.")


def node_at(node: Node, path: Sequence[str | int]) -> Node:
    """The node that some keys lead to, or the last one on the way."""
    for step in path:
        if isinstance(node.value, list) and isinstance(step, int) and step < len(items(node)):
            node = items(node)[step]
        elif isinstance(node.value, dict) and isinstance(step, str):
            node = next((value for key, value in node.value.items() if as_key(key) == as_key(step)), node)
    return node


def convert(node: Node, kind: Any, what: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return convert(node, arguments[0], what)
    if origin in (Union, UnionType):
        inner = next(argument for argument in arguments if argument is not NoneType)
        blank = inner is not str and isinstance(node.value, str) and node.value.casefold() in NO_VALUE
        return None if node.is_null or (blank and node.source.is_table) else convert(node, inner, what)
    if origin is Literal:
        return choice(node, arguments, what)
    if origin is tuple:
        return [convert(item, arguments[0], what) for item in _listed(node, arguments[0], what)]
    if origin is dict:
        if node.source.is_table:
            return _json_cell(node, dict, what)
        return {key: convert(value, arguments[1], key) for key, value in mapping(node, what).items()}
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        # Some models have a short form, such as a tool's name alone.
        fields = read_fields(node, kind, what) if isinstance(node.value, dict) else untyped(node)
        return build(node, kind, fields, what)
    return untyped(node) if kind is Any else _scalar(node, kind, what)


def untyped(node: Node) -> Any:
    """Free-form data. Bare numbers, true, false and null are converted, dates get one spelling, the rest is text."""
    if isinstance(node.value, dict):
        return {key: untyped(value) for key, value in node.value.items()}
    if isinstance(node.value, list):
        return [untyped(item) for item in node.value]
    word = node.value
    if node.is_null:
        return None
    if node.bare and word.casefold() in ("true", "false"):
        return word.casefold() == "true"
    if node.bare and node.source.is_table and is_amount(word):
        return _scalar(node, float, "this cell")
    if node.bare and _PLAIN_NUMBER.fullmatch(word):
        return _plain_number(word)
    if looks_like_date(word):
        moment = _scalar(node, datetime, "this date")
        return format_time(moment) if ":" in word or moment.time() != time() else moment.date().isoformat()
    return word


def _plain_number(word: str) -> int | float:
    number = int(word) if word.lstrip("-").isdigit() else float(word)
    return int(number) if number == int(number) else number


def _scalar(node: Node, kind: type, what: str) -> Any:
    word, spelling = text(node, what), node.source.spelling
    try:
        if kind is bool:
            return read_flag(word)
        if kind in (int, float):
            plain = not node.source.is_table and node.bare and _PLAIN_NUMBER.fullmatch(word)
            return _plain_number(word) if plain else spelling.number(word, whole=kind is int)
        if kind in (date, datetime):
            return spelling.moment(word) if kind is datetime else spelling.moment(word).date()
    except ValueError as error:
        raise node.error(f"{what}: {error}") from None
    return word


def _listed(node: Node, item_kind: Any, what: str) -> list[Node]:
    if not node.source.is_table or not isinstance(node.value, str):
        return items(node)
    if item_kind is not str:
        raise node.error(f"{what} cannot be written in one cell. Give this row in YAML or JSON.")
    if node.value.startswith("["):
        parts = [str(part) for part in _json_cell(node, list, what)]
    else:
        parts = re.split(r"[;|]" if re.search(r"[;|]", node.value) else ",", node.value)
    return [Node(node.source, node.line, part.strip()) for part in parts if part.strip()]


def _json_cell(node: Node, kind: type, what: str) -> Any:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(text(node, what), parse_constant=int), kind):
            return value
    example = '{"hours": 7.5}' if kind is dict else '["a", "b"]'
    raise node.error(f"{what}: {quoted(text(node, what))} is not JSON such as {example}.")


def _kind(node: Node) -> str:
    if isinstance(node.value, str):
        return quoted(node.value) if node.value else "nothing"
    return "keys with values" if isinstance(node.value, Mapping) else "a list"
