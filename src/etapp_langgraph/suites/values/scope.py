"""Resolves a task's references and named values for one persona. Each value is computed on first use."""

import re
from collections.abc import Mapping
from datetime import datetime, time
from functools import cached_property
from typing import Any

from etapp_langgraph.errors import did_you_mean
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.catalogue import Catalogues
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.schema.task import Solution, SolutionTurn, Task
from etapp_langgraph.schema.values import BUILT_IN_NAMES, REFERENCE, names_in, reached_names
from etapp_langgraph.suites.catalogues.seeded_random import SeededRandom
from etapp_langgraph.suites.values.fields import (
    Unresolved,
    as_list,
    as_moment,
    as_number,
    as_truth,
    follow,
    is_list,
    is_range,
    shift,
    to_json,
    to_words,
)
from etapp_langgraph.suites.values.matchers import Options, matches
from etapp_langgraph.suites.values.operations import operate
from etapp_langgraph.suites.values.world import StartingWorld

_OFFSETS = re.compile(r"(?:[+-]\d+[mhd])+$")
_UNIT_MINUTES = {"m": 1, "h": 60, "d": 1440}
_MEMORY = frozenset({"profile", "preferences"})


class Scope:
    def __init__(
        self,
        task: Task,
        persona: Persona,
        catalogues: Catalogues,
        *,
        _known: JsonDict | None = None,
        _open: tuple[str, ...] = (),
    ) -> None:
        self.task, self.persona, self.catalogues = task, persona, catalogues
        self._known: JsonDict = {} if _known is None else _known
        # The names now being computed, to detect circular definitions. Each view has its own, so threads can share a
        # scope.
        self._open = _open
        self._item: tuple[Any, ...] = ()
        self._real_scope: Scope | None = None

    @cached_property
    def now(self) -> datetime:
        if self.task.at is None:
            return self.task.now
        clock = as_moment(self.inside("now").resolve(self.task.at))
        if not isinstance(clock, time):
            raise Unresolved(f"'at' must give a time of day, but {self.task.at!r} does not.")
        return datetime.combine(self.task.now.date(), clock)

    @property
    def world(self) -> StartingWorld:
        return self._real_scope.world if self._real_scope else StartingWorld(self, self._known)

    def rows(self, table: str, where: Mapping[str, JsonDict]) -> list[Any]:
        return self.world.rows(table, where)

    def seen_as(self, other: Persona) -> "Scope":
        """The scope of an agent that was given `other`'s profile and preferences by mistake.

        The clock, the world and the values that the request spells out stay the real user's.
        """
        person = self.persona.model_copy(update={"profile": other.profile, "preferences": other.preferences})
        shown = names_in([self.task.request, self.task.location]) - _MEMORY
        scope = Scope(self.task, person, self.catalogues, _known={name: self.named(name) for name in {*shown, "now"}})
        scope._real_scope = self
        return scope

    def mistaken(self, wrong: Mapping[str, Any]) -> "Scope":
        """The scope of an agent that has these values wrong. The clock and the world stay the real ones."""
        known = {name: self.inside(f"the mistaken {name}").compute(definition) for name, definition in wrong.items()}
        scope = Scope(self.task, self.persona, self.catalogues, _known={**known, "now": self.now})
        scope._real_scope = self
        return scope

    def draw(self, label: Any) -> SeededRandom:
        """A generator for one value of this case. A task and its twin draw alike."""
        task, place = self.task, (*self._open[-1:], *map(to_words, self._item))
        return SeededRandom(task.seed, task.twin_of or task.id, self.persona.name, *place, str(label))

    def resolve(self, data: Any) -> Any:
        """`data` with its references replaced. A reference to a list that stands inside a list is flattened into it."""
        if isinstance(data, str):
            whole = REFERENCE.fullmatch(data)
            if whole and data != "$$":
                return self._reference(whole["braced"] or whole["bare"])
            text = self.text(data)
            return moment if text != data and isinstance(moment := as_moment(text), datetime) else text
        if isinstance(data, dict):
            return {key: self.resolve(item) for key, item in data.items()}
        if is_list(data):
            return _spliced([self.resolve(item) for item in data], data)
        return data

    def text(self, template: str) -> str:
        return REFERENCE.sub(self._words, template) if "$" in template else template

    def compute(self, definition: Any) -> Any:
        if isinstance(definition, dict):
            return operate(self, definition)
        if is_list(definition):
            return _spliced([self.compute(item) for item in definition], definition)
        return self.resolve(definition)

    def matcher(self, written: Any) -> JsonDict:
        """A matcher with its references resolved. A bare list means `one_of`, and a bare range means `between`."""
        if not isinstance(written, dict):
            value = self.resolve(written)
            matcher = {"between" if is_range(value) else "one_of" if is_list(value) else "equals": value}
        else:
            readers = {"not": self.matcher, "between": self._range, "contains": self.facts}
            matcher = {name: readers.get(name, self.resolve)(wanted) for name, wanted in written.items()}
        if "one_of" in matcher:
            matcher["one_of"] = Options(as_list(matcher["one_of"]))
        for name in matcher.keys() & {"at_least", "at_most"}:
            _ordered(matcher[name], name)
        return matcher

    def where(self, written: Mapping[str, Any]) -> dict[str, JsonDict]:
        return {path: self.matcher(matcher) for path, matcher in written.items()}

    def facts(self, written: Any) -> Any:
        if isinstance(written, dict):
            return {key: (self._range if key == "between" else self.facts)(part) for key, part in written.items()}
        if is_list(written):
            return _spliced([self.facts(fact) for fact in written], written)
        fact = self.resolve(written)
        if fact is None or isinstance(fact, bool) or (isinstance(fact, dict) and not is_range(fact)):
            raise Unresolved(f"{written} is {to_words(fact)}, which is not a word, a number or a time.")
        return fact

    def holds(self, condition: Any) -> bool:
        if isinstance(condition, bool):
            return condition
        if not isinstance(condition, dict):
            value = condition is None or self.resolve(condition)
            return bool(value) and as_truth(value) is not False
        return all(matches(self.resolve(value), self.matcher(matcher)) for value, matcher in condition.items())

    def solution(self, written: Solution) -> Solution:
        """A solution with its references filled in, and without the calls that do not apply."""
        turns = []
        for turn in written.turns:
            calls = tuple(
                call.model_copy(
                    update={"args": to_json(self.resolve(call.args)), "event": self.where(call.event), "if_": None}
                )
                for call in turn.calls
                if self.holds(call.if_)
            )
            turns += [SolutionTurn(thought=self.text(turn.thought), calls=calls)] if calls else []
        # Optional sentences that resolve to nothing leave extra spaces.
        answer = re.sub(r"(?<=\S) +", " ", self.text(written.answer)).replace(" \n", "\n").strip()
        return Solution(turns=tuple(turns), thought=self.text(written.thought), answer=answer)

    def is_personal(self, data: Any) -> bool:
        """Whether some JSON depends on the profile or the preferences, through any named value."""
        return bool(_MEMORY & reached_names(self.task.values, data))

    def is_preference(self, written: Any) -> bool:
        """Whether this is a plain reference to a preference, directly or through named values."""
        for _ in range(len(self.task.values) + 1):
            while isinstance(written, dict) and written.keys() == {"if", "then", "else"}:
                written = written["then" if self.holds(written["if"]) else "else"]
            if not isinstance(written, str) or not REFERENCE.fullmatch(written) or not names_in(written):
                return False
            (name,) = names_in(written)
            if name == "preferences":
                return True
            written = self.task.values.get(name)
        return False

    def named(self, name: str) -> Any:
        if name == "item" and self._item:
            return self._item[0]
        if name not in self._known:
            try:
                self._known[name] = self._work_out(name)
            except Unresolved:
                if self._real_scope is None:
                    raise
                # The value is undefined for the other persona, so use the real user's. That can only raise the score of
                # the wrong-persona solution.
                self._known[name] = self._real_scope.named(name)
        return self._known[name]

    def with_item(self, item: Any) -> "Scope":
        view = self._view(self._open)
        view._item = (item,)
        return view

    def _work_out(self, name: str) -> Any:
        if name in self.task.values:
            return self.inside(name).compute(self.task.values[name])
        if name in _MEMORY:
            return getattr(self.persona, name)
        if name == "persona":
            return {"name": self.persona.name, "city": self.persona.city, "email": self.persona.email}
        if name == "now":
            return self.now
        if name == "today":
            return self.task.now.date()
        if name == "location":
            return self.inside(name).text(self.task.location)
        hint = did_you_mean(name, {*BUILT_IN_NAMES, *self.task.values} - {name})
        raise Unresolved(
            f"no value is named {name!r}.{hint or ' Define it under values, or write $$ for a dollar sign.'}"
        )

    def inside(self, name: str) -> "Scope":
        if name in self._open:
            raise Unresolved(f"{name} depends on itself.")
        return self._view((*self._open, name))

    def _view(self, open_names: tuple[str, ...]) -> "Scope":
        view = Scope(self.task, self.persona, self.catalogues, _known=self._known, _open=open_names)
        view._real_scope = self._real_scope
        return view

    def _reference(self, reference: str) -> Any:
        offsets = _OFFSETS.search(reference)
        name, _, path = reference[: offsets.start() if offsets else None].strip().partition(".")
        try:
            value = follow(self.named(name), path) if path else self.named(name)
            for amount, unit in re.findall(r"([+-]\d+)(.)", offsets[0] if offsets else ""):
                value = shift(value, int(amount) * _UNIT_MINUTES[unit])
        except Unresolved as error:
            if self._real_scope and not self._item:
                return self._real_scope._reference(reference)
            raise Unresolved(f"${reference}: {error}") from None
        return value

    def _words(self, found: re.Match[str]) -> str:
        return "$" if found[0] == "$$" else to_words(self._reference(found["braced"] or found["bare"]))

    def _range(self, written: Any) -> JsonDict:
        ends = self.resolve(written)
        if is_list(ends) and len(ends) == 2:
            ends = {"min": ends[0], "max": ends[1]}
        if not is_range(ends):
            raise Unresolved(f"'between' needs a range with a min and a max, but {written} is {to_words(ends)}.")
        return {end: _ordered(value, "between") for end, value in ends.items()}


def _ordered(value: Any, matcher: str) -> Any:
    if as_number(value) is None and as_moment(value) is None:
        raise Unresolved(f"{matcher!r} compares numbers and times, but {to_words(value)!r} is neither.")
    return value


def _spliced(values: list[Any], written: Any) -> list[Any]:
    return [
        part
        for value, source in zip(values, written, strict=True)
        for part in (value if is_list(value) and not is_list(source) else [value])
    ]
