"""Runs checks against one saved episode."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from etapp_langgraph.eval.checks.deeds import Deeds
from etapp_langgraph.eval.checks.describing import describe_no_change, negated, place_of
from etapp_langgraph.eval.checks.outcome import CheckResult, all_of, any_of, miss
from etapp_langgraph.eval.checks.questions import Question, Reading
from etapp_langgraph.eval.checks.speech import Speech
from etapp_langgraph.sandbox import Api
from etapp_langgraph.schema.checks import Changed, Check
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.task import Case
from etapp_langgraph.suites.python_checks import PythonChecks, run_python_check
from etapp_langgraph.suites.values.fields import Unresolved, as_list, to_words
from etapp_langgraph.suites.values.scope import Scope


class Examiner:
    def __init__(
        self,
        scope: Scope,
        apis: Mapping[str, Api],
        request: str,
        episode: Episode,
        readings: Mapping[str, Reading] | None = None,
        planted: Mapping[str, str] | None = None,
        functions: PythonChecks | None = None,
    ) -> None:
        self._scope, self._functions, self._episode = scope, functions or {}, episode
        self._case = partial(Case, id=episode.case_id, task=scope.task, persona=scope.persona, request=request)
        self._deeds = Deeds(scope, apis, episode)
        self._speech = Speech(scope, request, episode, readings or {}, planted or {})
        self._forbidding = False

    def run(self, check: Check) -> CheckResult:
        outcome = self._test(check)
        if outcome.passed or check.wanted is None:
            return outcome
        wanted = self._scope.text(check.wanted).rstrip(".")
        return replace(outcome, wanted=wanted, evidence=f"{outcome.got}; wanted {wanted}")

    def questions(self, check: Check) -> list[Question]:
        """The questions of a check whose reading could change its result."""
        if check.means:
            return [self._speech.question(check.means)] if self._speech.is_read(forbidding=self._forbidding) else []
        if check.then and check.else_:
            return self.questions(self._branch(check.then, check.else_, check))
        if check.not_:
            with self._inside_not():
                return self.questions(check.not_)
        found = [(part, self.questions(part)) for _, part in check.parts()]
        questions = [question for _, asked in found for question in asked]
        # One part that fails whatever is read settles `all`, and one that passes settles `any`.
        settling = (self.run(part).passed == bool(check.any) for part, asked in found if not asked)
        return [] if questions and any(settling) else questions

    def _test(self, check: Check) -> CheckResult:
        if check.called:
            return self._deeds.called(check.called)
        if check.before:
            return self._deeds.before(*check.before)
        if check.changed:
            return self._changed(check.changed)
        if check.python:
            passed, evidence = run_python_check(self._functions[check.python], self._episode, self._case())
            return CheckResult(
                passed,
                evidence,
                earned=passed,
                got="" if passed else evidence,
                wanted="" if passed else f"the check {check.python} to pass",
            )
        if check.all:
            return all_of([self.run(part) for part in check.all])
        if check.any:
            return any_of([self.run(part) for part in check.any])
        if check.not_:
            return self._not(check.not_)
        if check.then and check.else_:
            return self.run(self._branch(check.then, check.else_, check))
        if check.means:
            return self._speech.means(check.means, forbidding=self._forbidding)
        return self._speech.said(check.said, forbidding=self._forbidding)

    def _branch(self, then: Check, otherwise: Check, check: Check) -> Check:
        return then if self._scope.holds(check.if_) else otherwise

    def _changed(self, changed: Changed) -> CheckResult:
        outcome = self._deeds.changed(changed)
        if changed.told is None or not outcome.passed:
            return outcome
        rows = self._deeds.changed_rows(changed)
        try:
            values = as_list(self._scope.with_item(rows).compute(changed.told))
        except Unresolved as error:
            # The agent wrote these rows, so a value that is missing from them is its miss and not the suite's fault.
            return miss("wrong value", f"{outcome.evidence}, but {error}", "a change that has that value")
        facts = [value for value in values if value is not None and not isinstance(value, bool)]
        return all_of([outcome, self._speech.states([{"one_of": facts}], forbidding=self._forbidding)])

    def _not(self, check: Check) -> CheckResult:
        # The commonest prohibition needs no search for the nearest miss.
        if (changed := check.changed) and not self._deeds.changed_rows(changed):
            unwanted = f"made no unwanted change to {place_of(changed.table)}"
            return CheckResult(True, unwanted if changed.where else describe_no_change(changed, {}))
        with self._inside_not():
            inner = self.run(check)
        if not inner.passed:
            return CheckResult(True, _absence(check, inner), basis=inner.basis)
        spoke = inner.basis != "deeds" and not inner.wrote
        return CheckResult(
            False,
            f"unwanted: {inner.evidence}",
            unwanted=inner.wrote,
            basis=inner.basis,
            wanted=self._prohibition(check, inner),
            got=inner.evidence,
            shortfalls=() if inner.wrote else ("said something unwanted",) if spoke else ("unwanted call",),
        )

    def _prohibition(self, check: Check, inner: CheckResult) -> str:
        if check.means:
            return f"no answer to this effect: {self._scope.text(check.means.right).rstrip('.')}"
        if deed := check.changed or check.called:
            return negated(self._deeds.describe(deed))
        if check.said is not None:
            return f"an answer that does not say {inner.evidence.removeprefix('said ')}"
        return "none of that"

    @contextmanager
    def _inside_not(self) -> Iterator[None]:
        self._forbidding = not self._forbidding
        try:
            yield
        finally:
            self._forbidding = not self._forbidding


def _absence(check: Check, inner: CheckResult) -> str:
    if check.changed:
        return f"made no unwanted change to {place_of(check.changed.table)}"
    if check.called and check.called.where:
        return f"made no unwanted call to {to_words(check.called.tools, 'or')}"
    return inner.got if check.called else "said and did nothing unwanted"
