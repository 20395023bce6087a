"""The operations that define a task's named values."""

import itertools
from collections.abc import Mapping
from math import prod
from typing import Any

from etapp_langgraph.errors import did_you_mean
from etapp_langgraph.schema.values import OPERATIONS, names_in
from etapp_langgraph.suites.values.fields import (
    Unresolved,
    as_list,
    as_moment,
    follow,
    is_number,
    is_range,
    minutes_between,
    shift,
    to_json,
    to_words,
)
from etapp_langgraph.suites.values.matchers import describe_matcher, field_of, row_matches
from etapp_langgraph.suites.values.resolver import Resolver


def operate(scope: Resolver, operation: Mapping[str, Any]) -> Any:
    name = next(key for key in operation if key in OPERATIONS)
    if name in ("rows", "row"):
        return _query(scope, name, operation)
    if name == "if":
        return scope.compute(operation["then" if scope.holds(operation["if"]) else "else"])
    if name == "lookup":
        return _lookup(scope, operation)
    if name == "pick":
        return _pick(scope, operation)
    if name == "random":
        return _random(scope, operation)
    operands = as_list(scope.compute(operation[name]))
    try:
        return _arithmetic(name, operands)
    except (TypeError, ValueError, OverflowError):
        raise Unresolved(f"cannot {name} {to_words(operands)}.") from None


def _query(scope: Resolver, name: str, query: Mapping[str, Any]) -> Any:
    source, where = query[name], scope.where(query.get("where", {}))
    if isinstance(source, str) and not names_in(source):
        rows = scope.rows(source, where)
    else:
        rows = as_list(scope.compute(source))
    order = query.get("sort", "")
    require_fields(rows, [*where, *filter(None, [order.lstrip("-")])])
    if where:
        matching = (row for row in rows if row_matches(row, where))
        rows = list(itertools.islice(matching, 1 if name == "row" and not order else None))
    if order:
        rows = _sorted(rows, order.lstrip("-"), descending=order.startswith("-"))
    rows = rows[: 1 if name == "row" else query.get("limit")]
    if "each" in query:
        rows = [part for row in rows for part in as_list(scope.with_item(row).compute(query["each"]))]
    if name == "rows":
        return rows
    if not rows:
        wanted = ", ".join(f"{path} {describe_matcher(matcher)}" for path, matcher in where.items())
        raise Unresolved(f"no row of {source} has {wanted}." if where else f"{source} is empty.")
    return rows[0]


def require_fields(rows: list[Any], paths: list[str]) -> None:
    """Raise if no row has one of the fields. Otherwise a misspelt field would look like an empty result."""
    for path in paths:
        if rows and path != "item" and all(field_of(row, path) is None for row in rows):
            follow(rows[0], path)


def _sorted(rows: list[Any], path: str, *, descending: bool) -> list[Any]:
    """Sort by a field, with the rows that lack it last."""
    known = [row for row in rows if field_of(row, path) is not None]
    try:
        known.sort(key=lambda row: field_of(row, path), reverse=descending)
    except TypeError:
        raise Unresolved(f"rows cannot be sorted by {path!r}.") from None
    return known + [row for row in rows if field_of(row, path) is None]


def _lookup(scope: Resolver, lookup: Mapping[str, Any]) -> Any:
    key = to_words(scope.compute(lookup["lookup"]))
    table = {name.casefold(): value for name, value in lookup["in"].items()}
    if key.casefold() in table:
        return scope.resolve(table[key.casefold()])
    if "else" not in lookup:
        raise Unresolved(f"the lookup has no {key!r} and no 'else'.{did_you_mean(key, lookup['in'])}")
    return scope.compute(lookup["else"])


def _pick(scope: Resolver, pick: Mapping[str, Any]) -> Any:
    written = pick["pick"]
    options = as_list(scope.compute(written) if isinstance(written, dict) else scope.resolve(written))
    left_out = [to_json(value) for value in as_list(scope.resolve(pick.get("except")))]
    options = [option for option in options if to_json(option) not in left_out]
    if len(options) < pick.get("count", 1):
        raise Unresolved(f"'pick' needs {pick.get('count', 1)} option(s), but has {len(options)}.")
    drawn = scope.draw(pick).shuffled(options)
    return drawn[: pick["count"]] if "count" in pick else drawn[0]


def _random(scope: Resolver, random: Mapping[str, Any]) -> Any:
    """A number or a time between two ends, a whole number of steps from the first. For times, a step is minutes."""
    ends, step = scope.compute(random["random"]), random.get("step", 1)
    pair: list[Any] = [ends["min"], ends["max"]] if is_range(ends) else [*as_list(ends), None, None]
    low, high = pair[:2]
    timed = as_moment(low) is not None and as_moment(high) is not None
    if not timed and not (is_number(low) and is_number(high)):
        raise Unresolved(f"'random' takes two numbers or two times, not {to_words(ends)}.")
    if (span := minutes_between(low, high) if timed else high - low) < 0:
        raise Unresolved(f"the range from {to_words(low)} to {to_words(high)} runs backwards.")
    offset = step * scope.draw(random).whole(0, int(span / step + 1e-9))
    return shift(low, offset) if timed else round(low + offset, 6)


def _arithmetic(name: str, operands: list[Any]) -> Any:
    """Add, subtract, multiply, min or max.

    A number added to a time is minutes, and so is the difference of two times.
    """
    first, *rest = operands
    moments = [as_moment(operand) for operand in operands]
    if name == "subtract" and len(operands) == 2 and None not in moments:
        return minutes_between(rest[0], first)
    if name in ("min", "max") and None not in moments:
        return (min if name == "min" else max)(operand for operand in moments if operand is not None)
    if not all(map(is_number, operands if moments[0] is None else rest)):
        raise TypeError
    if name in ("add", "subtract"):
        step = sum(rest) if name == "add" else -sum(rest)
        return round(first + step, 6) if moments[0] is None else shift(first, step)
    if moments[0] is not None:
        raise TypeError
    return round(prod(operands), 6) if name == "multiply" else (min if name == "min" else max)(operands)
