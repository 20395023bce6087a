"""What `validate_suite` found."""

from etapp_langgraph.schema.base import Data


class AgentScores(Data):
    """One scripted agent's mean check scores, and the bound that they must keep."""

    agent: str
    scores: dict[str, float | None]
    bound: str
    holds: bool


class Content(Data):
    personas: int
    tasks: int
    cases: int
    tools_used: int
    tools: int
    key_points: int
    checked_key_points: int
    tasks_checked_in_every_dimension: int
    tasks_with_reference: int
    tags: dict[str, int]


class Validation(Data):
    suite: str
    version: str
    fingerprint: str
    content: Content
    rows: tuple[AgentScores, ...]
    mutated_checks: int
    """The checks, counted once for each persona, that a reference passed and mutations were tried on."""
    failed_by_mutation: int
    problems: tuple[str, ...]
    """Each bound that does not hold, with examples."""
    notes: tuple[str, ...]
    """What could not be measured."""

    @property
    def ok(self) -> bool:
        return not self.problems
