"""The days and times that a request names."""

import re
from datetime import date, datetime, time, timedelta

from etapp_langgraph.schema.dates import WEEKDAYS

_CLOCK = re.compile(r"\b(\d{1,2})(?::(\d\d))?\s*([ap])\.?m\b|\b(\d{1,2}):(\d\d)\b", re.I)
_SPAN = re.compile(r"\b(\d{1,3}|an?|one|two|half an)[ -]+(minute|min|hour)s?\b", re.I)
_AMOUNTS = {"a": 1.0, "an": 1.0, "one": 1.0, "two": 2.0, "half an": 0.5}
_PARTS_OF_DAY = {"morning": 8, "breakfast": 8, "noon": 12, "lunch": 12, "afternoon": 15, "evening": 19, "dinner": 19,
                 "tonight": 20}  # fmt: skip


def days_in(text: str, now: datetime) -> tuple[date, date] | None:
    """The first and last day that the text is about."""
    text, today = text.lower(), now.date()
    if written := re.search(r"\d{4}-\d\d-\d\d", text):
        try:
            return (date.fromisoformat(written[0]),) * 2
        except ValueError:
            return None
    if ordinal := re.search(r"\bthe (\d\d?)(?:st|nd|rd|th)\b", text):
        coming = (today + timedelta(days) for days in range(62))
        return next(((day, day) for day in coming if day.day == int(ordinal[1])), None)
    if "tomorrow" in text:
        return (today + timedelta(1),) * 2
    for number, weekday in enumerate(WEEKDAYS):
        if weekday.lower() in text:
            return (today + timedelta((number - today.weekday()) % 7),) * 2
    if "weekend" in text:
        return today + timedelta(max(5 - today.weekday(), 0)), today + timedelta(6 - today.weekday())
    return (today, today) if re.search(r"\b(?:today|tonight|this (?:morning|afternoon|evening))", text) else None


def clock_in(text: str) -> time | None:
    """The first time of day written in figures."""
    for found in _CLOCK.finditer(text):
        hour, minute = int(found[1] or found[4]), int(found[2] or found[5] or 0)
        if found[3]:
            hour = hour % 12 + (12 if found[3].lower() == "p" else 0)
        if hour < 24 and minute < 60:
            return time(hour, minute)
    return None


def rough_clock_in(text: str) -> time | None:
    """The time that a word such as "lunch" suggests."""
    words = re.findall(r"\w+", text.lower())
    return next((time(_PARTS_OF_DAY[word]) for word in words if word in _PARTS_OF_DAY), None)


def span_in(text: str) -> timedelta | None:
    if not (found := _SPAN.search(text)):
        return None
    amount = _AMOUNTS.get(found[1].lower()) or float(found[1])
    return timedelta(minutes=amount * (60 if found[2].lower() == "hour" else 1))


def part_of_day(now: datetime) -> str:
    return "morning day" if now.hour < 12 else "afternoon day" if now.hour < 18 else "evening night"
