"""Reads fields of values by dotted path, converts values, and formats them as JSON or as text."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from etapp_langgraph.errors import EtappError, did_you_mean
from etapp_langgraph.schema.base import format_time
from etapp_langgraph.schema.dates import MONTHS, WEEKDAYS
from etapp_langgraph.schema.text import listed

Moment = datetime | date | time
_ENVELOPE = ("sender", "receiver", "status", "read_status")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)?[ T]?(?:(\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])m)?)?", re.IGNORECASE)


class Unresolved(EtappError):
    """A reference or an operation has no value for this persona."""


@lru_cache(maxsize=4096)
def _read_moment(text: str) -> Moment | None:
    found = _MOMENT.fullmatch(text)
    if not found or not (found[1] or found[2]):
        return None
    day, hour, minute, second, half = found.groups()
    try:
        if hour is None:
            return date.fromisoformat(day)
        hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
        clock = time(hours, int(minute), int(second or 0))
        return datetime.combine(date.fromisoformat(day), clock) if day else clock
    except ValueError:
        return None


def as_moment(value: Any) -> Moment | None:
    """A timestamp, a date or a time of day, whether typed or written as text."""
    if isinstance(value, str):
        return _read_moment(value) if value[:1].isdigit() and len(value) < 24 else None
    return value if isinstance(value, date | time) else None


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_number(value: Any) -> float | None:
    """A number, or text that holds only a number, since suite files often quote them. Otherwise None."""
    if isinstance(value, str):
        return float(value) if re.fullmatch(r"-?\d+(?:\.\d+)?", value.strip()) else None
    return value if is_number(value) else None


def as_truth(value: Any) -> bool | None:
    """A boolean, or text such as "yes" or "off", which the suite reader leaves as text. Otherwise None."""
    if isinstance(value, str):
        return _TRUTHS.get(value.strip().casefold())
    return value if isinstance(value, bool) else None


def is_range(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"min", "max"}


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)


def as_list(value: Any) -> list[Any]:
    return list(value) if is_list(value) else [] if value is None else [value]


def shift(value: Any, minutes: float) -> Moment:
    """Move a time by some minutes. A date moved by whole days stays a date, and a time of day wraps at midnight."""
    moment, step = as_moment(value), timedelta(minutes=minutes)
    if moment is None:
        raise Unresolved(f"{value!r} is not a time, so it cannot be moved.")
    if isinstance(moment, time):
        return (datetime.combine(date(2000, 1, 1), moment) + step).time()
    if isinstance(moment, datetime) or minutes % 1440 == 0:
        return moment + step
    return datetime.combine(moment, time()) + step


def minutes_between(start: Any, end: Any) -> int:
    first, last = as_moment(start), as_moment(end)
    if isinstance(first, datetime) and isinstance(last, datetime):
        return round((last - first).total_seconds() / 60)
    first, last = _time_of_day(start), _time_of_day(end)
    return ((last.hour - first.hour) * 60 + last.minute - first.minute) % 1440


def _time_of_day(value: Any) -> time:
    moment = as_moment(value)
    if not isinstance(moment, datetime | time):
        raise Unresolved(f"{value!r} has no time of day.")
    return moment.time() if isinstance(moment, datetime) else moment


def _date(value: Any) -> date:
    moment = as_moment(value)
    if not isinstance(moment, date):
        raise Unresolved(f"{value!r} has no date.")
    return moment.date() if isinstance(moment, datetime) else moment


def _clock(value: Any) -> str:
    clock = _time_of_day(value)
    return f"{clock.hour % 12 or 12}:{clock.minute:02} {'am' if clock.hour < 12 else 'pm'}"


def _day(value: Any) -> str:
    day = _date(value)
    return f"{WEEKDAYS[day.weekday()]}, {MONTHS[day.month - 1]} {day.day}"


def _middle(ends: Mapping[str, Any]) -> Any:
    if is_number(ends["min"]):
        total = ends["min"] + ends["max"]
        return total // 2 if isinstance(total, int) else total / 2
    return shift(ends["min"], minutes_between(ends["min"], ends["max"]) // 2)


def _text(row: Mapping[str, Any]) -> str:
    texts = (value for key, value in row.items() if isinstance(value, str) and key not in _ENVELOPE)
    return "\n".join(text for text in texts if as_moment(text) is None)


def _notice(event: Mapping[str, Any]) -> int | None:
    return minutes_between(event["reminder"], event["start_time"]) if event.get("reminder") else None


# Computed fields, such as `count` or `span`. A stored field of the same name takes priority.
_OF_LISTS: dict[str, Callable[[Any], Any]] = {
    "count": len,
    "first": lambda items: items[0],
    "last": lambda items: items[-1],
    "sum": lambda items: round(sum(items), 2),
    "mean": lambda items: round(sum(items) / len(items), 1),
}
_OF_ROWS: dict[str, Callable[[Any], Any]] = {
    "text": _text,
    "span": lambda row: {"min": row["start_time"], "max": row["end_time"]},
    "minutes": lambda row: minutes_between(row["start_time"], row["end_time"]),
    "reminder_minutes": _notice,
    "total": lambda row: round(row["price"] * row["quantity"], 2),
    "middle": _middle,
    "keys": list,
}
_OF_SCALARS: dict[str, Callable[[Any], Any]] = {
    "clock": _clock,
    "date": _date,
    "day": _day,
    "weekday": lambda value: WEEKDAYS[_date(value).weekday()],
    "dollars": lambda amount: f"${amount:,.2f}".removesuffix(".00"),
    "lower": lambda text: text.lower(),
    "first_word": lambda text: text.split()[0],
    "last_word": lambda text: text.split()[-1],
}
# The stored fields that each derived field of a row needs.
ROW_FIELDS = {
    "text": (),
    "span": ("start_time", "end_time"),
    "minutes": ("start_time", "end_time"),
    "reminder_minutes": ("start_time", "reminder"),
    "total": ("price", "quantity"),
}


def follow(value: Any, path: str) -> Any:
    """The value at a dotted path. A field of a list is that field of each item."""
    for key in path.split("."):
        value = _step(value, key)
    return value


def _step(value: Any, key: str) -> Any:
    if isinstance(value, BaseModel):
        value = value.__dict__
    if isinstance(value, dict):
        if key in value:
            return value[key]
        derived, known = _OF_ROWS, list(value)
    elif is_list(value):
        if key.isdigit() and int(key) < len(value):
            return value[int(key)]
        if key not in _OF_LISTS and not key.isdigit():
            return [part for item in value for part in as_list(_step(item, key))]
        derived, known = _OF_LISTS, []
    else:
        derived, known = _OF_SCALARS, list(_OF_SCALARS)
    try:
        return derived[key](value)
    except (LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError):
        if isinstance(value, dict):
            hint = did_you_mean(key, known) or f" It has: {', '.join(known) or 'nothing'}."
            raise Unresolved(f"there is no {key!r}.{hint}") from None
        what = f"a list of {len(value)}" if is_list(value) else repr(value)
        raise Unresolved(f"{what} has no {key!r}.{'' if key in known else did_you_mean(key, known)}") from None


def to_json(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if is_list(value):
        return [to_json(item) for item in value]
    if isinstance(value, datetime):
        return format_time(value)
    if isinstance(value, time):
        return value.isoformat(timespec="minutes")
    return value.isoformat() if isinstance(value, date) else value


def to_words(value: Any, conjunction: str = "and") -> str:
    """A value as it reads in a sentence: "25-35", "jazz, soul and folk"."""
    if is_range(value):
        joint = "-" if is_number(value["min"]) else " to "
        return f"{to_words(value['min'])}{joint}{to_words(value['max'])}"
    if is_list(value):
        return listed([to_words(item) for item in value] or ["nothing"], conjunction)
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "not set"}[value]
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return str(to_json(value))
