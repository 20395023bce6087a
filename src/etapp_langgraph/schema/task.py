"""Tasks, their key points and reference solutions, and the cases made from them."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from etapp_langgraph.schema.base import Data, Dimension, Timestamp
from etapp_langgraph.schema.checks import Check, Names, Written
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.schema.replay import RecordedTool
from etapp_langgraph.schema.values import Condition, Definition, Matcher, Value, ValueName

WHOLE_SCENARIO = "all"

Topic = Literal[
    "person", "address", "day", "time", "duration", "place", "budget", "number", "choice", "content", "level", "diet"
]
Mistake = Literal["never-ask", "no-memory", "first-said-wins", "last-mention-wins"]


class KeyPoint(Data):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    dimension: Dimension
    text: str
    check: Check | None = None
    in_: str | None = Field(None, alias="in")
    """The conversation or follow-up that the check looks at, or "all". The default is the last conversation."""
    until: str | None = None
    """A follow-up. The check sees only what happened before the user said it."""


class SetupStep(Written):
    """One edit of the world before the agent starts. `add`, `update` or `remove` names the table."""

    add: str | None = None
    update: str | None = None
    remove: str | None = None
    where: dict[str, Matcher] = {}
    row: dict[str, Value] = {}
    """The new row, or the fields to update."""
    clash: bool = False
    """Keep the events that an added event overlaps. Otherwise it replaces them."""
    if_: Condition = Field(None, alias="if")

    @property
    def table(self) -> str:
        return self.add or self.update or self.remove or ""

    @model_validator(mode="after")
    def _one_edit(self) -> Self:
        if [self.add, self.update, self.remove].count(None) != 2:
            raise ValueError("A set-up step names its table under exactly one of add, update and remove.")
        if bool(self.row) == bool(self.remove):
            raise ValueError("'add' and 'update' need a 'row'; 'remove' takes none.")
        if self.add and self.where:
            raise ValueError("'add' takes no 'where'.")
        return self


class SolutionCall(Written):
    tool: str
    args: dict[str, Value] = {}
    event: dict[str, Matcher] = {}
    """Finds `event_id` in the calendar as it is at the call, for an event that the solution added earlier."""
    if_: Condition = Field(None, alias="if")


class SolutionTurn(Written):
    thought: str = ""
    calls: tuple[SolutionCall, ...] = Field(min_length=1)


class Solution(Written):
    """A reference solution. It shows that the task's checks can be passed, and agents never see it."""

    turns: tuple[SolutionTurn, ...] = ()
    thought: str = ""
    """The last thought, before the answer."""
    answer: str


class HiddenFact(Written):
    """Something that the user says only when asked about it."""

    name: str
    about: str
    """What a question for it would be about, without the answer. A model that plays the user reads this."""
    topics: Annotated[tuple[Topic, ...], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)] = ()
    cues: tuple[Value, ...] = ()
    """Words or phrases, any of which shows that a question is about this."""
    asks: Names = Field(min_length=1)
    """Ways to ask for it. The reference agent uses the first."""
    answer: str
    known: bool = False
    """The agent has been told this already, or can look it up, so asking for it is needless."""
    optional: bool = False
    """The work can be done without it. The user answers, but it counts as one needless question."""
    if_: Condition = Field(None, alias="if")

    @property
    def is_needed(self) -> bool:
        """Whether the agent has to ask for it."""
        return not (self.known or self.optional)


class Approval(Written):
    """Calls that need the user's yes first, and what the user decides."""

    name: str
    tools: Names = Field(min_length=1)
    where: dict[str, Matcher] = {}
    """Limits it to the calls with these arguments."""
    granted: Value
    """True, false or a condition."""
    cues: tuple[Value, ...] = ()
    asks: Names = ()
    answer: str = ""
    if_: Condition = Field(None, alias="if")


class Prompting(Written):
    """What a conversation's opening and its follow-ups have in common."""

    name: str = ""
    facts: tuple[HiddenFact, ...] = ()
    approvals: tuple[Approval, ...] = ()
    solution: Solution | None = None
    if_: Condition = Field(None, alias="if")


class FollowUp(Prompting):
    """What the user says next without being asked: a correction, a change of mind or a further request."""

    say: Names = Field(min_length=1)
    """One wording, or several of which the seed picks one."""
    after: str | None = None
    """A hidden fact. The user says this only if that fact was disclosed."""


class Conversation(Prompting):
    """One thread, which opens with a request or with an event."""

    request: Names = ()
    """One wording, or several of which the seed picks one."""
    event: Names = ()
    time: str | None = None
    """The default is the task's `$now`."""
    location: str | None = None
    setup: tuple[SetupStep, ...] = ()
    """Edits of the world as earlier conversations have left it."""
    stated: str = ""
    """What a perfect memory would tell the agent at this moment."""
    follow_ups: tuple[FollowUp, ...] = ()
    patience: int = Field(5, ge=0)
    """The user gives up after more needless questions than this."""

    @model_validator(mode="after")
    def _one_opening(self) -> Self:
        if bool(self.request) == bool(self.event):
            raise ValueError("A conversation opens with exactly one of 'request' and 'event'.")
        return self


class Task(Data):
    id: str
    request: str = ""
    """Empty if the task has `conversations`."""
    now: Timestamp
    at: str | None = None
    """A time of day that replaces the one in `now`. It may refer to the persona, such as their waking time."""
    location: str = "Home"
    tools: tuple[str, ...]
    """The tools that the agent is offered in the "given" setting."""
    key_points: tuple[KeyPoint, ...]
    tags: tuple[str, ...] = ()
    values: dict[ValueName, Definition] = {}
    setup: tuple[SetupStep, ...] = ()
    solution: Solution | None = None
    max_answer_chars: int = Field(3000, ge=1)
    """A longer answer fails every `said` check, so that an agent cannot pass by pasting everything."""
    conversations: tuple[Conversation, ...] = ()
    kind: str | None = None
    """Scores are also reported by kind."""
    personas: Names = ()
    """Only these personas get the task. The default is all of them."""
    only_if: Condition | None = None
    about_user: dict[str, Value] = {}
    """Added to the profile that the agent is shown."""
    show_preferences: bool = True
    unrelated: int = Field(0, ge=0)
    """The number of unrelated conversations that lie between the task's own."""
    unrelated_requests: tuple[str, ...] = ()
    mistakes: dict[Mistake, dict[ValueName, Definition]] = {}
    """For each flawed agent that the task should catch, the values that such an agent would get wrong."""
    twin_of: str | None = None
    """The task that this one resembles, but for the fact that no help is needed."""
    replay: dict[str, RecordedTool] = {}
    """Tools that answer from a recording in this task."""
    seed: int = 0
    """Decides the values that are drawn."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if self.conversations and (self.request or self.solution):
            raise ValueError("With 'conversations', each request and solution goes inside its conversation.")
        return self

    @property
    def has_solution(self) -> bool:
        """Whether the reference agent can play it."""
        return self.solution is not None or any(
            part.solution for conversation in self.conversations for part in (conversation, *conversation.follow_ups)
        )


class Case(Data):
    """One task for one persona."""

    id: str
    task: Task
    """The task, with `now` and `location` resolved for this persona."""
    persona: Persona
    request: str
    """The request, or the opening of the last conversation, with this persona's details filled in."""
