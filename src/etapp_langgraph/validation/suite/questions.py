"""Measures how often the user with no model misunderstands the example questions that tasks give."""

from collections.abc import Iterator, Sequence

from etapp_langgraph.agents.user.understanding import UserState, understand
from etapp_langgraph.schema.task import Case
from etapp_langgraph.suites.scenario import PlannedConversation, own_conversations
from etapp_langgraph.suites.suite import Suite


def misunderstood_examples(suite: Suite, cases: Sequence[Case]) -> tuple[int, list[str]]:
    """The number of examples, for one persona of each task, and those that are not understood as meant."""
    one_each = {case.task.id: case for case in cases}.values()
    tried = [
        (
            f"{case.task.id}: {question!r} is about {meant}, but was taken for {', '.join(got) or 'no question'}",
            got == [meant],
        )
        for case in one_each
        for conversation in own_conversations(suite.scope(case))
        for question, meant, got in _examples(conversation)
    ]
    return len(tried), [text for text, right in tried if not right]


def _examples(conversation: PlannedConversation) -> Iterator[tuple[str, str, list[str]]]:
    for n, part in enumerate(conversation.parts):
        so_far = conversation.parts[: n + 1]
        request, earlier = " ".join(one.text for one in so_far), [fact for one in so_far[:-1] for fact in one.facts]
        for fact in part.facts:
            for question in fact.asks:
                # The user also matches against the examples, so the one under test is left out.
                without = fact.model_copy(update={"asks": tuple(other for other in fact.asks if other != question)})
                facts = [without if one is fact else one for one in part.facts]
                state = UserState(
                    request=request,
                    hidden=[one for one in facts if one.is_needed],
                    told=[*(one for one in facts if not one.is_needed), *earlier],
                    undecided=part.approvals,
                )
                yield question, fact.name, _taken_for(question, state)
        state = UserState(request=request, told=[*part.facts, *earlier], undecided=part.approvals)
        for approval in part.approvals:
            for question in approval.asks:
                yield question, approval.name, _taken_for(question, state)


def _taken_for(question: str, state: UserState) -> list[str]:
    """Two clauses about one fact get one answer."""
    return list(dict.fromkeys(one.name or one.kind for one in understand(question, state)))
