"""A case's conversations, with one persona's details filled in and the unrelated conversations in place."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import pairwise
from typing import Any

from etapp_langgraph.schema.task import (
    WHOLE_SCENARIO,
    Approval,
    Conversation,
    FollowUp,
    HiddenFact,
    Prompting,
    SetupStep,
    Solution,
)
from etapp_langgraph.suites.small_talk import small_talk
from etapp_langgraph.suites.values.fields import Unresolved, as_list, as_moment, to_words
from etapp_langgraph.suites.values.matchers import row_matches
from etapp_langgraph.suites.values.scope import Scope

MAX_UNRELATED = 2000
_WAKING_HOURS = range(8, 22)
_SLOT = timedelta(minutes=10)


@dataclass(frozen=True)
class Part:
    """A conversation's opening or one of its follow-ups, with what the user knows from then on."""

    name: str
    text: str
    facts: tuple[HiddenFact, ...] = ()
    approvals: tuple[Approval, ...] = ()
    solution: Solution | None = None
    """As written, so that a flawed agent can fill it in with its own values."""
    after: str | None = None


@dataclass(frozen=True)
class PlannedConversation:
    name: str
    time: datetime
    location: str
    parts: tuple[Part, ...]
    is_event: bool = False
    setup: tuple[SetupStep, ...] = ()
    stated: str = ""
    patience: int = 5
    unrelated: bool = False
    checked: bool = False


def conversation_name(position: int, conversation: Conversation) -> str:
    return conversation.name or f"conversation-{position + 1}"


def own_conversations(scope: Scope) -> list[PlannedConversation]:
    """The task's own conversations for this persona. A task with a plain request has one."""
    task = scope.task
    if not task.conversations:
        opening = Part("request", scope.text(task.request), solution=task.solution)
        return [PlannedConversation(opening.name, scope.now, scope.named("location"), (opening,), checked=True)]
    looked_at = {point.in_ or last_name(scope) for point in task.key_points}
    return [_planned(scope, name, conversation, looked_at) for name, conversation in _held(scope)]


def all_conversations(scope: Scope, unrelated: int | None = None) -> Iterator[PlannedConversation]:
    """The task's own conversations, with the unrelated ones shared evenly among the gaps between them."""
    own = own_conversations(scope)
    count = scope.task.unrelated if unrelated is None else unrelated
    gaps, made = len(own) - 1, 0
    yield own[0]
    for gap, (before, after) in enumerate(pairwise(own), 1):
        for moment in _moments(before.time, after.time, count * gap // gaps - made):
            made += 1
            yield _unrelated(scope, made, moment, before.location)
        yield after


def last_name(scope: Scope) -> str:
    return _held(scope)[-1][0]


def approvals_of(scope: Scope) -> dict[str, Approval]:
    """The approvals that apply to this persona, by name."""
    parts = (part for _, conversation in _held(scope) for part in (conversation, *conversation.follow_ups))
    return {approval.name: approval for part in parts for approval in part.approvals if scope.holds(approval.if_)}


def covers(scope: Scope, approval: Approval, tool: str, args: Mapping[str, Any]) -> bool:
    return tool in approval.tools and row_matches(dict(args), scope.where(approval.where))


def _held(scope: Scope) -> list[tuple[str, Conversation]]:
    written = enumerate(scope.task.conversations)
    held = [
        (conversation_name(n, conversation), conversation)
        for n, conversation in written
        if scope.holds(conversation.if_)
    ]
    if not held:
        raise Unresolved("the 'if' of every conversation fails, so nothing would happen.")
    return held


def _planned(scope: Scope, name: str, written: Conversation, looked_at: set[str]) -> PlannedConversation:
    parts = [_part(scope, name, written.request or written.event, written)]
    for n, follow_up in enumerate(written.follow_ups, 1):
        if scope.holds(follow_up.if_):
            parts.append(_part(scope, follow_up.name or f"{name}/follow-up-{n}", follow_up.say, follow_up))
    return PlannedConversation(
        name,
        _time(scope, written.time),
        scope.text(written.location) if written.location else scope.named("location"),
        tuple(parts),
        is_event=bool(written.event),
        setup=tuple(step for step in written.setup if scope.holds(step.if_)),
        stated=scope.text(written.stated),
        patience=written.patience,
        checked=not looked_at.isdisjoint({WHOLE_SCENARIO, *(part.name for part in parts)}),
    )


def _part(scope: Scope, name: str, wordings: Sequence[str], written: Prompting) -> Part:
    def filled(item: HiddenFact | Approval) -> dict[str, Any]:
        cues = tuple(to_words(cue) for cue in as_list(scope.resolve(list(item.cues))))
        return {"cues": cues, "asks": tuple(map(scope.text, item.asks)), "answer": scope.text(item.answer)}

    return Part(
        name,
        scope.text(scope.draw(name).pick(wordings)),
        tuple(
            fact.model_copy(update={**filled(fact), "about": scope.text(fact.about)})
            for fact in written.facts
            if scope.holds(fact.if_)
        ),
        tuple(
            approval.model_copy(update={**filled(approval), "granted": scope.holds(approval.granted)})
            for approval in written.approvals
            if scope.holds(approval.if_)
        ),
        written.solution,
        written.after if isinstance(written, FollowUp) else None,
    )


def _time(scope: Scope, written: str | None) -> datetime:
    moment = scope.now if written is None else as_moment(scope.resolve(written))
    if isinstance(moment, time):
        return datetime.combine(scope.now.date(), moment)
    if not isinstance(moment, datetime):
        raise Unresolved(f"'time' needs a time of day, as in \"$today-2d 08:30\", but {written!r} gives none.")
    return moment


def _moments(start: datetime, end: datetime, count: int) -> list[datetime]:
    """Times spread evenly over the waking hours between two others."""
    slots = [start + _SLOT * n for n in range(1, (end - start) // _SLOT if count else 0)]
    slots = [slot for slot in slots if slot.hour in _WAKING_HOURS] or slots or [start]
    return [slots[(2 * n + 1) * len(slots) // (2 * count)] for n in range(count)]


def _unrelated(scope: Scope, number: int, moment: datetime, location: str) -> PlannedConversation:
    # Each has a generator of its own, so that their number cannot change any value of the task.
    name, own = f"unrelated-{number}", scope.task.unrelated_requests
    random = scope.draw(name)
    text = scope.text(random.pick(own)) if own else small_talk(scope.draw("unrelated"), number, random)
    return PlannedConversation(name, moment, location, (Part(name, text),), unrelated=True)
