"""Tasks, their key points and reference solutions, and the cases made from them."""

from typing import Self

from pydantic import Field, model_validator

from etapp_langgraph.schema.base import Data, Dimension, Timestamp
from etapp_langgraph.schema.checks import Check, Written
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.schema.values import Condition, Definition, Matcher, Value, ValueName


class KeyPoint(Data):
    dimension: Dimension
    text: str
    check: Check | None = None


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


class Task(Data):
    id: str
    request: str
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


class Case(Data):
    """One task for one persona."""

    id: str
    task: Task
    """The task, with `now` and `location` resolved for this persona."""
    persona: Persona
    request: str
    """The task's request, with this persona's details filled in."""
