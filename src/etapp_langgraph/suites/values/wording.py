"""Finds facts in text, in any spelling: "7:30 am" or "07:30", "**Café**" or "cafe", "3" or "three"."""

import re
from datetime import date, datetime, time
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from etapp_langgraph.schema.dates import MONTHS, WEEKDAYS
from etapp_langgraph.schema.text import stem
from etapp_langgraph.suites.values.cues import PhraseFinder, is_phrase
from etapp_langgraph.suites.values.fields import as_list, as_moment, as_number, is_list, is_range
from etapp_langgraph.suites.values.sentences import FILLERS, fold, read_sentences
from etapp_langgraph.suites.values.spoken import in_digits
from etapp_langgraph.suites.values.stance import stated_choices, unwarned_sentences, warns_against

_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_HALF = r"([ap])\.?m\b\.?"
_TIME = re.compile(
    rf"(?<![\d:.,$])(?:(\d\d?)(?:[:.](\d\d))?(?::\d\d)? ?{_HALF}"
    rf"|(\d\d?):(\d\d)(?::\d\d)?(?!\d)"
    rf"|(\d\d?)(?= ?(?:o'clock|(?:-|to|and|until) ?\d\d?(?::\d\d)? ?[ap]\.?m\b)))"
)
# "At 3" is a time when nothing follows that it could count.
_BARE_HOUR = re.compile(
    r"\b(?:at|by|until|till|before|after|around|instead of) (?:1[0-2]|[1-9])"
    r"(?=[.,;!?)](?!\d)|$| (?:-|so|and|but|or|with|for|on|in|this|today|tonight|tomorrow|sharp)\b)",
    re.MULTILINE,
)
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?".lower() for month in MONTHS) + "|sept"
DATE = re.compile(
    rf"\d{{4}}-(?P<m1>\d\d)-(?P<d1>\d\d)"
    rf"|\b(?P<m2>{_MONTH})\.? (?P<d2>\d\d?)(?:st|nd|rd|th)?\b(?![:.]\d)"
    rf"|(?<![:.])\b(?P<d3>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<m3>{_MONTH})\b(?!\.? \d\d?\b(?!:))"
    rf"|\b(?P<m4>1[0-2]|0?[1-9])/(?P<d4>\d\d?)/\d{{2,4}}\b"
)
_LIST_MARKER = re.compile(r"^[ \t>#]*\d+[.)] ", re.MULTILINE)
_NUMBER = re.compile(r"(?<![\d.])(?:(?<![\w%°])-)?\d+(?:\.\d+)?")
_DURATION = re.compile(r"(?<![\d.])(\d\d?(?:\.\d+)?) ?h(?:ours?|rs?)?(?![a-z])(?:,? ?(?:and )?(\d\d?) ?m)?")
# An answer that names more options than this is listing search results, even if its first option is a good one.
_SHORTLIST = 5


def _words(folded: str) -> list[str]:
    return _WORD.findall(re.sub(r"'s\b", "", folded).replace("'", ""))


@lru_cache(maxsize=8192)
def _phrase(fact: str) -> str:
    words = _words(fold(fact))
    if fact.endswith("*") and words:
        return " " + " ".join([*(stem(word) for word in words[:-1] if word not in FILLERS), words[-1]])
    return f" {' '.join(stem(word) for word in words if word not in FILLERS)} "


def is_figure(fact: Any) -> bool:
    """Whether a fact is a number, a time, a range or a symbol, and so not a phrase."""
    if not isinstance(fact, str) or not is_phrase(fact):
        return True
    return not fact[0].isalpha() and (as_number(fact) is not None or as_moment(fact) is not None)


