"""Tests values against matchers whose references are already resolved, and describes matchers in words."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime, time
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from etapp_langgraph.suites.values.fields import (
    Unresolved,
    as_list,
    as_moment,
    as_number,
    as_truth,
    follow,
    is_list,
    is_range,
    to_words,
)
from etapp_langgraph.suites.values.wording import Prose

_MOST_LISTED = 12
# Facts may be written without apostrophes, which make no difference to a match.
_APOSTROPHE = re.compile(r"\b(can|don|won|isn|aren|didn|haven|couldn)(t)\b|\b(you)(re|ll|d)\b|\b(I)(ve)\b")


class Options(tuple[Any, ...]):
    """The options of `one_of`. They are also kept as a set, since a query may test hundreds of rows against them."""

    @cached_property
    def words(self) -> frozenset[str]:
        """The case-folded options if all of them are text, and otherwise an empty set."""
        all_text = all(isinstance(option, str) for option in self)
        return frozenset(option.strip().casefold() for option in self if all_text)


def matches(value: Any, matcher: Mapping[str, Any]) -> bool:
    # Queries test hundreds of rows for each case, and a plain loop is much quicker than `all` on so few items.
    for name, wanted in matcher.items():  # noqa: SIM110
        if not _TESTS[name](value, wanted):
            return False
    return True


def field_of(row: Any, path: str) -> Any:
    """The field at a dotted path, or None if the row lacks it.

    Devices and tool calls do not all have the same fields.
    """
    fields = row.__dict__ if isinstance(row, BaseModel) else row
    if isinstance(fields, dict) and path in fields:
        return fields[path]
    try:
        return follow({"item": row} if path.partition(".")[0] == "item" else fields, path)
    except Unresolved:
        return None


def row_matches(row: Any, where: Mapping[str, Mapping[str, Any]]) -> bool:
    fields = row if type(row) is dict else getattr(row, "__dict__", {})
    for path, matcher in where.items():
        if not matches(fields[path] if path in fields else field_of(row, path), matcher):
            return False
    return True


def _comparable(value: Any, wanted: Any) -> tuple[Any, Any] | None:
    """Convert both values to numbers or to times of the same kind, or return None.

    A timestamp is cut to its date or time of day when the other value has only that part.
    """
    if (number := as_number(wanted)) is not None:
        return None if (own := as_number(value)) is None else (own, number)
    left, right = as_moment(value), as_moment(wanted)
    if left is None or right is None:
        return None
    if type(left) is type(right):
        return left, right
    for kind, part in ((date, datetime.date), (time, datetime.time)):
        if isinstance(left, datetime) and type(right) is kind:
            return part(left), right
        if isinstance(right, datetime) and type(left) is kind:
            return left, part(right)
    return None


def _equals(value: Any, wanted: Any) -> bool:
    if isinstance(value, str) and isinstance(wanted, str) and not (value[:1].isdigit() and wanted[:1].isdigit()):
        return value.strip().casefold() == wanted.strip().casefold()
    if is_list(value) or is_list(wanted):
        values, others = as_list(value), as_list(wanted)
        return _has_all(values, others) and _has_all(others, values)
    if isinstance(value, bool) or isinstance(wanted, bool):
        return as_truth(value) == as_truth(wanted)
    pair = _comparable(value, wanted) or (value, wanted)
    return bool(pair[0] == pair[1])


def _one_of(value: Any, options: Any) -> bool:
    if isinstance(options, Options) and isinstance(value, str) and not value[:1].isdigit() and options.words:
        return value.strip().casefold() in options.words
    return any(_equals(value, option) for option in as_list(options))


def _has_all(items: list[Any], wanted: list[Any]) -> bool:
    return all(_one_of(item, items) for item in wanted)


def _at_least(value: Any, low: Any) -> bool:
    pair = _comparable(value, low)
    return pair is not None and bool(pair[0] >= pair[1])


def _at_most(value: Any, high: Any) -> bool:
    pair = _comparable(value, high)
    return pair is not None and bool(pair[0] <= pair[1])


def _between(value: Any, ends: Mapping[str, Any]) -> bool:
    if is_range(value):
        return _between(value["min"], ends) and _between(value["max"], ends)
    low, high = _at_least(value, ends["min"]), _at_most(value, ends["max"])
    return (low or high) if _crosses_midnight(ends) else (low and high)


def _crosses_midnight(span: Mapping[str, Any]) -> bool:
    return isinstance(as_moment(span["min"]), time) and not _at_most(span["min"], span["max"])


def _contains(value: Any, facts: Any) -> bool:
    if is_list(value):
        return all(
            _overlaps(value, fact.get("one_of")) if isinstance(fact, dict) else _one_of(fact, value)
            for fact in as_list(facts)
        )
    return value is not None and Prose(to_words(value)).states(facts)


def _overlaps(value: Any, others: Any) -> bool:
    if not is_range(value):
        return any(_one_of(item, others) for item in as_list(value))
    spans = [other if is_range(other) else field_of(other, "span") for other in as_list(others)]
    if None in spans:
        raise Unresolved(f"a span of time can overlap ranges and events, but not {to_words(others)}.")
    return any(_spans_meet(value, span) for span in spans)


def _spans_meet(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Whether two spans of time overlap. One that ends exactly when the other starts does not."""
    starts_in_time, ends_in_time = not _at_least(one["min"], other["max"]), not _at_most(one["max"], other["min"])
    return (starts_in_time or ends_in_time) if _crosses_midnight(other) else (starts_in_time and ends_in_time)


