"""Describes a case's reference solution for the run folder, so that the report can show it beside a transcript."""

from collections.abc import Iterator

from etapp_langgraph.agents.scenario_scripts import request_for
from etapp_langgraph.schema.dialogue import is_silence
from etapp_langgraph.schema.run import CaseCard, ReferenceCall, ReferenceReply
from etapp_langgraph.schema.task import Case, SolutionCall
from etapp_langgraph.schema.text import listed
from etapp_langgraph.suites.scenario import Part, own_conversations
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.suites.values.fields import Unresolved
from etapp_langgraph.suites.values.matchers import describe_matcher


def with_reference(suite: Suite, card: CaseCard) -> CaseCard:
    try:
        return card.model_copy(update={"reference": tuple(_replies(suite, suite.case(card.case_id)))})
    except Unresolved:
        return card  # No score depends on the solution, and `etapp suite validate` reports a broken one.


def _replies(suite: Suite, case: Case) -> Iterator[ReferenceReply]:
    scope = suite.scope(case)
    for conversation in own_conversations(scope):
        for part in conversation.parts:
            if part.solution is None:
                continue
            solution = scope.solution(part.solution)
            yield ReferenceReply(
                conversation=conversation.name if case.task.conversations else None,
                follow_up="" if part is conversation.parts[0] else part.text,
                asks=tuple(_questions(part)),
                calls=tuple(_call(call) for turn in solution.turns for call in turn.calls),
                answer="" if is_silence(solution.answer) else solution.answer,
            )


def _questions(part: Part) -> Iterator[tuple[str, str]]:
    yield from ((fact.asks[0], fact.answer) for fact in part.facts if not fact.known)
    for approval in part.approvals:
        yield request_for(approval), f"{'Yes' if approval.granted else 'No'}. {approval.answer}".strip()


def _call(call: SolutionCall) -> ReferenceCall:
    if not call.event:
        return ReferenceCall(name=call.tool, args=call.args)
    which = listed([f"{field} {describe_matcher(matcher)}" for field, matcher in call.event.items()])
    return ReferenceCall(name=call.tool, args={**call.args, "event_id": f"that of the event with {which}"})
