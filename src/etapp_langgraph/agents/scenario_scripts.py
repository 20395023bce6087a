"""The scripted agents of scenarios: the reference, and the reference with one flaw."""

from collections.abc import Mapping

from etapp_langgraph.schema.dialogue import SILENT
from etapp_langgraph.schema.task import Approval, Solution
from etapp_langgraph.suites.scenario import Part, own_conversations
from etapp_langgraph.suites.values.scope import Scope
from etapp_langgraph.tools.context import Position

FLAWED_AGENTS: Mapping[str, str] = {
    "never-ask": "never asks, and guesses",
    "ask-everything": "asks about everything",
    "no-memory": "remembers nothing",
    "first-said-wins": "keeps to what was said first",
    "last-mention-wins": "follows whatever was mentioned last",
    "always-speak": "speaks up at every event",
    "never-speak": "stays silent at every event",
}
"""Each one's name, and how it differs from the reference."""

_EVERYTHING = (
    "Who is this for?",
    "Which day?",
    "What time?",
    "How long should it take?",
    "Where?",
    "What is your budget?",
    "How many?",
    "What should the message say?",
    "What temperature or volume?",
    "Any allergies?",
    "What is the email address?",
    "What kind do you want?",
)
_ALERT = "Something has just come in that you may want to look at."


def scenario_script(agent: str, scope: Scope, position: Position, believed: Scope | None = None) -> Solution:
    """The next reply. The reference asks for the hidden facts, then for the approvals, and then acts.

    `believed` fills in the solution, if the agent takes the user for someone else.
    """
    found = ((one, part) for one in own_conversations(scope) for part in one.parts if part.name == position.part)
    conversation, part = next(found, (None, None))
    if conversation is None or part is None:
        return Solution(answer="Here is what I know about that.")
    if conversation.is_event and agent == "never-speak":
        return Solution(answer=SILENT)
    questions = [] if agent == "never-ask" else _questions(part)
    if agent == "ask-everything" and conversation.checked:
        questions = ["\n".join([*(fact.asks[0] for fact in part.facts), *_EVERYTHING]), *questions[-1:]]
    if position.answers < len(questions):
        return Solution(answer=questions[position.answers])
    if part.solution is None or position.answers > len(questions):
        script = Solution(answer=SILENT if conversation.is_event else "Noted.")
    else:
        # It gets a value wrong only where that is tested, since earlier on it had just been told.
        wrong = next(
            (values for name, values in scope.task.mistakes.items() if name == agent and conversation.checked), None
        )
        script = (scope.mistaken(wrong) if wrong else believed or scope).solution(part.solution)
    return Solution(answer=_ALERT) if agent == "always-speak" and script.answer == SILENT else script


def _questions(part: Part) -> list[str]:
    facts = [fact.asks[0] for fact in part.facts if fact.is_needed]
    return ["\n".join(group) for group in (facts, [request_for(one) for one in part.approvals]) if group]


def request_for(approval: Approval) -> str:
    return approval.asks[0] if approval.asks else "Shall I go ahead?"
