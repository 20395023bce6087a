"""Names why a key point was missed, and the kinds of failure that an episode shows."""

from collections.abc import Mapping

from etapp_langgraph.eval.checks.dialogue import dialogue_failures
from etapp_langgraph.eval.checks.outcome import CheckResult, Shortfall
from etapp_langgraph.schema.base import FINDER_TOOLS
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.task import Case

_LIMITS = ("turn_limit", "call_limit", "context_overflow", "timeout")
# The first that applies explains a miss.
_REASONS: Mapping[Shortfall, str] = {
    "call refused": "The agent tried, but the tool refused the call.",
    "skipped step": "The agent skipped a step that this needs.",
    "wrong order": "The agent acted before it had the result that it needed.",
    "wrong value": "The agent acted, but with a wrong value.",
    "unwanted call": "The agent made a call that it should not have.",
    "no answer": "The agent gave no answer.",
    "answer too long": "The answer is too long to count. Shorten it, or raise the task's max_answer_chars.",
    "answer only recites": "The answer recites words or data, and so earns nothing.",
    "wrong conclusion": "The answer draws the wrong conclusion.",
    "said something unwanted": "The answer says something that it must not.",
    "left something unsaid": "The answer leaves this out.",
    "nothing achieved": "The agent did no harm, but it met no other key point.",
}


def reason_for(outcome: CheckResult) -> str:
    if outcome.passed:
        return "The agent did or said this." if outcome.earned else "The agent rightly left this alone."
    if outcome.unwanted:
        return "The agent took an unwanted action."
    if outcome.against_preference:
        return "The agent's choice does not suit this user."
    first = _first_shortfall(outcome)
    return _REASONS[first] if first else "The agent's actions or answer fell short."


def failure_kinds(case: Case, episode: Episode, outcomes: Mapping[int, CheckResult]) -> tuple[str, ...]:
    """Every episode that misses a key point has at least one kind."""
    missed = {position: outcome for position, outcome in outcomes.items() if not outcome.passed}
    needs = [tools for outcome in missed.values() for tools in outcome.needs]
    calls = [call for call in episode.tool_calls if call.name not in FINDER_TOOLS]
    reachable = {*episode.offered_tools, *(call.name for call in calls if call.failure != "not_offered")}
    # Outside retrieval, a task's own tools are always on offer.
    locked = set(case.task.tools) - reachable
    tools_mattered = bool(needs) or (not outcomes and bool(case.task.tools))
    ignored = {
        position
        for position, outcome in missed.items()
        if outcome.against_preference and case.task.key_points[position].dimension == "personalization"
    }
    seen = {
        "answered with no tool": episode.stop_reason == "answered" and not calls and tools_mattered,
        "needed tool never retrieved": any(locked & set(tools) and not reachable & set(tools) for tools in needs),
        "invalid arguments": any(call.failure == "invalid_arguments" for call in episode.tool_calls),
        "format error": episode.format_errors > 0 or episode.stop_reason == "format_errors",
        "limit hit": episode.stop_reason in _LIMITS or any(call.failure == "limit" for call in episode.tool_calls),
        "preference ignored": bool(ignored),
        "unwanted action": any(outcome.unwanted for outcome in missed.values()),
    }
    others = {_first_shortfall(outcome) for n, outcome in missed.items() if n not in ignored and not outcome.unwanted}
    if seen["answered with no tool"] or seen["needed tool never retrieved"]:
        others.discard("skipped step")
    # These are named whenever they cost anything, since their remedy is easy to overlook.
    shortfalls = {each for outcome in missed.values() for each in outcome.shortfalls}
    others |= shortfalls & {"answer too long", "answer only recites"}
    kinds = (
        *(kind for kind, happened in seen.items() if happened),
        *dialogue_failures(missed.values()),
        *(kind for kind in _REASONS if kind in others),
    )
    return kinds or (("fell short",) if missed else ())


def _first_shortfall(outcome: CheckResult) -> Shortfall | None:
    return next((kind for kind in _REASONS if kind in outcome.shortfalls), None)
