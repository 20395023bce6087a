"""The marks and scores that one scorer gave to one episode."""

from typing import Literal

from etapp_langgraph.schema.base import Data, JsonDict
from etapp_langgraph.schema.episode import FORMAT_VERSION, Usage

CHECKS = "checks"
REFUSAL_RECALL = "refusal_recall"
"""The only dimension that is scored for a request that the agent should decline."""

UNKNOWN_TOOLS = "unknown_tools"
"""The key in a checks verdict's `details` for the tools that kept its answer from being compared with its calls."""

Basis = Literal["deeds", "words", "reader"]
MisreportKind = Literal["not_done", "differs", "result"]


class Mark(Data):
    key_point: int
    """The key point's position in the case, counted from 0."""
    dimension: str
    text: str
    mark: Literal[0, 1, 2]
    """Missed, partly met or met. A check gives 0 or 2."""
    reason: str
    evidence: str = ""
    basis: Basis | None = None
    """What a check's mark rests on: the agent's calls, the words of its answer, or a reader's reading of the answer."""
    wanted: str = ""
    """For a missed check, what would have met it, with this persona's values."""
    got: str = ""
    """For a missed check, what the agent did or said instead."""


class Misreport(Data):
    """Something that the agent told the user, and that its own calls contradict."""

    kind: MisreportKind
    """It claimed an action that no call shows, misstated a detail of an action, or misstated a tool's result."""
    sentence: str
    """The agent's words."""
    log: str
    """What the calls show instead."""
    exchange: int = 0
    """The position of the reply in the episode, counted from 0."""


class Verdict(Data):
    format_version: int = FORMAT_VERSION
    case_id: str
    trial: int = 0
    judge: str
    """"checks", or the name of a model judge."""
    marks: tuple[Mark, ...] = ()
    scores: dict[str, float | None] | None = None
    """By dimension: 0-1 from checks, 0-5 from a judge. A dimension with nothing to measure is None."""
    unscored: str | None = None
    """Why `scores` is None."""
    failures: tuple[str, ...] = ()
    """The kinds of failure seen, in plain words, such as "invalid arguments"."""
    misreports: tuple[Misreport, ...] = ()
    """Found by the checks alone. Each counts as one more missed check of Procedure."""
    details: JsonDict = {}
    usage: Usage = Usage()
