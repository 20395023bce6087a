"""The result of running one check."""

from dataclasses import dataclass

from etapp_langgraph.schema.verdict import Basis


@dataclass(frozen=True, slots=True)
class CheckResult:
    passed: bool
    evidence: str
    earned: bool = False
    """True if it passed because of something the agent did or said, and not because the agent did nothing."""
    wrote: bool = False
    """True if it passed because the agent changed data. Under `not`, that makes it an unwanted action."""
    unwanted: bool = False
    against_preference: bool = False
    """True if the agent used or recommended a value that conflicts with this user's profile or preferences."""
    needs: tuple[tuple[str, ...], ...] = ()
    """For each required step that the agent skipped, the tools that could have done it."""
    basis: Basis = "deeds"
    wanted: str = ""
    got: str = ""
