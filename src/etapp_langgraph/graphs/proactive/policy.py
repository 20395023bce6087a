"""The proactive agent's decisions: what to tell the model, which calls to hold, and whether an answer may be sent."""

import re
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage

from etapp_langgraph.graphs import prompts
from etapp_langgraph.graphs.proactive.actions import Action, in_words
from etapp_langgraph.graphs.proactive.approval import WAITING, decision_on, question_about, waiting_in
from etapp_langgraph.graphs.proactive.conversation import AttemptedCall, rounds_of
from etapp_langgraph.graphs.proactive.review import mismatches, unadmitted
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.dialogue import SILENT, is_silence

_REVISED = "etapp_revised"
_MOST_REVISIONS = 2
_MOST_NAMED = 4
_LOOK = "Not run yet. First"
_REFUSED = "Not run: the user said no. Do not try it again."
_NOT_ASKED_FOR = "Not run: it cannot be undone, and nobody is here to approve it. Offer it in your answer."
_ENDS_SILENT = re.compile(rf"(?:^|[.!\n])[\W_]*{SILENT}[\W_]*$")

Reader = Callable[[str], Awaitable[str | None]]
"""Calls the named tool with no arguments, and returns its result. None if the call failed."""


class Policy:
    """The decisions at one point of a conversation.

    Args:
        messages: The conversation so far.
        actions: Every tool that could act on the world.
        offered: The names of those that the model can call now.
        can_ask: Whether anyone will answer a question.
    """

    def __init__(
        self, messages: Sequence[AnyMessage], actions: Mapping[str, Action], offered: Collection[str], *, can_ask: bool
    ) -> None:
        self._rounds, self._actions, self._can_ask = rounds_of(messages), actions, can_ask
        self._round = self._rounds[-1]
        self._offered = [action for name, action in actions.items() if name in offered]
        self._decision, self._decided = decision_on(*self._rounds[-2:])

    def instructions(self) -> str:
        parts = [prompts.PROACTIVE, prompts.CAN_ASK if self._can_ask else prompts.CANNOT_ASK]
        if self._can_ask and (final := [action.name for action in self._offered if action.irreversible]):
            parts.append(prompts.APPROVAL.format(tools=", ".join(final)))
        return "\n".join([*parts, prompts.EVENT] if self._round.is_event else parts)

    def own_reply(self) -> AIMessage | None:
        """The reply that takes no model: the request for approval, or the calls that the user has just approved."""
        if waiting := waiting_in(self._round):
            return AIMessage(question_about(waiting))
        if self._decision != "yes" or self._round.replies:
            return None
        numbered = enumerate(self._decided, sum(len(round_.attempts) for round_ in self._rounds))
        calls = [{"name": call.name, "args": call.args, "id": f"okay{number:05d}"} for number, call in numbered]
        return AIMessage("", tool_calls=calls)

    async def held(self, name: str, args: JsonDict, read: Reader) -> str | None:
        """The result for a call of the latest reply that must not run now. None lets it run.

        A reply's changes are held together, since one may make no sense without another.
        """
        call = AttemptedCall(name, args)
        if not self._writes(call):
            return None
        together = [
            AttemptedCall(one["name"], one["args"]) for reply in self._round.replies[-1:] for one in reply.tool_calls
        ]
        changes = [one for one in together if self._writes(one)] + ([] if call in together else [call])
        unapproved = [
            one
            for one in changes
            if self._actions[one.name].irreversible and not (self._is_approved(one) and changes.count(one) == 1)
        ]
        if self._decision == "no" and any(one in self._decided for one in unapproved):
            return _REFUSED if call in unapproved else "Not run: it came with a call that the user refused."
        if readers := self._unread(changes):
            return await _look_first(readers, together, read if call == changes[0] else None)
        if not unapproved:
            return None
        if self._can_ask:
            return WAITING
        return _NOT_ASKED_FOR if call in unapproved else "Not run: it came with a call that needs approval."

    def objection(self, draft: AIMessage, answer: str) -> list[AnyMessage]:
        """The messages that send an answer back to the model, or none. They do not stay in the conversation."""
        if sum(_REVISED in reply.response_metadata for reply in self._round.replies) >= _MOST_REVISIONS:
            return []
        problems = self._problems(self._spoken(answer))
        note = prompts.REVIEW.format(problems="\n".join(f"- {problem}" for problem in problems))
        return [draft, HumanMessage(note)] if problems else []

    def as_revised(self, reply: AIMessage) -> AIMessage:
        """Marks the reply to an objection, so that objections can be counted."""
        return reply.model_copy(update={"response_metadata": {**reply.response_metadata, _REVISED: True}})

    def final(self, answer: str) -> str:
        """The answer as it is sent. It names any change that failed and that the model would not admit to."""
        answer = self._spoken(answer)
        if not is_silence(answer) and (failed := unadmitted(answer, self._rounds, self._actions)):
            return f"{answer}\n\nNot done: {', '.join(map(in_words, failed))}."
        return answer

    def _spoken(self, answer: str) -> str:
        """Treat a reply to an event that ends in SILENT as silence, since small models give their reasons first."""
        return SILENT if self._round.is_event and _ENDS_SILENT.search(answer) else answer

    def _problems(self, answer: str) -> list[str]:
        attempts = self._round.attempts
        changed = any(call.ok and self._writes(call) for call in attempts)
        if self._round.is_event and is_silence(answer):
            return ["You changed something, so tell the user what."] if changed else []
        problems = mismatches(answer, self._rounds, self._actions)
        if self._round.is_event and not attempts and any(not action.writes for action in self._offered):
            problems.append(f"You have looked nothing up. Check that this is worth an interruption, or reply {SILENT}.")
        elif not self._can_ask and not self._round.is_event and not attempts and answer.rstrip().endswith("?"):
            problems.append("Nobody can answer a question. Look it up or choose sensibly, and do what was asked.")
        return problems

    def _writes(self, call: AttemptedCall) -> bool:
        return call.name in self._actions and self._actions[call.name].writes

    def _is_approved(self, call: AttemptedCall) -> bool:
        """An approval is good for one run. With nobody to ask, only the request itself can give one."""
        if not self._can_ask:
            repeats = any(earlier == call and earlier.ok for earlier in self._round.attempts)
            return not (repeats or self._round.is_event) and self._actions[call.name].is_asked_for(self._round.text)
        used = any(earlier == call and not earlier.result.startswith(_LOOK) for earlier in self._round.attempts)
        return self._decision in ("yes", "yes and more") and call in self._decided and not used

    def _unread(self, changes: Sequence[AttemptedCall]) -> list[Action]:
        """The read-only tools of the apps that these calls change, except apps that were read or held before."""
        # The round before counts too, since this one may only answer a question.
        earlier = [call for round_ in self._rounds[-2:] for call in round_.attempts if call.name in self._actions]
        looks = [call for call in earlier if not self._writes(call) or call.result.startswith(_LOOK)]
        seen = {self._actions[call.name].app for call in looks}
        apps = {self._actions[call.name].app for call in changes if call not in self._decided} - seen
        return [action for action in self._offered if action.app in apps and not action.writes]


async def _look_first(readers: Sequence[Action], together: Sequence[AttemptedCall], read: Reader | None) -> str:
    """The result of a change to an app that the model has not read.

    A small model that is told to look makes up what it saw, so code makes the calls that it can. Their results go into
    this text, because some providers refuse a history with calls that their model did not write.
    """
    asked = {call.name for call in together}
    names = [action.name for action in readers if action.name in asked]
    how = "read the result of" if names else "look at what it affects, with"
    unaided = [] if names or not read else [action.name for action in readers if action.reads_unaided]
    shown = {name: result for name in unaided[:_MOST_NAMED] if read and (result := await read(name))}
    names = names or [action.name for action in readers if action.name not in shown]
    lines = (
        [f"{_LOOK} read what it affects.", *(f"{name}: {result}" for name, result in shown.items())] if shown else []
    )
    if names:
        lines.append(f"{'Also' if shown else _LOOK} {how} {', '.join(names[:_MOST_NAMED])}.")
    return "\n".join([*lines, "Then make your call again, changed if need be, or tell the user why not."])
