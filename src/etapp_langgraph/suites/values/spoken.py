"""Rewrites numbers and times that are written as they are spoken: "twenty-five", "quarter to eight"."""

import re

_SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {word: value for value, word in enumerate(_SMALL)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_HOUR = "|".join(_SMALL[1:13])
_NUMBER = re.compile(rf"\b(?:({'|'.join(_TENS)})(?:[- ]({'|'.join(_SMALL[1:10])}))?|({'|'.join(_SMALL)}))\b")
_HOUR_THEN_MINUTES = re.compile(rf"\b({_HOUR})[- ](fifteen|(?:twenty|thirty|forty|fifty)(?:[- ]five)?)\b(?![- ]min)")
# "5 to 8" is more often a range than a time, so only a quarter counts before "to".
_MINUTES_THEN_HOUR = re.compile(r"\b(?:(quarter|half|\d\d?) past|(quarter) to) (1[0-2]|[1-9])\b(?![:.]\d)")
_AND_A_HALF = re.compile(r"\b(\d+) and a half\b")
_PARTS = {"quarter": 15, "half": 30}


def in_digits(folded: str) -> str:
    """Lower-case text, with its spoken numbers and times in digits."""
    text, count = _NUMBER.subn(_number, folded)
    if count and _HOUR_THEN_MINUTES.search(folded):
        text = _NUMBER.sub(_number, _HOUR_THEN_MINUTES.sub(r"\1:\2", folded))
    if "half" in text or "quarter" in text or " past " in text:
        text = _MINUTES_THEN_HOUR.sub(_time, _AND_A_HALF.sub(r"\1.5", text))
    return text


def _number(found: re.Match[str]) -> str:
    return str(sum(_VALUES[word] for word in found.groups() if word))


def _time(found: re.Match[str]) -> str:
    past, to, hour = found.groups()
    if to:
        return f"{(int(hour) - 2) % 12 + 1}:45"
    return f"{hour}:{_PARTS.get(past) or int(past):02}"
