"""Filling a tool's arguments from its schema: first from the request, then from results and memory."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any

from etapp_langgraph.graphs.baseline import moments
from etapp_langgraph.graphs.baseline.choosing import ToolChoice
from etapp_langgraph.graphs.baseline.knowledge import Knowledge, is_search, words_in
from etapp_langgraph.graphs.baseline.words import ADDRESS, keywords, mentions, name_stems, stems, topic
from etapp_langgraph.schema.base import JsonDict, format_time

_PLACE = stems("city location place destination origin")
_PERSON = stems("receiver recipient address sender email contact")
_HEADING = stems("title subject label")
_PROSE = stems("content body message description text note")
_ENDING = stems("end until")
_COUNT = stems("quantity count")
_REMOVAL = stems("delete remove cancel")
_OPPOSITE = re.compile(r"\b(?:close[ds]?|shut|drain|empty|off|stop|disable|no)\b", re.I)
_NAMED_PLACE = re.compile(r"\b(?:to|in|visit(?:ing)?) ((?:[A-Z][a-z]+ ?){1,3})")
_NOT_PLACES = re.compile(r"day\b|^(?:Jan|Feb|March|April|May|June|July|Aug|Sept|Oct|Nov|Dec)")
_NUMBER = re.compile(r"(?<![\w:.-])\d+(?:\.\d+)?(?![\d:])")
_TIME_UNIT = re.compile(r"[ -]?(?:min|hour|day|week|[ap]\.?m\b)", re.I)
_NOTICE = re.compile(r"\b(\d{1,4}) min\w*'? (?:before|ahead|early|notice|warning)", re.I)
_UNITS = {"temperature": r"°|degree", "humidity": "%|percent", "volume": "%|percent"}
_RECENT = timedelta(days=7)
_AHEAD = timedelta(days=2)
_USUAL_LENGTH = timedelta(hours=1)


def fill_arguments(choice: ToolChoice, knowledge: Knowledge) -> JsonDict | None:
    """The arguments for a call, or None if nothing gives a required one."""
    filler = _Filler(choice, knowledge)
    parameters, args = choice.api.parameters, {}
    for name, schema in parameters["properties"].items():
        required = name in parameters.get("required", ())
        # An optional argument of a read only narrows it.
        value = filler.value(name, schema, required) if required or choice.api.writes else None
        if value is not None:
            args[name] = value
        elif required:
            return None
    return None if choice.api.writes and parameters["properties"] and not args else args


class _Filler:
    def __init__(self, choice: ToolChoice, knowledge: Knowledge) -> None:
        self.api, self.clause = choice
        self.knowledge, self.request, self.now = knowledge, knowledge.request, knowledge.now

    def value(self, name: str, schema: JsonDict, required: bool) -> Any:
        schema = schema.get("anyOf", [schema])[0]
        kind = schema.get("type")
        if "enum" in schema:
            return self._member(name, schema["enum"], required)
        if kind == "boolean":
            return self._flag(name, required)
        if name == "id" or name.endswith("_id"):
            return self._row.get(name, self._row.get("id"))
        if kind in ("integer", "number"):
            return self._number(name, schema, required)
        if not required:
            return self._reminder() if name == "reminder" else None
        if kind == "array":
            item = self.value(name, schema.get("items", {}), required)
            return None if item is None else [item]
        if "YYYY-MM-DD" in (form := schema.get("description", "")):
            moment = self._moment(name, form)
            return format_time(moment) if "HH:MM" in form else moment.date().isoformat()
        return self._text(name) if kind in ("string", None) else None

    def _member(self, name: str, members: list[Any], required: bool) -> Any:
        # Longest first, so that "white-yellow" is not read as "white".
        by_length = sorted(members, key=lambda member: -len(str(member)))
        for text in (self.clause, self.request, *map(str, self.knowledge.preferred(self.api, name))):
            for member in by_length:
                if mentions(text, str(member)):
                    return member
        return members[0] if required else None

    def _flag(self, name: str, required: bool) -> bool | None:
        if required:
            return not _OPPOSITE.search(self.clause)
        preferred = next(iter(self.knowledge.preferred(self.api, name.partition("_")[0])), None)
        return preferred if isinstance(preferred, bool) else {"yes": True, "no": False}.get(str(preferred).lower())

    def _number(self, name: str, schema: JsonDict, required: bool) -> float | None:
        low, high = schema.get("minimum", 0), schema.get("maximum", float("inf"))
        is_count = bool(name_stems(name) & _COUNT)
        # A preference can set a level, such as a volume, but never how many items to buy.
        habits = [] if is_count else self.knowledge.preferred(self.api, name)
        candidates = [*self._stated_numbers(name), *self._noted_numbers(name), *map(_amount, habits)]
        if required:
            usual = 1 if is_count or "maximum" not in schema else (low + high) / 2
            candidates += [schema.get("default"), usual, low]
        number = next((number for number in candidates if number is not None and low <= number <= high), None)
        return round(number) if number is not None and (schema["type"] == "integer" or number % 1 == 0) else number

    def _stated_numbers(self, name: str) -> Iterator[float]:
        """Numbers in the request that stand beside the parameter's name or its unit."""
        words = name.split("_")
        unit = "|".join([*(_UNITS[word] for word in words if word in _UNITS), *map(re.escape, filter(None, words))])
        for found in _NUMBER.finditer(self.request):
            before, after = self.request[: found.start()].split()[-3:], self.request[found.end() :]
            if name_stems(name) & stems(" ".join(before)) or re.match(rf"\s*(?:{unit})", after, re.I):
                yield float(found[0])
        if name_stems(name) & _COUNT:
            yield from map(float, re.findall(r"\b(?:add|buy|order|get) (\d+)\b", self.clause, re.I))

    def _noted_numbers(self, name: str) -> Iterator[float]:
        """Plain numbers in the notes, the latest first, from lines about this parameter or about the request."""
        properties = self.api.parameters["properties"]
        numeric = [key for key, schema in properties.items() if schema.get("type") in ("integer", "number")]
        about = name_stems(name) | (topic(self.clause) if numeric[:1] == [name] else frozenset())
        for line in reversed(self.knowledge.notes.splitlines()):
            numbers = _NUMBER.finditer(line) if about & stems(line) else ()
            yield from (float(found[0]) for found in numbers if not _TIME_UNIT.match(line, found.end()))

    def _reminder(self) -> str | None:
        notice = _NOTICE.findall(self.knowledge.notes)
        return format_time(self._start - timedelta(minutes=int(notice[-1]))) if notice else None

    def _moment(self, name: str, form: str) -> datetime:
        is_end = bool(name_stems(name) & _ENDING)
        if self.api.writes:
            return self._start + (moments.span_in(self.clause) or _USUAL_LENGTH) if is_end else self._start
        if "since" in form or name == "since" or mentions(self.api.name, "recent"):
            return self.now - _RECENT
        days = self._days or (self.now.date(), self.now.date() + _AHEAD)
        return datetime.combine(days[is_end], datetime.max.time() if is_end else datetime.min.time())

    @cached_property
    def _days(self) -> tuple[date, date] | None:
        return moments.days_in(self.clause, self.now) or moments.days_in(self.request, self.now)

    @cached_property
    def _start(self) -> datetime:
        """When something is to be scheduled: as stated, as preferred, or else at the next full hour."""
        if (span := moments.span_in(self.clause)) and re.search(r"\bin (?:\d|an? |one|two|half)", self.clause):
            return self.now + span
        asked = topic(self.clause)
        habits = (words_in(fact.value) for fact in self.knowledge.preferences(self.api) if fact.key & asked)
        clocks = map(moments.clock_in, (self.clause, self.request, *habits))
        clock = next(filter(None, clocks), None) or moments.rough_clock_in(self.request)
        next_hour = (self.now + timedelta(hours=1)).replace(minute=0, second=0)
        start = datetime.combine(self._days[0] if self._days else self.now.date(), clock or next_hour.time())
        return start if start > self.now else start + timedelta(days=1)

    def _text(self, name: str) -> str | None:
        kind = name_stems(name)
        if kind & _PLACE:
            places = (found[1].strip() for found in _NAMED_PLACE.finditer(self.request))
            named = next((place for place in places if not _NOT_PLACES.search(place)), None)
            if mentions(name, "destination"):
                return named or next(map(str, self.knowledge.preferred(self.api, "trip")), None)
            return self.knowledge.city if mentions(name, "origin") else named or self.knowledge.city
        if kind & _PERSON:
            written = ADDRESS.search(self.request)
            return written[0] if written else self.knowledge.contact(self.api)
        own_words = stems(" ".join(self.api.search_texts[:2]))
        of_clause, of_request = (
            [word for word in keywords(text) if not stems(word) <= own_words] for text in (self.clause, self.request)
        )
        about = of_clause or of_request
        if is_search(name):
            return " ".join(about[:6]) or None
        if kind & _HEADING:
            return " ".join(about[:5]).capitalize() or self.clause
        if kind & _PROSE:
            return self.request
        quoted = re.findall(r'["“]([^"”]+)["”]', self.request)
        fields = (name, "name", "title") if mentions(name, "name") else (name,)
        found = [*(self._row.get(field) for field in fields), *self.knowledge.preferred(self.api, name)]
        known = [text for text in found if isinstance(text, str)]
        # Beside an id, the name must be that row's.
        has_id = any(parameter.endswith("_id") for parameter in self.api.parameters["properties"])
        return next(iter([*([] if has_id else quoted), *known, " ".join(about[:4])])) or None

    @cached_property
    def _row(self) -> JsonDict:
        """The row, from a read of the same app, that a write should act on."""
        reads = [result for result in self.knowledge.results if result.api.category == self.api.category]
        # What was searched for is a better source than what was merely listed.
        searches = [result for result in reads if result.is_search]
        rows = self.knowledge.ranked(self.api, [row for result in searches or reads for row in result.rows])
        if name_stems(self.api.name) & _REMOVAL:
            # Never remove something on a guess.
            named = topic(self.clause) - stems(self.api.search_texts[0])
            rows = [row for row in rows if named & stems(words_in([row.get("title"), row.get("name")]))]
        return rows[0] if rows else {}


def _amount(value: Any) -> float | None:
    """A preference as one number: the middle of a range, whether it is data or prose such as "40%~50%"."""
    if isinstance(value, dict):
        numbers = [end for end in value.values() if isinstance(end, int | float)]
    else:
        numbers = [float(number) for number in _NUMBER.findall(re.sub(r"(?<=[\d%C])-", " ", str(value)))[:2]]
    return sum(numbers) / len(numbers) if numbers else None
