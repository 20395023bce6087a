"""Comparing an answer with the calls behind it. This reads English wordings, and asks no model."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby

from etapp_langgraph.graphs.proactive.actions import (
    Action,
    admits_failure,
    claims_to_remember,
    clauses_of,
    in_words,
    is_question,
    unbacked_claims,
)
from etapp_langgraph.graphs.proactive.approval import WAITING, decision_on
from etapp_langgraph.graphs.proactive.conversation import AttemptedCall, Round
from etapp_langgraph.sandbox.search import terms
from etapp_langgraph.schema.text import compact_json

_CLOCK = re.compile(
    r"(?<![\d:])(\d{1,2})(?::(\d\d)(?::\d\d)?|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b| in the (morning|afternoon|evening))?",
    re.IGNORECASE,
)
_TIMESTAMP = re.compile(r"(?:\d{4}-\d\d-\d\d[ T]|^)\d\d:\d\d")
_LOOKS_BACK = re.compile(r"\b(?:earlier|already|before|previously|ago|yesterday)\b", re.IGNORECASE)
_NAME_OR_NUMBER = re.compile(r"(?<= )[A-Z][a-z]+|\d+")
_KEEPS = re.compile(r"\b(?:save|store|record|note|memory)s?\b")
_MEMORY_CHANGES = ("remember", "forget")
_CALL_CHARS = 200


def mismatches(answer: str, rounds: Sequence[Round], actions: Mapping[str, Action]) -> list[str]:
    """Where the answer and the calls differ, worded for the model."""
    made = [call for call in _changes(rounds[-1:], actions) if call.ok and call.name in actions]
    problems = [f"{name} did not succeed. Call it again, or say so." for name in unadmitted(answer, rounds, actions)]
    problems += false_claims(answer, rounds, actions)
    words, times = set(terms(answer)), _times(answer)
    for call in made:
        args = compact_json(call.args, default=str)
        values = " ".join(map(str, call.args.values()))
        called = {time for value in call.args.values() for time in _times(str(value), is_argument=True)}
        if times and called and not times & called:
            problems.append(f"Your times differ from those of your call {call.name} {args[:_CALL_CHARS]}.")
        elif not times & called and not words.intersection(terms(f"{in_words(call.name)} {values}")):
            problems.append(f"Tell the user about your call {call.name} {args[:_CALL_CHARS]}.")
    return problems


def unadmitted(answer: str, rounds: Sequence[Round], actions: Mapping[str, Action]) -> list[str]:
    """The tools with a call that failed or was held, and was not made good, if the answer admits to no failure."""
    if admits_failure(answer):
        return []
    calls = _changes(rounds[_request_start(rounds) :], actions)
    owed: Counter[str] = Counter()
    for _, group in groupby(calls, lambda call: call.reply):
        together = list(group)
        # A success makes good one failure of an earlier reply. The user has been told of a call that waited.
        owed -= Counter(call.name for call in together if call.ok or call.result == WAITING)
        failed = [call for call in together if not call.ok and call.result != WAITING]
        owed |= Counter(call.name for at, call in enumerate(failed) if call not in failed[:at])
    # The agent remembers unasked, so a refusal matters only if the answer says otherwise.
    kept_elsewhere = any(call.ok and _KEEPS.search(in_words(call.name)) for call in calls)
    if kept_elsewhere or not claims_to_remember(answer):
        del owed["remember"]
    return list(owed)


def false_claims(answer: str, rounds: Sequence[Round], actions: Mapping[str, Action]) -> list[str]:
    """An earlier request's calls back only a claim about the past that names nobody and nothing new."""
    start, request = _request_start(rounds), rounds[-1].text
    now, earlier = _written(rounds[start:], actions), _written(rounds[:start], actions)
    known = [round_.text for round_ in rounds[:start]]
    known += [f"{call.args} {call.result}" for call in _changes(rounds[:start], actions) if call.ok]
    new = set(in_words(request).split()).difference(in_words(" ".join(known)).split())
    looks_back = is_question(request) or _LOOKS_BACK.search(answer)
    problems = []
    for clause in clauses_of(answer):
        is_past = looks_back and new.isdisjoint(map(str.lower, _NAME_OR_NUMBER.findall(clause)))
        for claim in unbacked_claims(clause, now | earlier if is_past else now):
            hint = "" if claim in unbacked_claims(clause, earlier) else " If you mean an earlier call, say so."
            problems.append(f'You wrote "{claim}", but no call did that.{hint}')
    return problems


def _request_start(rounds: Sequence[Round]) -> int:
    """The round of the request that is being answered. A yes or no to a question of approval continues a request."""
    start = len(rounds) - 1
    while decision_on(rounds[start - 1], rounds[start])[0] != "unclear":
        start -= 1
    return start


def _written(rounds: Sequence[Round], actions: Mapping[str, Action]) -> set[str]:
    # "I've removed that" is true of a fact that was forgotten or replaced too.
    return {"delete" if call.name in _MEMORY_CHANGES else call.name for call in _changes(rounds, actions) if call.ok}


def _changes(rounds: Sequence[Round], actions: Mapping[str, Action]) -> list[AttemptedCall]:
    """The calls that would change the world or the memory."""
    names = {*_MEMORY_CHANGES, *(name for name, action in actions.items() if action.writes)}
    return [call for round_ in rounds for call in round_.attempts if call.name in names]


def _times(text: str, *, is_argument: bool = False) -> set[tuple[int, int]]:
    """On a 24-hour clock. "7:30" may be in either half of the day, but "07:30" and an argument's "10:30" may not."""
    exact = is_argument and _TIMESTAMP.search(text)
    times: set[tuple[int, int]] = set()
    for digits, minute, letter, part in _CLOCK.findall(text):
        hour = int(digits)
        if half := (letter or part).lower():
            hours = [hour % 12 + (0 if half in ("a", "morning") else 12)]
        else:
            hours = [hour % 24] if exact or hour > 12 or digits.startswith("0") else [hour % 12, hour % 12 + 12]
        times.update((one, int(minute or 0)) for one in hours)
    return times