_TESTS: Mapping[str, Callable[[Any, Any], bool]] = {
    "equals": _equals,
    "one_of": _one_of,
    "between": _between,
    "at_least": _at_least,
    "at_most": _at_most,
    "contains": _contains,
    "overlaps": _overlaps,
    "not": lambda value, matcher: not matches(value, matcher),
}


def describe_matcher(matcher: Mapping[str, Any]) -> str:
    parts = []
    for name, wanted in matcher.items():
        if name == "not":
            parts.append(f"not {describe_matcher(wanted)}")
        elif name == "contains":
            parts.append(f"containing {describe_fact(wanted)}")
        elif name in ("one_of", "overlaps"):
            parts.append(("overlapping " if name == "overlaps" else "") + _options(wanted, _label))
        else:
            parts.append((f"{name.replace('_', ' ')} " if name.startswith("at_") else "") + to_words(wanted))
    return " and ".join(parts)


def describe_fact(fact: Any) -> str:
    if is_list(fact):
        return to_words([describe_fact(item) for item in fact])
    if isinstance(fact, dict) and "one_of" in fact:
        count = f"{fact['at_least']} of " if fact.get("at_least", 1) > 1 else ""
        return count + _options(fact["one_of"], describe_fact)
    if isinstance(fact, dict):
        ends = fact.get("between", fact)
        kind = "number" if as_number(ends["min"]) is not None else "time"
        return f"a {kind} between {to_words(ends['min'])} and {to_words(ends['max'])}"
    moment = as_moment(fact)
    if isinstance(moment, datetime):
        return to_words(moment.time())
    if not isinstance(fact, str) or moment is not None:
        return to_words(fact)
    spelled = _APOSTROPHE.sub(lambda found: "'".join(filter(None, found.groups())), fact)
    return f'a word that starts "{spelled[:-1]}"' if fact.endswith("*") and fact != "*" else f'"{spelled}"'


def _label(option: Any) -> str:
    if isinstance(option, BaseModel | dict) and not is_range(option):
        return to_words(field_of(option, "title") or field_of(option, "span") or option)
    return to_words(option)


def _options(options: Any, describe: Callable[[Any], str]) -> str:
    labels = list(dict.fromkeys(describe(option) for option in as_list(options)))
    if len(labels) > _MOST_LISTED:
        return f"any of {len(labels)} options, such as {labels[0]}"
    return to_words(labels, "or")
