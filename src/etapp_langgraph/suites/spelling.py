"""Parses numbers, dates and names as people type them. Ambiguous text raises a ValueError that names the cause."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from typing import Literal

from etapp_langgraph.sandbox.times import read_timestamp

DateOrder = Literal["day-first", "month-first"]

_NUMERIC_DATE = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d.:/-])(.*)", re.DOTALL)
_DASHED_MONTH = re.compile(r"^(\d\d?)[-/. ]+([A-Za-z]{3,9})[-/. ]+(\d{4})")
_ZONE = re.compile(r":\d\d(?:\.\d+)? ?(?:z|utc|gmt|[+-]\d\d(?::?\d\d)?)$", re.IGNORECASE)
_CURRENCY = re.compile(r"^(?:\$|USD) ?| ?(?:\$|USD)$")
_NUMBERS = {
    mark: re.compile(
        rf"[+-]?(?:\d+|[1-9]\d{{0,2}}(?:[{groups} ']\d{{3}})+|(?=[{mark}]\d))(?:[{mark}]\d+)?(?:[eE][+-]?\d+)?"
    )
    for mark, groups in ((".", ","), (",", "."))
}
_LONGEST_VALUE = 48
_FLAGS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}


def as_key(name: str) -> str:
    """One spelling for "Start Time", "start-time" and "startTime"."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).casefold()).strip("_")


def misspelt(name: str, known: Iterable[str]) -> str | None:
    """The known name of which this one is probably a misspelling. Use it where new names are also allowed."""
    return next(iter(get_close_matches(name, list(known), n=1, cutoff=0.8)), None)


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def read_flag(text: str) -> bool:
    if text.casefold() not in _FLAGS:
        raise ValueError(f"{quoted(text)} is neither true nor false.")
    return _FLAGS[text.casefold()]


@dataclass(frozen=True)
class Spelling:
    """The decimal mark and date order of one file, inferred from those of its values that are unambiguous."""

    decimal_marks: frozenset[str] = frozenset()
    date_orders: frozenset[DateOrder] = frozenset()
    stated_order: DateOrder | None = None
    usual_mark: str | None = "."
    """The decimal mark to assume when the file's values do not show one."""

    @classmethod
    def of(
        cls, values: Iterable[str], *, date_order: DateOrder | None = None, usual_mark: str | None = "."
    ) -> "Spelling":
        marks: set[str] = set()
        orders: set[DateOrder] = set()
        for text in {value for value in values if len(value) <= _LONGEST_VALUE}:
            if len(readings := _readings(text)) == 1:
                marks.update(readings)
            if (day := _NUMERIC_DATE.fullmatch(text)) and day[2] != "." and (int(day[1]) > 12) != (int(day[3]) > 12):
                orders.add("day-first" if int(day[1]) > 12 else "month-first")
        return cls(frozenset(marks), frozenset(orders), date_order, usual_mark)

    def number(self, text: str, *, whole: bool = False) -> int | float:
        """Parse a number. A whole value is returned as an int, so that 12.0 and 12 are the same."""
        readings = _readings(text)
        if not readings:
            raise ValueError(f"{quoted(text)} is not a number. Write digits alone, with no unit.")
        values = set(readings.values())
        if len(values) > 1:
            if len(self.decimal_marks) == 1:
                values = {readings[mark] for mark in self.decimal_marks}
            elif not self.decimal_marks and self.usual_mark and self.usual_mark in text:
                values = {readings[self.usual_mark]}
            elif not self.decimal_marks and whole:
                values = {max(values, key=abs)}
            else:
                small, large = sorted(values, key=abs)
                raise ValueError(f"{quoted(text)} could be {small} or {large}. Leave out any thousands separator.")
        (value,) = values
        if whole and not isinstance(value, int):
            raise ValueError(f"{quoted(text)} is not a whole number.")
        return value

    def moment(self, text: str) -> datetime:
        """Parse a date and time. A date alone means midnight."""
        if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
            raise ValueError(f"{quoted(text)} looks like a spreadsheet's serial number. Format the cells as dates.")
        if _ZONE.search(text):
            raise ValueError(f"{quoted(text)} has a time zone. Write the local time alone, as in 2024-09-06 07:30.")
        numeric = _NUMERIC_DATE.fullmatch(text)
        plain = self._year_first(numeric) if numeric else _DASHED_MONTH.sub(r"\1 \2 \3", text)
        try:
            return read_timestamp(plain)
        except ValueError:
            raise ValueError(f"{quoted(text)} is not a date. Write it as 2024-09-06 or 2024-09-06 07:30.") from None

    def _year_first(self, found: re.Match[str]) -> str:
        first, mark, second, year, rest = found.groups()
        fix = "Write dates as 2024-09-06, or state date_order: day-first or month-first."
        if len(year) == 2 and not self.stated_order:
            raise ValueError(f"{quoted(found[0])} has a two-digit year, so any part could be the year. {fix}")
        # Dates with points put the day first wherever they are used.
        orders = {self.stated_order} if self.stated_order else {"day-first"} if mark == "." else set(self.date_orders)
        if len(orders) > 1:
            raise ValueError(f"{quoted(found[0])} is in a file that mixes day-first and month-first dates. {fix}")
        if not orders and int(first) != int(second) and max(int(first), int(second)) <= 12:
            raise ValueError(f"{quoted(found[0])} could be day-first or month-first. {fix}")
        day, month = (first, second) if "day-first" in orders else (second, first)
        return f"{year if len(year) == 4 else '20' + year}-{month}-{day}{rest}"


def is_amount(text: str) -> bool:
    """Whether text of unknown type is a number. Text such as 007 or +15550100 is an identifier."""
    return bool(_readings(text)) and not re.match(r"\+|-?0\d", text)


def looks_like_date(text: str) -> bool:
    """Whether all of the text is a date with its year, and perhaps a time, ambiguous or not."""
    if len(text) > _LONGEST_VALUE or not re.search(r"\d{4}|^\d\d?/\d\d?/\d\d\b", text):
        return False
    for order in ("day-first", "month-first"):
        try:
            Spelling(stated_order=order).moment(text)
        except ValueError:
            continue
        return True
    return False


def _readings(text: str) -> dict[str, int | float]:
    """The number's value under each decimal mark with which it can be read."""
    if len(text) > _LONGEST_VALUE:
        return {}
    text = _CURRENCY.sub("", text if text.isascii() else _plain_digits(text))
    readings: dict[str, int | float] = {}
    for mark, pattern in _NUMBERS.items():
        if pattern.fullmatch(text):
            digits = re.sub(rf"[^\d{mark}eE+-]", "", text).replace(mark, ".")
            value = int(digits) if digits.lstrip("+-").isdigit() else float(digits)
            if math.isfinite(value):
                readings[mark] = int(value) if value == int(value) else value
    return readings


def _plain_digits(text: str) -> str:
    # Only full-width forms: a blanket NFKC would turn 5² into 52.
    wide = (unicodedata.normalize("NFKC", char) if "\uff01" <= char <= "\uff5e" else char for char in text)
    return "".join(wide).replace("−", "-").replace("’", "'")
