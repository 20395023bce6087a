"""Decides from its words alone whether an answer draws a conclusion, draws the opposite one, or does both."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from etapp_langgraph.suites.values.wording import Prose

Choice = Literal["right", "wrong", "both", "silent"]


@dataclass(frozen=True)
class ClaimMatch:
    choice: Choice
    confidence: float
    """How sure the choice is, from 0.5 to 1. It ranks the kinds of evidence, and is not a measured probability."""
    sentences: tuple[str, ...] = ()
    """The sentences that decided it, as the answer wrote them."""
    on_topic: tuple[str, ...] = ()
    """Every sentence that touches the topic, in the answer's order."""


def match_claim(text: str, right: list[Any], wrong: list[Any], about: list[Any]) -> ClaimMatch:
    sentences = [(each, Prose(each)) for each in re.split(r"(?<=[.!?])\s+|\n+", text) if each.strip()]
    pro = [each for each, prose in sentences if prose.states({"one_of": right, "stance": "affirmed"})]
    topic = [each for each, prose in sentences if prose.states({"one_of": [*right, *(about or wrong)]})]
    con = [each for each in topic if Prose(each).states({"one_of": wrong, "stance": "affirmed"})]
    if pro:
        return ClaimMatch("both" if con else "right", 0.6 if con else 0.8, (*pro, *con), tuple(topic))
    return ClaimMatch("wrong" if con else "silent", 0.9 if con or not topic else 0.6, tuple(con), tuple(topic))
