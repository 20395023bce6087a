"""Comparing an answer with the calls behind it. This reads English wordings, and asks no model."""

import re
from collections.abc import Mapping, Sequence

from etapp_langgraph.graphs.proactive.actions import Action, admits_failure, in_words, unbacked_claims
from etapp_langgraph.graphs.proactive.conversation import AttemptedCall, Round
from etapp_langgraph.sandbox.search import terms
from etapp_langgraph.schema.text import compact_json

_CLOCK = re.compile(r"(?<![\d:])(\d{1,2})(?::(\d\d)|(?= ?[ap]\.?m\b))", re.IGNORECASE)
_CALL_CHARS = 200


def mismatches(answer: str, rounds: Sequence[Round], actions: Mapping[str, Action]) -> list[str]:
    """Where the answer and the calls differ, worded for the model."""
    made = [call for call in _writes(rounds[-1], actions) if call.ok]
    problems = [f"{name} did not succeed. Call it again, or say so." for name in unadmitted(answer, rounds, actions)]
    problems += [f'You wrote "{claim}", but no call did that.' for claim in false_claims(answer, rounds, actions)]
    words, times = set(terms(answer)), _times(answer)
    for call in made:
        args = compact_json(call.args, default=str)
        values = " ".join(map(str, call.args.values()))
        if times and _times(values) and not times & _times(values):
            problems.append(f"Your times differ from those of your call {call.name} {args[:_CALL_CHARS]}.")
        elif not times & _times(values) and not words.intersection(terms(f"{in_words(call.name)} {values}")):
            problems.append(f"Tell the user about your call {call.name} {args[:_CALL_CHARS]}.")
    return problems


def unadmitted(answer: str, rounds: Sequence[Round], actions: Mapping[str, Action]) -> list[str]:
    """The tools whose last call failed or was held, if the answer admits to no failure."""
    last = {call.name: call for call in _writes(rounds[-1], actions)}
    return [] if admits_failure(answer) else [name for name, call in last.items() if not call.ok]


def false_claims(answer: str, rounds: Sequence[Round], actions: Mapping[str, Action]) -> list[str]:
    written = {call.name for round_ in rounds for call in _writes(round_, actions) if call.ok}
    # "I've removed that" is true of a forgotten fact too.
    if any(call.ok and call.name in ("remember", "forget") for call in rounds[-1].attempts):
        written.add("delete")
    return unbacked_claims(answer, written)


def _writes(round_: Round, actions: Mapping[str, Action]) -> list[AttemptedCall]:
    return [call for call in round_.attempts if call.name in actions and actions[call.name].writes]


def _times(text: str) -> set[tuple[int, int]]:
    """On a 12-hour clock, so that 15:00 equals 3 pm."""
    return {(int(hour) % 12, int(minute or 0)) for hour, minute in _CLOCK.findall(text)}
