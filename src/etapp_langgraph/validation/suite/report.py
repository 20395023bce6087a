"""What `validate_suite` found."""

from collections.abc import Sequence

from etapp_langgraph.schema.base import Data

_EXAMPLES = 5


class AgentScores(Data):
    """One scripted agent's mean check scores, and the bound that they must keep."""

    agent: str
    scores: dict[str, float | None]
    bound: str
    holds: bool


class FlawedScores(Data):
    """One flawed agent's mean score on the scenarios that are meant to catch it, and on all of them."""

    agent: str
    cases: int
    on_those: float
    overall: float
    holds: bool


class ScenarioValidation(Data):
    """The figures for the cases that have conversations."""

    cases: int
    kinds: dict[str, int]
    twins: int
    reference: float
    agents: tuple[FlawedScores, ...]
    deeds: float
    """The share of key points whose checks read none of the agent's wording."""
    persona_matters: float | None
    """The share of cases in which the right action for another persona misses a key point."""
    example_questions: int
    misunderstood: int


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
    scenarios: ScenarioValidation | None = None

    @property
    def ok(self) -> bool:
        return not self.problems


def with_examples(headline: str, examples: Sequence[str]) -> str:
    more = [f"and {len(examples) - _EXAMPLES} more"] if len(examples) > _EXAMPLES else []
    return "\n  ".join([headline, *examples[:_EXAMPLES], *more])
