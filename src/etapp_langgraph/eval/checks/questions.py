"""The questions that checks of meaning ask about an answer, and a reader's answers to them."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from etapp_langgraph.schema.text import compact_json, whole_characters
from etapp_langgraph.suites.values.claims import Choice, ClaimMatch


@dataclass(frozen=True)
class Question:
    """One `means` check, resolved for one persona and one answer."""

    text: str
    right: str
    wrong: tuple[str, ...]
    answer: str
    """The agent's answer, without pasted copies of the request or of a tool's result."""
    match: ClaimMatch
    """What the words alone say, with no model."""

    @cached_property
    def key(self) -> str:
        """The same for the same question about the same answer, in any process."""
        content = whole_characters(compact_json([self.text, self.right, self.wrong, self.answer]))
        return hashlib.sha256(content.encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Reading:
    """A reader's answer to a question. Only "right" passes."""

    choice: Choice
    evidence: str = ""
    """What the reader took the answer to say, such as the wrong reading that it chose."""
