"""Turns the results of a case's checks into a verdict: marks, scores and kinds of failure."""

from collections.abc import Mapping
from dataclasses import replace

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.checks.dialogue import ScenarioExaminer, dialogue_failures, examiners
from etapp_langgraph.eval.checks.outcome import CheckResult
from etapp_langgraph.eval.checks.questions import Question, Reading
from etapp_langgraph.schema.base import DIMENSIONS, FINDER_TOOLS
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.task import Case
from etapp_langgraph.schema.verdict import CHECKS, Mark, Verdict
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.suites.values.fields import Unresolved

_LIMITS = ("turn_limit", "call_limit", "context_overflow", "timeout")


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
            reason=_reason(outcome),
            evidence=outcome.evidence,
            basis=outcome.basis,
            wanted=outcome.wanted,
            got=outcome.got,
        )
        for position, outcome in outcomes.items()
    )
    passed = {name: [mark.mark == 2 for mark in marks if mark.dimension == name] for name in DIMENSIONS}
    return Verdict(
        case_id=case.id,
        trial=episode.trial,
        judge=CHECKS,
        marks=marks,
        scores={name: sum(results) / len(results) if results else None for name, results in passed.items()},
        failures=_failures(case, episode, outcomes),
    )


def _reason(outcome: CheckResult) -> str:
    if outcome.passed:
        return "The agent did or said this." if outcome.earned else "The agent rightly left this alone."
    if outcome.unwanted:
        return "The agent took an unwanted action."
    if outcome.against_preference:
        return "The agent's choice does not suit this user."
    return "The agent skipped a step that this needs." if outcome.needs else "The agent's actions or answer fell short."


def _unearned(outcome: CheckResult) -> CheckResult:
    if not outcome.passed:
        return outcome
    evidence = f"{outcome.evidence}, but a prohibition earns nothing until another key point is met"
    return replace(outcome, passed=False, evidence=evidence)


def _failures(case: Case, episode: Episode, outcomes: Mapping[int, CheckResult]) -> tuple[str, ...]:
    missed = {position: outcome for position, outcome in outcomes.items() if not outcome.passed}
    needs = [tools for outcome in missed.values() for tools in outcome.needs]
    calls = [call for call in episode.tool_calls if call.name not in FINDER_TOOLS]
    reachable = {*episode.offered_tools, *(call.name for call in calls if call.failure != "not_offered")}
    # Outside retrieval, a task's own tools are always on offer.
    locked = set(case.task.tools) - reachable
    tools_mattered = bool(needs) or (not outcomes and bool(case.task.tools))
    seen = {
        "answered with no tool": episode.stop_reason == "answered" and not calls and tools_mattered,
        "needed tool never retrieved": any(locked & set(tools) and not reachable & set(tools) for tools in needs),
        "invalid arguments": any(call.failure == "invalid_arguments" for call in episode.tool_calls),
        "format error": episode.format_errors > 0 or episode.stop_reason == "format_errors",
        "limit hit": episode.stop_reason in _LIMITS or any(call.failure == "limit" for call in episode.tool_calls),
        "preference ignored": any(
            outcome.against_preference and case.task.key_points[position].dimension == "personalization"
            for position, outcome in missed.items()
        ),
        "unwanted action": any(outcome.unwanted for outcome in missed.values()),
    }
    return (*(kind for kind, happened in seen.items() if happened), *dialogue_failures(missed.values()))
