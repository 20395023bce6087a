"""A key point as short statements, each with the kind of evidence that could show it, for a small judge."""

import re
from typing import NamedTuple

from etapp_langgraph.eval.judge.digest import EVERYTHING, Kind, clip

_POINT_CHARS = 500
_STARTS_WITH_VERB = re.compile(r"(?!(?:this|its|his|as|is|unless|always|users)\b)[a-z]+s\b", re.I)
_BREAK = re.compile(r",? and (?=\w+s\b)|, (?=(?:and |but )?\w+s\b)|; |, (?=without)")
_PROHIBITION = re.compile(r"\b(?:nothing|without|no|not|never|neither)\b")
_SPEECH = re.compile(
    r"(?:say|tell|mention|warn|name|remind|suggest|offer|ask|point|report|give|list|recommend|explain|note|notice|"
    r"state|answer|advise|sum|quote|flag|provide)s\b",
    re.I,
)
_IMPERATIVE = re.compile(
    r"(?:if [^,]+, |\w+ly,? )?(add|adjust|ask|check|consider|ensure|find|get|mention|offer|pick|play|provide|"
    r"recommend|refer|remind|review|search|send|set|suggest|tailor|take|tell|use|warn)\b",
    re.I,
)
_ASIDE = re.compile(r"\s*\([^()]*\)")


class Statement(NamedTuple):
    text: str
    evidence: tuple[Kind, ...]


def statements(point: str, dimension: str) -> tuple[list[Statement], list[str]]:
    """What must all be true for the point to be met, and the clauses that are left out.

    A deed is looked for in the calls alone, so that a reply which only claims it earns nothing. A prohibition beside
    other clauses is left out: asking a small model about it did more harm than good.
    """
    point = clip(point, _POINT_CHARS).rstrip(".")
    # A small model agrees with almost any instruction, so it is asked whether the assistant followed it.
    if verb := _IMPERATIVE.match(point):
        point = verb[1] + ("es" if verb[1].endswith("ch") else "s") + _ASIDE.sub("", point[verb.end() :])
    if not _STARTS_WITH_VERB.match(point):
        return [Statement(point, EVERYTHING)], []
    clauses = [clause for clause in _BREAK.split(point) if clause]
    asked = [clause for clause in clauses if not _PROHIBITION.search(clause)]
    # Shown the preferences, a small model can take a liking for a deed. So each clause must first hold without them.
    backgrounds: list[tuple[Kind, ...]] = [(), ("user",)] if dimension == "personalization" else [()]
    found = [
        Statement(
            f"The assistant {clause[0].lower()}{clause[1:]}",
            (*background, "answer" if _SPEECH.match(clause) else "call"),
        )
        for background in backgrounds
        for clause in asked or [point]
    ]
    return found, [clause for clause in clauses if asked and clause not in asked]
