"""The times, days and amounts in a clause, in the order in which they are written."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from etapp_langgraph.schema.dates import MONTHS, WEEKDAYS
from etapp_langgraph.schema.text import stem
from etapp_langgraph.suites.values.wording import DATE

_NIGHT_ENDS = 5
NUMBER = r"(?<![\d.:])(\d+(?:\.\d+)?)"
_HOUR = r"(\d\d?)(?:[:.](\d\d))?(?::\d\d)?(?: ?([ap])m\b)?"
_CLOCK = re.compile(rf"(?<![\w:.$/\"-]){_HOUR}(?: ?(?:-|to|until|till) ?{_HOUR})?(?![\d%°/a-z]|\.\d)")
_BEFORE_HOUR = re.compile(r"\b(?:at|from|until|by|around) $")
_AFTER_HOUR = re.compile(r"$|[.,;!)]| (?:o'clock|and|with|on|this|today|tonight|tomorrow|in the|for|sharp)\b")
_DAY_NAME = re.compile(
    r"\b(?:(mon|tue|wed|thu|fri|sat|sun)(?:(?:s|nes|rs|ur)?day|(?<!sun)(?<!sat)s?)"
    r"|(today|tonight|this (?:morning|afternoon|evening))|(?<!after )(tomorrow)|the (\d\d?)(?:st|nd|rd|th))\b(?!'s)"
)
_LENGTH = re.compile(
    rf"(?:{NUMBER}|\b(half an|an))[ -]?(?:(?:hours?|hrs?|h)\b(?:,? (?:and )?(?:(a half)"
    rf"|(\d\d?)(?![\d:])(?: ?min\w*)?))?"
    r"|(min)(?:ute)?s?\b)"
)
_REFERENCE = re.compile(
    r"\b(?:after|before|ahead|clear of|between your|instead of|rather than|not|no|than|above|below|under|within|against"
    r"|versus|unlike|following|prior to|in time for|leaving|giving|away from|outside|as your|well|like|except|apart"
    r"|up from|down from|previously|originally|was|were|who|whose)\b|, and (?:the|your) "
)
_FROM_TO = re.compile(r"\bfrom [^,;]{1,40}? (?:to|until) (?=.)")
_SMALL_WORDS = frozenset({
    "a", "an", "the", "and", "or", "of", "to", "in", "on", "at", "for", "with", "from", "by", "as", "is", "are", "it",
    "its", "your", "you", "my", "i", "s", "this", "that", "these", "those", "them", "some", "new", "now", "has",
    "have", "been", "also", "about", "into", "both", "all", "too",
})  # fmt: skip


class Clock(NamedTuple):
    """A time of day or a range of them. "7:30" with no "am" or "pm" stands for both."""

    text: str
    span: tuple[int, int]
    start: frozenset[int]
    """In minutes since midnight."""
    end: frozenset[int]

    def written(self) -> list[str]:
        """Each time that it may begin at, as a tool would write it."""
        return [f"{minute // 60:02}:{minute % 60:02}" for minute in sorted(self.start)]


def clocks(text: str) -> list[Clock]:
    text = text.replace("at noon", "at 12pm").replace("at midnight", "at 12am")
    if not any(map(text.__contains__, "123456789")):
        return []
    text = DATE.sub(lambda found: " " * len(found[0]), text)
    found_clocks = []
    for found in _CLOCK.finditer(text):
        hour, minute, half, last_hour, last_minute, last_half = found.groups()
        plain = half or last_half or ":" in found[0]
        if not plain and (
            minute or not (_BEFORE_HOUR.search(text, 0, found.start()) and _AFTER_HOUR.match(text, found.end()))
        ):
            continue
        if int(hour) < 25:
            end = _minutes(last_hour, last_minute, last_half) if last_hour else frozenset()
            found_clocks.append(Clock(found[0], found.span(), _minutes(hour, minute, half), end))
    return found_clocks


def _minutes(hour: str, minute: str | None, half: str | None) -> frozenset[int]:
    hours, minutes = int(hour), int(minute or 0)
    if half and hours <= 12:
        return frozenset({(hours % 12 + 12 * (half == "p")) * 60 + minutes})
    if hours > 12 or hour[0] == "0":
        return frozenset({hours % 24 * 60 + minutes})
    return frozenset({hours % 12 * 60 + minutes, (hours % 12 + 12) * 60 + minutes})


def minute_of(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute


def names_other_day(text: str, days: list[datetime], now: datetime) -> bool:
    """Whether the first date in the text, or else its first named day, fits none of these times."""
    fits = []
    if found := DATE.search(text):
        parts = {key[0]: part for key, part in found.groupdict().items() if part}
        months = [month[:3].lower() for month in MONTHS]
        month = int(parts["m"]) if parts["m"].isdigit() else months.index(parts["m"][:3]) + 1
        fits.append(any((day.month, day.day) == (month, int(parts["d"])) for day in days))
    if found := _DAY_NAME.search(text):
        weekday, today, _, ordinal = found.groups()
        if weekday or ordinal:
            fits.append(any(WEEKDAYS[day.weekday()][:3].lower() == weekday or str(day.day) == ordinal for day in days))
        else:
            # Around midnight, "tonight" and "tomorrow" can each mean either day.
            loose = now.hour < _NIGHT_ENDS or (today == "tonight" and any(day.hour < _NIGHT_ENDS for day in days))
            ahead = (0, 1) if loose else (int(not today),)
            fits.append(any((day.date() - now.date()).days in ahead for day in days))
    return not all(fits)


def length_of(text: str) -> tuple[timedelta, int, int] | None:
    """The first length of time in the text, with where it starts and ends."""
    if not (found := _LENGTH.search(text)):
        return None
    number, article, half, minutes, in_minutes = found.groups()
    count = min(float(number), 1e6) if number else 1 if article == "an" else 0.5
    total = count if in_minutes else count * 60 + (30 if half else int(minutes or 0))
    return timedelta(minutes=total), *found.span()


def own_part(text: str) -> str:
    """The text up to where it starts to refer to something else, as in "at 3, clear of your 2:00 call"."""
    found = _REFERENCE.search(text)
    return text[: found.start()] if found else text


def without_origin(text: str) -> str:
    """Drop the first half of "from 2:30 to 7:00", for a verb that moves or changes something."""
    return _FROM_TO.sub("to ", text, 1)


def content_words(text: str) -> set[str]:
    """The stems of the words of lower-case text that can tell one thing from another."""
    return {stem(word) for word in re.findall(r"[^\W\d_]{2,}", text) if word not in _SMALL_WORDS}


def shown_time(moment: datetime) -> str:
    return f"{WEEKDAYS[moment.weekday()]} {moment:%Y-%m-%d %H:%M}"
