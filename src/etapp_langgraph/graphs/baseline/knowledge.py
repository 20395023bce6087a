"""The baseline's inputs: the request, the memory that it was shown, and its tool results so far."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import starmap
from typing import Any, NamedTuple

from etapp_langgraph.graphs.baseline.moments import part_of_day
from etapp_langgraph.graphs.baseline.words import name_stems, stems, topic
from etapp_langgraph.memory import Memory
from etapp_langgraph.sandbox import Api
from etapp_langgraph.schema.base import JsonDict

_AVERSIONS = stems("dislike disliked avoid avoided allergy allergies allergen intolerance hate")
_CEILINGS = stems("max maximum cap budget limit")
_SEARCH = stems("query keyword term topic")
_ASKED_WEIGHT = 4
# Beyond this, a long text would win on length alone.
_CHARS_COMPARED = 200


class Fact(NamedTuple):
    key: frozenset[str]
    """The stems of its own key."""
    path: frozenset[str]
    """The stems of every key that leads to it."""
    value: Any


@dataclass(frozen=True)
class Result:
    api: Api
    args: JsonDict
    text: str

    @property
    def is_search(self) -> bool:
        return any(map(is_search, self.args))

    @cached_property
    def reply(self) -> JsonDict:
        reply: JsonDict = json.loads(self.text)
        return reply

    @property
    def rows(self) -> list[JsonDict]:
        data = self.reply.get("data")
        return [row for row in (data if isinstance(data, list) else [data]) if isinstance(row, dict)]


class Knowledge:
    def __init__(self, request: str, memory: Memory, results: Sequence[Result], notes: str = "") -> None:
        self.notes = notes
        self.request, self.memory, self.results = request, memory, results
        self.now = datetime.fromisoformat(memory["situation"]["time"].partition(" (")[0])
        self.city: str = memory["situation"]["home city"]
        self._facts: dict[str | None, list[Fact]] = {}

    def preferences(self, api: Api) -> list[Fact]:
        """The preferences that bear on a tool."""
        if api.preferences not in self._facts:
            self._facts[api.preferences] = list(_facts(self.memory["preferences"].get(api.preferences or "", {})))
        return self._facts[api.preferences]

    def preferred(self, api: Api, parameter: str) -> list[Any]:
        """The values of the preferences whose keys name this parameter, the most fitting first."""
        name, tool = name_stems(parameter), stems(" ".join(api.search_texts))
        asked, hour = stems(self.request), stems(part_of_day(self.now))

        def fit(fact: Fact) -> int:
            context = fact.path - name
            specific = 3 * len(context & name_stems(api.name)) + len(context & tool)
            return (
                8 * len(fact.key & name)
                + len(fact.path & name)
                + specific
                + 2 * len(context & asked)
                + len(context & hour)
            )

        named = [fact for fact in self.preferences(api) if fact.path & name and not fact.path & _AVERSIONS]
        return [fact.value for fact in sorted(named, key=lambda fact: -fit(fact))]

    def suitable(self, api: Api, rows: Sequence[JsonDict]) -> list[JsonDict]:
        """The rows that have no label that the user avoids, and that exceed none of the user's limits."""
        facts = self.preferences(api)
        avoided = [fact.value for fact in facts if fact.path & _AVERSIONS]
        avoided += [value for key, value in self.memory["profile"].items() if name_stems(key) & _AVERSIONS]
        labels = {label.lower() for label in _labels(avoided)}
        ceilings = [fact for fact in facts if fact.key & _CEILINGS and isinstance(fact.value, int | float)]

        def too_high(key: str, value: Any) -> bool:
            return isinstance(value, int | float) and any(
                name_stems(key) & top.key and value > top.value for top in ceilings
            )

        safe = [row for row in rows if not labels or labels.isdisjoint(map(str.lower, _labels(list(row.values()))))]
        # A limit that no row meets probably applies to something else.
        return [row for row in safe if not ceilings or not any(starmap(too_high, row.items()))] or safe

    def ranked(self, api: Api, rows: Sequence[JsonDict]) -> list[JsonDict]:
        """The suitable rows, by the words that they share with the request and with the preferences."""
        liked = topic(words_in([fact.value for fact in self.preferences(api) if not fact.path & _AVERSIONS]))
        asked = topic(self.request)

        def fit(row: JsonDict) -> int:
            words = stems(words_in(row)[:_CHARS_COMPARED])
            return _ASKED_WEIGHT * len(words & asked) + len(words & liked)

        return sorted(self.suitable(api, rows), key=lambda row: -fit(row))

    def contact(self, api: Api) -> str | None:
        """The address of the known person whose name or relation the request mentions."""
        asked = topic(self.request)
        people = [
            (
                len(asked & (fact.key | stems(words_in([text for text in fact.value.values() if text != address])))),
                address,
            )
            for fact in self.preferences(api)
            if isinstance(fact.value, dict) and (address := _address_in(fact.value))
        ]
        score, address = max(people, key=lambda person: person[0], default=(0, None))
        return address if score else None


def words_in(value: Any) -> str:
    """The text in a JSON value, without its keys."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return " ".join([item if isinstance(item, str) else words_in(item) for item in value])
    return value if isinstance(value, str) else ""


def is_search(parameter: str) -> bool:
    return bool(name_stems(parameter) & _SEARCH)


def _labels(values: list[Any]) -> list[str]:
    return [
        item for value in values for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)
    ]


def _facts(value: Any, key: frozenset[str] = frozenset(), path: frozenset[str] = frozenset()) -> Iterator[Fact]:
    if isinstance(value, list):
        for item in value:
            yield from _facts(item, key, path)
    elif isinstance(value, dict) and value.keys() != {"min", "max"} and not _address_in(value):
        for name, item in value.items():
            yield from _facts(item, name_stems(name), path | name_stems(name))
    else:
        yield Fact(key, path, value)


def _address_in(record: JsonDict) -> str | None:
    return next((text for text in record.values() if isinstance(text, str) and re.fullmatch(r"\S+@\S+", text)), None)
