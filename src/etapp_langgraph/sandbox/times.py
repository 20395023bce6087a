"""Parses dates and times as models write them. Each function raises ValueError for ambiguous text."""

import re
from datetime import date, datetime, time, timedelta

from etapp_langgraph.schema.dates import MONTHS, WEEKDAYS

FIRST_YEAR, LAST_YEAR = 1900, 2200

_DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}

_WEEKDAY = re.compile(r"(?P<name>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)\.?,? ")
_DATES = (
    re.compile(r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)"),
    re.compile(r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})(?!\d)"),
    re.compile(r"(?P<day>\d\d?)(?:st|nd|rd|th)? (?P<month>[a-z]{3,9})\.?,? (?P<year>\d{4})(?!\d)"),
)
_SEPARATOR = re.compile(r"t|,? (?:at )?")
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)?z?"
)
# The world has no time zones, so an offset is dropped. The pattern must not match a span such as "08:00-09:00".
_ZONE = re.compile(r"(\dt[\d:.]{4,20}|:\d\d:[\d.]{2,12})[+-]\d\d:?\d\d$")


def read_timestamp(text: str, now: datetime | None = None) -> datetime:
    """Parse a date and time.

    A date alone means midnight. With `now`, a time alone means today, and words such as "tomorrow" are understood.
    """
    text = _ZONE.sub(r"\1", " ".join(text.lower().split()))
    if text == "now" and now:
        return now
    day, rest = _split_date(text, now)
    if day is None:
        if now is None:
            raise ValueError(text)
        return datetime.combine(now.date(), read_time(text))
    if not rest:
        return datetime.combine(day, time())
    separator = _SEPARATOR.match(rest)
    if not separator:
        raise ValueError(text)
    clock = rest[separator.end() :]
    if clock in ("24:00", "24:00:00"):
        return _in_range(datetime.combine(day + timedelta(days=1), time()))
    return datetime.combine(day, read_time(clock))


def read_date(text: str, now: datetime | None = None) -> date:
    """Parse the day from a date or a timestamp. A time alone is an error."""
    text = " ".join(text.lower().split())
    moment = read_timestamp(text, now)
    day = moment.date() if text == "now" else _split_date(text, now)[0]
    if day is None:
        raise ValueError(text)
    return day


def read_time(text: str) -> time:
    text = text.strip().lower()
    if text == "noon":
        return time(12)
    clock = _CLOCK.fullmatch(text)
    if not clock or not (clock["minute"] or clock["half"]):
        raise ValueError(text)
    hour = int(clock["hour"])
    if clock["half"] and 1 <= hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    elif clock["half"] and (clock["half"] == "p") != (hour > 12):  # "19:30 pm" is plain; "19:30 am" is not
        raise ValueError(text)
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0))


def _split_date(text: str, now: datetime | None) -> tuple[date | None, str]:
    """The date with which the text starts, and what follows it."""
    for word, days in _DAYS_FROM_TODAY.items():
        if now and text.startswith(word):
            return now.date() + timedelta(days=days), text[len(word) :]
    weekday = _WEEKDAY.match(text)
    for pattern in _DATES:
        if found := pattern.match(text, weekday.end() if weekday else 0):
            day = _in_range(datetime(int(found["year"]), _month(found["month"]), int(found["day"]))).date()
            if weekday and not WEEKDAYS[day.weekday()].lower().startswith(weekday["name"]):
                raise ValueError(text)
            return day, text[found.end() :]
    return None, text


def _month(word: str) -> int:
    if word.isdigit():
        return int(word)
    return [name.lower().startswith(word) for name in MONTHS].index(True) + 1


def _in_range(moment: datetime) -> datetime:
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise ValueError(moment)
    return moment
