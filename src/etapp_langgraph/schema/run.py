"""The settings and case descriptions saved in a run folder, so that it can be read and judged without its suite."""

from etapp_langgraph.schema.base import Data, JsonDict
from etapp_langgraph.schema.episode import FORMAT_VERSION

AGENT_SOURCE = "agent_source"
"""The setting that holds a digest of a user's own agent."""
KIND = "kind"
"""Where a case card and a summary keep a task's kind, among their `groups`."""

CHECKS_VERSION = 2
"""Raise it with any change to the way that ETAPP's checks are decided that can move a score."""


class CardPoint(Data):
    dimension: str
    text: str
    checked: bool = False
    conversation: str | None = None
    """In a scenario, the conversation or follow-up that it is about, or "all"."""


class ReferenceCall(Data):
    name: str
    args: JsonDict


class ReferenceReply(Data):
    """What the reference solution does about one request, event or follow-up."""

    conversation: str | None = None
    """In a scenario, the conversation that it belongs to."""
    follow_up: str = ""
    """The user's words, if they are not the opening of the conversation."""
    asks: tuple[tuple[str, str], ...] = ()
    """Each question that it puts first, with the user's answer."""
    calls: tuple[ReferenceCall, ...] = ()
    answer: str = ""
    """Empty for silence."""


class CaseCard(Data):
    """The saved description of a case: everything that judges and reports need to know about it."""

    format_version: int = FORMAT_VERSION
    case_id: str
    task_id: str
    """Cases that share it are not independent: statistics cluster by it."""
    persona: str
    request: str
    situation: JsonDict = {}
    """The time, the place and other facts about the user's present situation."""
    profile: JsonDict = {}
    preferences: dict[str, JsonDict] = {}
    preference_tools: dict[str, tuple[str, ...]] = {}
    """The tools that each preference category belongs to."""
    needed_tools: tuple[str, ...] = ()
    key_points: tuple[CardPoint, ...] = ()
    groups: dict[str, tuple[str, ...]] = {}
    """Labels to break scores down by, such as {"tool category": ["music"]}."""
    needs_help: bool | None = None
    """For a case that ends with an event: whether the agent should speak or act."""
    stated: str = ""
    """What the agent should have remembered by the last conversation."""
    fingerprint: str = ""
    """Changes with the case's task, checks, persona or world, but not with other tasks. Format 1 has none."""
    reference: tuple[ReferenceReply, ...] = ()
    """The reference solution, for the report alone. It never goes to an agent, a judge or a reader."""


class SuiteInfo(Data):
    name: str
    version: str
    fingerprint: str
    source: str | None = None
    """The name or path that `load_suite` takes. None for a suite built in code."""
    seed: int = 0
    """The seed of its drawn values, for `Suite.with_seed`."""


class JudgeInfo(Data):
    name: str
    settings: JsonDict = {}
    note: str | None = None
    """A caveat to show beside its scores."""


class Price(Data):
    """The price of a million tokens, in the user's currency."""

    input: float
    output: float
    cached_input: float | None = None
    """For input tokens that the provider read from its own prompt cache. None is the price of any input."""

    def cost(self, input_tokens: int, output_tokens: int, provider_cached_tokens: int) -> float:
        """`provider_cached_tokens` is a part of `input_tokens`."""
        saving = 0.0 if self.cached_input is None else provider_cached_tokens * (self.input - self.cached_input)
        return (input_tokens * self.input + output_tokens * self.output - saving) / 1e6


class Manifest(Data):
    """The contents of run.json."""

    format_version: int = FORMAT_VERSION
    benchmark: str = "etapp"
    dimensions: tuple[str, ...]
    suite: SuiteInfo
    settings: JsonDict
    """Everything else that affects episodes. A run resumes only if this is unchanged."""
    cases: int
    scenarios: int = 0
    """How many of the cases have conversations."""
    left_out: dict[str, tuple[str, ...]] = {}
    """Each task that was not run, with the tools that the agent lacks for it."""
    trials: int = 1
    checks_version: int = 1
    """The `CHECKS_VERSION` that marked the episodes. Scores from different versions cannot be compared."""
    judges: tuple[JudgeInfo, ...] = ()
    """The model judges; the first is the summary's `judge`."""
    notes: tuple[str, ...] = ()
    """Caveats to show with the scores, such as that substitute catalogues were used."""
    adaptations: tuple[str, ...] = ()
    """Request parameters that a server refused, and what was sent in their place."""
    prices: dict[str, Price] = {}
    """The prices of the two models, under the keys "agent" and "judge"."""
    versions: dict[str, str] = {}
    created: str = ""