class Prose:
    """Some text, and the words, numbers, times and dates in it."""

    def __init__(self, text: str) -> None:
        self._text, self.folded = text, fold(text)

    def states(self, fact: Any) -> bool:
        """Whether the text holds a fact, or every fact of a list."""
        if isinstance(fact, str) and not fact[:1].isdigit():
            return self._says(fact)
        if is_list(fact):
            return all(self.states(item) for item in fact)
        if is_range(fact):
            return self._states_between(fact["min"], fact["max"])
        if isinstance(fact, dict):
            return self._states_one_of(fact) if "one_of" in fact else self.states(fact["between"])
        if (wanted := as_number(fact)) is not None:
            # People round: $23.99 is "$24", and 71.6 is "72".
            return wanted in self._numbers or (abs(wanted) >= 10 and round(wanted) in self._numbers)
        moment = as_moment(fact)
        if isinstance(moment, datetime | time):
            return (moment.hour, moment.minute) in self._times
        if isinstance(moment, date):
            return (moment.month, moment.day) in self._dates or self.states(WEEKDAYS[moment.weekday()])
        return self._says(str(fact))

    def named(self, options: Any) -> list[str]:
        """The options that the text names, in its order. A name inside a longer name does not count."""
        line, found = self._line, []
        for option in sorted(dict.fromkeys(map(str, as_list(options))), key=len, reverse=True):
            phrase = _phrase(option)
            if phrase.strip() and phrase in line:
                found.append((line.find(phrase), option))
                line = line.replace(phrase, " " * len(phrase))
        return [option for _, option in sorted(found)]

    def _states_one_of(self, fact: dict[str, Any]) -> bool:
        wanted = as_list(fact["one_of"])
        if fact.get("stance") == "affirmed":
            return any(map(self._affirms, wanted))
        if fact.get("stance") == "recommended":
            return any(Prose(sentence).named(wanted) for sentence in unwarned_sentences(self.folded))
        if "among" not in fact:
            needed = fact.get("at_least", 1)
            if needed == 1:
                return any(map(self.states, wanted))
            return bool(len({repr(option) for option in wanted if self.states(option)}) >= needed)
        return self._recommends(wanted, [*wanted, *as_list(fact["among"])])

    def _affirms(self, fact: Any) -> bool:
        if is_list(fact):
            return all(map(self._affirms, fact))
        if isinstance(fact, dict) and fact.keys() == {"one_of"}:
            return any(map(self._affirms, as_list(fact["one_of"])))
        if is_figure(fact):
            written = (hit.denied for _, hit in self.finder.find(str(fact)))
            return self.states(fact) and set(written) != {True}
        return any(not hit.denied for _, hit in self.finder.find(fact))

    def _recommends(self, wanted: list[Any], options: list[Any]) -> bool:
        good, named = {_phrase(str(option)) for option in wanted}, self.named(options)
        fits = [_phrase(option) in good for option in named]
        if all(fits) or not any(fits):
            return any(fits)
        for part in stated_choices(read_sentences(self._text)):
            if chosen := Prose(part).named(named):
                return _phrase(chosen[0]) in good
        # With no stated choice, the first option counts, unless it is named as a warning. A long list is no advice.
        if fits[0]:
            return 2 * sum(fits) >= len(fits) or len(fits) <= _SHORTLIST
        first = (sentence for sentence in read_sentences(self._text) if Prose(sentence.text).named(named[:1]))
        return 2 * sum(fits) >= len(fits) and any(map(warns_against, islice(first, 1)))

    def _states_between(self, low: Any, high: Any) -> bool:
        start, end = as_moment(low), as_moment(high)
        if isinstance(start, datetime | time) and isinstance(end, datetime | time):
            first, last = (start.hour, start.minute), (end.hour, end.minute)
            return any(first <= at <= last if first <= last else not last < at < first for at in self._times)
        if start and end and isinstance(start, date) and isinstance(end, date):
            return any(self.states(date.fromordinal(day)) for day in range(start.toordinal(), end.toordinal() + 1))
        least, most = as_number(low), as_number(high)
        return least is not None and most is not None and any(least <= number <= most for number in self._numbers)

    def _says(self, fact: str) -> bool:
        phrase = _phrase(fact)
        if not phrase.strip():
            return bool(fold(fact).strip()) and fold(fact) in self.folded
        return phrase in self._line or (fact.endswith("*") and phrase in self._unstemmed)

    @cached_property
    def finder(self) -> PhraseFinder:
        return PhraseFinder(read_sentences(self._text))

    @cached_property
    def _digits(self) -> str:
        return in_digits(self.folded)

    @cached_property
    def _kept(self) -> list[str]:
        return [word for word in _words(self.folded) if word not in FILLERS]

    @cached_property
    def _line(self) -> str:
        return f" {' '.join(map(stem, self._kept))} "

    @cached_property
    def _unstemmed(self) -> str:
        return f" {' '.join(self._kept)} "

    @cached_property
    def _times(self) -> set[tuple[int, int]]:
        times = {(hour, 0) for word, hour in (("noon", 12), ("midday", 12), ("midnight", 0)) if word in self._kept}
        text = _BARE_HOUR.sub(r"\g<0>:00", DATE.sub(" ", self._digits))
        for hour, minute, half, bare_hour, bare_minute, opening in _TIME.findall(text):
            written = hour or bare_hour or opening
            hours, minutes = int(written), int(minute or bare_minute or 0)
            if half and hours <= 12:
                times.add((hours % 12 + 12 * (half == "p"), minutes))
            elif hours > 12 or written[0] == "0":
                times.add((hours, minutes))
            else:
                times.update({(hours % 12, minutes), (hours % 12 + 12, minutes)})
        return times

    @cached_property
    def _dates(self) -> set[tuple[int, int]]:
        months = [month[:3].lower() for month in MONTHS]
        dates = set()
        for found in DATE.finditer(self.folded):
            parts = {key[0]: part for key, part in found.groupdict().items() if part}
            month = int(parts["m"]) if parts["m"].isdigit() else months.index(parts["m"][:3]) + 1
            dates.add((month, int(parts["d"])))
        return dates

    @cached_property
    def _numbers(self) -> set[float]:
        rest = _TIME.sub(" ", DATE.sub(" ", _LIST_MARKER.sub(" ", self._digits)))
        numbers = {float(number) for number in _NUMBER.findall(rest)}
        for hours, minutes in _DURATION.findall(rest):
            total = float(hours) * 60 + int(minutes or 0)
            numbers |= {total, round(total / 60, 1)}
        return numbers
