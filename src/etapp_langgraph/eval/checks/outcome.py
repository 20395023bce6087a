"""What one check found."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class CheckResult:
    passed: bool
    evidence: str
    earned: bool = False
    """It passed by something that the agent did or said, not only by what it left alone."""
    wrote: bool = False
    """It passed by a write, so its negation is an unwanted action."""
    unwanted: bool = False
    against_preference: bool = False
    """The agent acted or recommended, with a value that this user's memory rules out."""
    needs: tuple[tuple[str, ...], ...] = ()
    """For each step that was never taken, the tools that could have taken it."""
