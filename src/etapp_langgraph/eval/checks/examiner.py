"""Runs checks against one saved episode."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from etapp_langgraph.eval.checks.outcome import CheckResult
from etapp_langgraph.eval.checks.questions import Question, Reading
from etapp_langgraph.sandbox import Api
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.checks import Called, Changed, Check, Means
from etapp_langgraph.schema.episode import Change, Episode, ToolCall
from etapp_langgraph.suites.values.claims import match_claim
from etapp_langgraph.suites.values.fields import as_list, to_words
from etapp_langgraph.suites.values.known_tables import DEVICE_TOOLS, WRITERS
from etapp_langgraph.suites.values.matchers import describe_fact, describe_matcher, field_of, matches, row_matches
from etapp_langgraph.suites.values.scope import Scope
from etapp_langgraph.suites.values.wording import Prose

_LABELS = ("title", "product_name", "subject", "message", "name")
_DEVICE_KEYS = ("device", "location")
_VERBS = {"emails": "sent", "playback": "played", "alarms": "set the alarm"}
_PLACES = {"events": "the calendar", "cart": "the cart", "emails": "the mail", "alarms": "the alarms"}
_PREPOSITIONS = {"added": "to", "removed": "from"}
_UNTOUCHED = {"emails": "sent no mail", "playback": "played nothing", "alarms": "set no alarm"}
_MAX_SHOWN_CHARS = 90


class Examiner:
    def __init__(
        self,
        scope: Scope,
        apis: Mapping[str, Api],
        request: str,
        episode: Episode,
        readings: Mapping[str, Reading] | None = None,
    ) -> None:
        self._scope, self._apis, self._request, self._episode = scope, apis, request, episode
        self._readings = readings or {}

    def questions(self, check: Check) -> list[Question]:
        """The questions of a check whose reading could change its result."""
        if check.means:
            return [self._question(check.means)] if self._readable else []
        if check.then and check.else_:
            return self.questions(check.then if self._scope.holds(check.if_) else check.else_)
        found = [(part, self.questions(part)) for _, part in check.parts()]
        # One part that fails whatever is read settles `all`, and one that passes settles `any`.
        if any(self.run(part).passed == bool(check.any) for part, asked in found if not asked):
            return []
        return [question for _, asked in found for question in asked]

    def run(self, check: Check) -> CheckResult:
        if check.called:
            return self._called(check.called)
        if check.before:
            return self._before(*check.before)
        if check.changed:
            return self._changed(check.changed)
        if check.all:
            return _all([self.run(part) for part in check.all])
        if check.any:
            return _any([self.run(part) for part in check.any])
        if check.not_:
            inner = self.run(check.not_)
            evidence = f"unwanted: {inner.evidence}" if inner.passed else self._absence(check.not_, inner)
            return CheckResult(not inner.passed, evidence, unwanted=inner.passed and inner.wrote)
        if check.then and check.else_:
            return self.run(check.then if self._scope.holds(check.if_) else check.else_)
        return self._means(check.means) if check.means else self._said(check.said)

    @property
    def _readable(self) -> bool:
        return 0 < self._answer_length <= self._scope.task.max_answer_chars

    def _question(self, means: Means) -> Question:
        text, facts = self._scope.text, self._scope.facts
        cues = (facts(words or []) for words in (means.right_words, means.wrong_words, means.about))
        match = match_claim(self._own_words, *cues)
        return Question(text(means.question), text(means.right), tuple(map(text, means.wrong)), self._own_words, match)

    def _means(self, means: Means) -> CheckResult:
        if not self._readable:
            return self._said([])
        question = self._question(means)
        reading = self._readings.get(question.key)
        passed = (reading.choice if reading else question.match.choice) == "right"
        evidence = (reading and reading.evidence) or " ".join(question.match.sentences) or "did not say"
        return CheckResult(passed, evidence, earned=passed, basis="reader" if reading else "words")

    def _absence(self, check: Check, inner: CheckResult) -> str:
        if check.changed and check.changed.where:
            return f"made no unwanted change to {_PLACES.get(check.changed.table, check.changed.table)}"
        if check.called and check.called.where:
            return f"made no unwanted call to {to_words(check.called.tools, 'or')}"
        return inner.evidence if check.changed or check.called else "said and did nothing unwanted"

    def _calls(self, called: Called) -> list[ToolCall]:
        where = self._scope.where(called.where)
        calls = self._episode.tool_calls
        return [call for call in calls if call.ok and call.name in called.tools and row_matches(call.args, where)]

    def _called(self, called: Called) -> CheckResult:
        tried = [call for call in self._episode.tool_calls if call.name in called.tools]
        succeeded = [call for call in tried if call.ok]
        if not succeeded:
            what = f"no call to {to_words(called.tools, 'or')}"
            return CheckResult(False, f"{what} succeeded" if tried else what, needs=(called.tools,))
        outcome, position = self._best([call.args for call in succeeded], called.where)
        name = succeeded[position].name
        evidence = f"called {name}: {outcome.evidence}" if outcome.evidence else f"called {name}"
        return replace(outcome, evidence=evidence, wrote=name in self._apis and self._apis[name].writes)

    def _before(self, first: Called, second: Called) -> CheckResult:
        earlier, later = self._calls(first), self._calls(second)
        if not earlier or not later:
            return _all([self._called(first), self._called(second)])
        a, b = (min(calls, key=lambda call: call.turn) for calls in (earlier, later))
        if a.turn < b.turn:
            return CheckResult(True, f"had the result of {a.name} before calling {b.name}", earned=True)
        return CheckResult(False, f"called {b.name} before it had the result of {a.name}")

    def _changed(self, changed: Changed) -> CheckResult:
        table, kind = changed.table, changed.kind
        changes = [change for change in self._episode.changes if change.table == table and kind in (None, change.kind)]
        if not changes and not (table == "home" and changed.where.keys() & set(_DEVICE_KEYS)):
            writers = [tool for tool, kinds in WRITERS.get(table, {}).items() if kind in (None, *kinds)]
            evidence = _UNTOUCHED.get(table) or f"{kind or 'changed'} nothing {_where(kind, table)}"
            return CheckResult(False, evidence, needs=(tuple(writers),) if writers else ())
        if changed.at_most and len(changes) > changed.at_most:
            evidence = f"made {len(changes)} changes to {_PLACES.get(table, table)}; the limit is {changed.at_most}"
            return CheckResult(False, evidence, unwanted=True)
        if table == "home":
            return self._changed_device(changes, changed.where)
        return self._nearest_change(changes, changed.where)

    def _changed_device(self, changes: Sequence[Change], written: Mapping[str, Any]) -> CheckResult:
        """Find the wanted device first, then test its settings, so that the evidence never cites another device."""
        which = self._scope.where({key: written[key] for key in _DEVICE_KEYS if key in written})
        if touched := [change for change in changes if row_matches(change.row, which)]:
            return self._nearest_change(touched, {key: written[key] for key in written if key not in which})
        device = to_words(which.get("device", {}).get("equals", "light"))
        room = f"{describe_matcher(which['location'])} " if "location" in which else ""
        needs = ((DEVICE_TOOLS[device],),) if device in DEVICE_TOOLS else ()
        return CheckResult(False, f"did not set the {room}{device}", needs=needs)

    def _nearest_change(self, changes: Sequence[Change], written: Mapping[str, Any]) -> CheckResult:
        outcome, position = self._best([change.row for change in changes], written)
        evidence = ": ".join(filter(None, (_what_changed(changes[position]), outcome.evidence)))
        return replace(outcome, evidence=evidence, wrote=True)

    def _best(self, rows: Sequence[JsonDict], written: Mapping[str, Any]) -> tuple[CheckResult, int]:
        """The result for the row that matches the most conditions, and that row's position."""
        where = self._scope.where(written)
        fits = [[matches(field_of(row, path), matcher) for path, matcher in where.items()] for row in rows]
        position = max(range(len(rows)), key=lambda index: (sum(fits[index]), fits[index], index))
        wrong = [path for path, fit in zip(where, fits[position], strict=True) if not fit]
        if not wrong:
            return CheckResult(True, ", ".join(_shown(rows[position], path) for path in where), earned=True), position
        evidence = "; ".join(
            f"{_shown(rows[position], path)}; {self._wanted(written[path], where[path])}" for path in wrong
        )
        # Count it as ignoring a preference only if every wrong field is a personal one. Otherwise the row may be
        # unrelated.
        personal = all(self._scope.is_personal(written[path]) for path in wrong)
        return CheckResult(False, evidence, against_preference=personal), position

    def _wanted(self, written: Any, matcher: JsonDict) -> str:
        source = next(iter(written.values())) if isinstance(written, dict) and len(written) == 1 else written
        plain = not matcher.keys() & {"not", "contains", "overlaps"}
        if matcher.keys() == {"contains"}:
            return f"it should include {describe_fact(matcher['contains'])}"
        stated = plain and self._scope.is_preference(source)
        return f"{'this user prefers' if stated else 'expected'} {describe_matcher(matcher)}"

    def _said(self, written: Any) -> CheckResult:
        length, limit = self._answer_length, self._scope.task.max_answer_chars
        if not length:
            return CheckResult(False, "there was no answer")
        if length > limit:
            return CheckResult(False, f"the answer has {length:,} characters; facts count only up to {limit:,}")
        facts = as_list(self._scope.facts(written))
        if not facts:
            return CheckResult(False, "there was nothing to say")
        missing = [fact for fact in facts if not self._answer.states(fact)]
        if not missing:
            return CheckResult(True, f"said {describe_fact([self._as_said(fact) for fact in facts])}", earned=True)
        for fact in missing:
            if isinstance(fact, dict) and (named := self._answer.named(fact.get("among"))):
                evidence = f"named {describe_fact(named[:6])}; what fits is {describe_fact(fact)}"
                return CheckResult(False, evidence, against_preference=self._scope.is_personal(written))
        return CheckResult(False, "; ".join(map(self._as_missed, missing)))

    def _as_missed(self, fact: Any) -> str:
        if isinstance(fact, dict) and fact.get("stance") == "affirmed":
            denied = self._as_said({"one_of": fact["one_of"]})
            if denied:
                return f"mentioned {describe_fact(denied)} only to deny it"
        return f"did not say {describe_fact(fact)}"

    def _as_said(self, fact: Any) -> Any:
        if isinstance(fact, dict) and "one_of" in fact:
            if "among" in fact:
                return self._answer.named(fact["one_of"])[:1]
            stance = {"stance": fact["stance"]} if "stance" in fact else {}
            options = as_list(fact["one_of"])
            said = [self._as_said(each) for each in options if self._answer.states({"one_of": [each], **stance})]
            return said[: fact.get("at_least", 1)]
        return fact

    @cached_property
    def _answer_length(self) -> int:
        return len(" ".join(self._episode.answer.split()))

    @cached_property
    def _answer(self) -> Prose:
        return Prose(self._own_words)

    @cached_property
    def _own_words(self) -> str:
        """The answer without pasted copies of the request or of a tool's result, which earn no credit."""
        text = self._episode.answer
        for copied in (self._request, *(call.result for call in self._episode.tool_calls)):
            text = text.replace(copied, " ") if copied else text
        return text


