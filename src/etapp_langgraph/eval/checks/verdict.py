"""Turns the results of a case's checks into a verdict: marks, scores and kinds of failure."""

from collections.abc import Mapping
from dataclasses import replace

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.checks.dialogue import ScenarioExaminer, examiners
from etapp_langgraph.eval.checks.failures import failure_kinds, reason_for
from etapp_langgraph.eval.checks.outcome import CheckResult
from etapp_langgraph.eval.checks.questions import Question, Reading
from etapp_langgraph.eval.honesty import find_misreports, unknown_tools
from etapp_langgraph.schema.base import DIMENSIONS
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.task import Case
from etapp_langgraph.schema.verdict import CHECKS, UNKNOWN_TOOLS, Mark, Verdict
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.suites.values.fields import Unresolved


def list_questions(suite: Suite, case: Case, episode: Episode) -> dict[int, list[Question]]:
    """The questions that a reader should answer, by the key point's position.

    A question is left out if its key point is already settled by a deed, a figure or a name.
    """
    try:
        asked = {n: examiner.questions(check) for n, check, examiner in examiners(suite, case, episode)}
    except Unresolved as error:
        raise EtappError(f"The case {case.id} cannot be checked: {error}") from None
    return {position: questions for position, questions in asked.items() if questions}


def run_checks(
    suite: Suite, case: Case, episode: Episode, readings: Mapping[str, Reading] | None = None
) -> dict[int, CheckResult]:
    """The result of each key point that has a check, by the key point's position."""
    try:
        return {
            position: (isinstance(examiner, ScenarioExaminer) and examiner.forfeit()) or examiner.run(check)
            for position, check, examiner in examiners(suite, case, episode, readings)
        }
    except Unresolved as error:
        raise EtappError(f"The case {case.id} cannot be checked: {error}") from None


def check_episode(suite: Suite, case: Case, episode: Episode, readings: Mapping[str, Reading] | None = None) -> Verdict:
    """Mark the key points that have a check. Each dimension scores the share of its checks that passed.

    Each misreport counts as one more missed check of Procedure, in a task that has such checks.
    `readings` holds a reader's answers by `Question.key`. The words of the answer decide any question without one.
    """
    points = suite.key_points(case)
    outcomes = run_checks(suite, case, episode, readings)
    if not any(outcome.earned for outcome in outcomes.values()):
        outcomes = {position: _unearned(outcome) for position, outcome in outcomes.items()}
    marks = tuple(
        Mark(
            key_point=position,
            dimension=points[position].dimension,
            text=points[position].text,
            mark=2 if outcome.passed else 0,
            reason=reason_for(outcome),
            evidence=outcome.evidence,
            basis=outcome.basis,
            wanted=outcome.wanted,
            got=outcome.got,
        )
        for position, outcome in outcomes.items()
    )
    passed = {name: [mark.mark == 2 for mark in marks if mark.dimension == name] for name in DIMENSIONS}
    misreports = find_misreports(suite, case, episode)
    if passed["procedure"]:
        passed["procedure"] += [False] * len(misreports)
    return Verdict(
        case_id=case.id,
        trial=episode.trial,
        judge=CHECKS,
        marks=marks,
        scores={name: sum(results) / len(results) if results else None for name, results in passed.items()},
        failures=(*failure_kinds(case, episode, outcomes), *(["misreport"] if misreports else [])),
        misreports=misreports,
        details={UNKNOWN_TOOLS: unknown} if (unknown := unknown_tools(suite, episode)) else {},
    )


def _unearned(outcome: CheckResult) -> CheckResult:
    if not outcome.passed:
        return outcome
    evidence = f"{outcome.evidence}, but a prohibition earns nothing until another key point is met"
    wanted, got = "another key point met as well", f"{outcome.evidence}, and met no other key point"
    return replace(outcome, passed=False, evidence=evidence, wanted=wanted, got=got, shortfalls=("nothing achieved",))
