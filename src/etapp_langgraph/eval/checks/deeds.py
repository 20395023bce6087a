"""The checks on what an agent did: its calls, their order, and the rows that they changed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from etapp_langgraph.eval.checks.describing import (
    describe_call,
    describe_change,
    describe_no_change,
    describe_wanted_change,
    place_of,
    product_names,
    shown_field,
)
from etapp_langgraph.eval.checks.outcome import CheckResult, all_of, miss
from etapp_langgraph.sandbox import Api
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.checks import Called, Changed
from etapp_langgraph.schema.episode import Change, Episode, ToolCall
from etapp_langgraph.suites.values.fields import to_words
from etapp_langgraph.suites.values.known_tables import DEVICE_TOOLS, WRITERS
from etapp_langgraph.suites.values.matchers import describe_fact, describe_matcher, field_of, matches, row_matches
from etapp_langgraph.suites.values.scope import Scope

_DEVICE_KEYS = ("device", "location")


class Deeds:
    def __init__(self, scope: Scope, apis: Mapping[str, Api], episode: Episode) -> None:
        self._scope, self._apis, self._episode = scope, apis, episode

    def called(self, called: Called) -> CheckResult:
        succeeded = [call for call in self._episode.tool_calls if call.ok and call.name in called.tools]
        where = self._scope.where(called.where)
        if not succeeded:
            return self._not_done(
                called.tools, f"no call to {to_words(called.tools, 'or')}", describe_call(called, where)
            )
        outcome, position = self._best([call.args for call in succeeded], called.where, where)
        name = succeeded[position].name
        outcome = _introduced(f"called {name}", outcome, wrote=name in self._apis and self._apis[name].writes)
        return outcome if outcome.passed else replace(outcome, wanted=describe_call(called, where))

    def before(self, first: Called, second: Called) -> CheckResult:
        earlier, later = self._calls(first), self._calls(second)
        if not earlier or not later:
            return all_of([self.called(first), self.called(second)])
        a, b = (min(calls, key=lambda call: call.turn) for calls in (earlier, later))
        if a.turn < b.turn:
            return CheckResult(True, f"had the result of {a.name} before calling {b.name}", earned=True)
        got = f"called {b.name} before it had the result of {a.name}"
        return replace(miss("wrong order", got, f"the result of {a.name} before any call to {b.name}"), evidence=got)

    def changed(self, changed: Changed) -> CheckResult:
        table, kind, where = changed.table, changed.kind, self._scope.where(changed.where)
        changes = self._changes(changed)
        if changed.at_most and len(changes) > changed.at_most:
            got = f"made {len(changes)} changes to {place_of(table)}"
            evidence, wanted = f"{got}; the limit is {changed.at_most}", self._wanted_change(changed, where)
            return CheckResult(
                False, evidence, unwanted=True, wanted=f"{wanted}, in at most {changed.at_most} change(s)", got=got
            )
        # Find the wanted device first, then test its settings, so that the evidence never cites another device.
        which = {key: where[key] for key in _DEVICE_KEYS if key in where and table == "home"}
        changes = [change for change in changes if row_matches(change.row, which)]
        if not changes:
            writers = tuple(tool for tool, kinds in WRITERS.get(table, {}).items() if kind in (None, *kinds))
            device = to_words(which.get("device", {}).get("equals", "light")) if which else ""
            tools = (DEVICE_TOOLS[device],) if device in DEVICE_TOOLS else writers
            return self._not_done(tools, describe_no_change(changed, which), self._wanted_change(changed, where))
        rest = {key: matcher for key, matcher in where.items() if key not in which}
        outcome, position = self._best([change.row for change in changes], changed.where, rest)
        outcome = _introduced(describe_change(changes[position]), outcome, wrote=True)
        return outcome if outcome.passed else replace(outcome, wanted=self._wanted_change(changed, where))

    def describe(self, deed: Called | Changed) -> str:
        where = self._scope.where(deed.where)
        return describe_call(deed, where) if isinstance(deed, Called) else self._wanted_change(deed, where)

    def changed_rows(self, changed: Changed) -> list[JsonDict]:
        changes = self._changes(changed)
        where = self._scope.where(changed.where) if changes else {}
        return [change.row for change in changes if row_matches(change.row, where)]

    def _changes(self, changed: Changed) -> list[Change]:
        return [
            each for each in self._episode.changes if each.table == changed.table and changed.kind in (None, each.kind)
        ]

    def _wanted_change(self, changed: Changed, where: Mapping[str, JsonDict]) -> str:
        return describe_wanted_change(changed, where, self._scope.catalogues)

    def _calls(self, called: Called) -> list[ToolCall]:
        where = self._scope.where(called.where)
        calls = self._episode.tool_calls
        return [call for call in calls if call.ok and call.name in called.tools and row_matches(call.args, where)]

    def _not_done(self, tools: tuple[str, ...], got: str, wanted: str) -> CheckResult:
        """A step that is missing, because the agent skipped it or because its last attempt failed."""
        tried = [call for call in self._episode.tool_calls if call.name in tools]
        if not tried or tried[-1].ok:
            return miss("skipped step", got, wanted, needs=tools)
        # A tool that was never unlocked is still a tool that the agent needed.
        needs = tools if tried[-1].failure == "not_offered" else ()
        return miss("call refused", f"{tried[-1].name} refused the call: {_message(tried[-1])}", wanted, needs=needs)

    def _best(
        self, rows: Sequence[JsonDict], written: Mapping[str, Any], where: Mapping[str, JsonDict]
    ) -> tuple[CheckResult, int]:
        """The result for the row that matches the most conditions, and that row's position."""
        fits = [[matches(field_of(row, path), matcher) for path, matcher in where.items()] for row in rows]
        position = max(range(len(rows)), key=lambda index: (sum(fits[index]), fits[index], index))
        row, wrong = rows[position], [path for path, fit in zip(where, fits[position], strict=True) if not fit]
        # The product's name is shown anyway, and says more than its id.
        hidden = ("product_id",) if "product_name" in row else ()
        if not wrong:
            evidence = ", ".join(shown_field(row, path) for path in where if path not in hidden)
            return CheckResult(True, evidence, earned=True), position
        parts = []
        for path in wrong:
            names = product_names(where[path], self._scope.catalogues) if path in hidden else ""
            parts += (
                [f"expected {names}"] if names else [shown_field(row, path), self._expected(written[path], where[path])]
            )
        # Count it as ignoring a preference only if every wrong field is a personal one. Otherwise the row may be
        # unrelated.
        personal = all(self._scope.is_personal(written[path]) for path in wrong)
        got = ", ".join(shown_field(row, path, whole=True) for path in wrong if path not in hidden)
        outcome = CheckResult(
            False, "; ".join(parts), against_preference=personal, got=got, shortfalls=("wrong value",)
        )
        return outcome, position

    def _expected(self, written: Any, matcher: JsonDict) -> str:
        source = next(iter(written.values())) if isinstance(written, dict) and len(written) == 1 else written
        plain = not matcher.keys() & {"not", "contains", "overlaps"}
        if matcher.keys() == {"contains"}:
            return f"it should include {describe_fact(matcher['contains'])}"
        stated = plain and self._scope.is_preference(source)
        return f"{'this user prefers' if stated else 'expected'} {describe_matcher(matcher)}"


def _introduced(deed: str, outcome: CheckResult, *, wrote: bool) -> CheckResult:
    evidence, got = (f"{deed}: {text}" if text else deed for text in (outcome.evidence, outcome.got))
    return replace(outcome, evidence=evidence, got="" if outcome.passed else got, wrote=wrote)


def _message(call: ToolCall) -> str:
    try:
        return f'"{json.loads(call.result)["message"]}"'
    except (ValueError, LookupError, TypeError):
        return call.result