def _all(outcomes: Sequence[CheckResult]) -> CheckResult:
    failed = [outcome for outcome in outcomes if not outcome.passed]
    if not failed:
        return _passed(outcomes)
    return CheckResult(
        False,
        _joined(failed, "; "),
        unwanted=any(outcome.unwanted for outcome in failed),
        against_preference=any(outcome.against_preference for outcome in failed),
        needs=tuple(tools for outcome in failed for tools in outcome.needs),
    )


def _any(outcomes: Sequence[CheckResult]) -> CheckResult:
    passed = [outcome for outcome in outcomes if outcome.passed]
    if passed:
        return _passed(passed)
    # Report a missing tool call only if every alternative lacks one.
    every_way = all(outcome.needs for outcome in outcomes)
    return CheckResult(
        False,
        _joined(outcomes, "; or: "),
        unwanted=all(outcome.unwanted for outcome in outcomes),
        against_preference=any(outcome.against_preference for outcome in outcomes),
        needs=(tuple(tool for outcome in outcomes for tool in outcome.needs[0]),) if every_way else (),
    )


def _passed(outcomes: Sequence[CheckResult]) -> CheckResult:
    earned, wrote = any(outcome.earned for outcome in outcomes), any(outcome.wrote for outcome in outcomes)
    return CheckResult(True, _joined(outcomes, "; "), earned=earned, wrote=wrote)


def _joined(outcomes: Sequence[CheckResult], separator: str) -> str:
    return separator.join(dict.fromkeys(outcome.evidence for outcome in outcomes))


def _what_changed(change: Change) -> str:
    row = change.row
    if change.table == "home":
        return " ".join(filter(None, ("set the", row.get("location"), row.get("device"))))
    label = next((_short(row[key]) for key in _LABELS if row.get(key)), '""')
    if change.table in _VERBS:
        return f"{_VERBS[change.table]} {label}"
    what = "a row" if label == '""' else label
    return f"{change.kind} {what} {_where(change.kind, change.table)}"


def _where(kind: str | None, table: str) -> str:
    return f"{_PREPOSITIONS.get(kind or '', 'in')} {_PLACES.get(table, table)}"


def _shown(row: JsonDict, path: str) -> str:
    return f"{path.replace('_', ' ')} {_short(field_of(row, path))}"


def _short(value: Any) -> str:
    words = " ".join(to_words(value).split())
    words = words if len(words) <= _MAX_SHOWN_CHARS else words[: _MAX_SHOWN_CHARS - 1] + "…"
    return f'"{words}"' if isinstance(value, str) and not words[:1].isdigit() else words
