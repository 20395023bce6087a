"""An episode in few words, for a judge with a small window."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import log, sqrt
from typing import Any, Literal

from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.run import CaseCard
from etapp_langgraph.schema.text import stem

Kind = Literal["user", "call", "result", "answer"]
EVERYTHING: tuple[Kind, ...] = ("user", "call", "result", "answer")

_HEADINGS: dict[Kind, str] = {
    "user": "Known about the user:",
    "call": "What the assistant did:",
    "result": "What the tools returned:",
    "answer": "What the assistant replied:",
}
_IF_NONE: dict[Kind, str] = {"call": "It used no tool.", "answer": "It gave no reply."}
# Background must not crowd out, or pass for, what the assistant did.
_MOST_BACKGROUND = 3
_FACT_CHARS = 280
_COMMON = re.compile(
    r"the[a-z]{0,2}|and|for|with|that|this|from|should|assistant|users?|ha(?:s|ve)|are|was|will|can|any"
)


@dataclass(frozen=True)
class DigestLine:
    kind: Kind
    text: str


class EpisodeDigest:
    """Only calls that had a real result are in it. Thoughts, plans and check results are not."""

    def __init__(self, card: CaseCard, episode: Episode) -> None:
        self._request = clip(card.request)
        self._facts = list(dict.fromkeys(_facts(card, episode)))
        self._stems = {fact: _stems(fact.text) for fact in self._facts}
        self._spread = Counter(term for stems in self._stems.values() for term in stems)
        self.is_empty = not any(fact.kind in _IF_NONE for fact in self._facts)

    def about(
        self, topic: str, room: int, count: Callable[[str], int], kinds: Sequence[Kind] = EVERYTHING
    ) -> tuple[str, str]:
        """The account that bears most on `topic` and fits in `room` tokens, and the deed or words that bear most."""
        wanted = _stems(topic)
        relevance = {fact: self._relevance(fact, wanted) for fact in self._facts if fact.kind in kinds}
        ranked = sorted(relevance, key=lambda fact: -relevance[fact])
        # The best call and the best sentence come first, so that many of one kind cannot hide the other.
        leading = [first for kind in _IF_NONE if (first := next((f for f in ranked if f.kind == kind), None))]
        chosen: list[DigestLine] = []
        room -= count(self._render([], kinds))
        for fact in dict.fromkeys([*leading, *ranked]):
            background = fact.kind not in _IF_NONE
            if background and (not relevance[fact] or sum(f.kind == fact.kind for f in chosen) >= _MOST_BACKGROUND):
                continue
            if (
                size := count(f"{_HEADINGS[fact.kind]} {fact.text}" if background else fact.text)
            ) <= room or not chosen:
                chosen.append(fact)
                room -= size
        evidence = next(
            (fact.text for fact in ranked if fact in chosen and fact.kind in _IF_NONE and relevance[fact]), ""
        )
        return self._render(chosen, kinds), evidence

    def _relevance(self, fact: DigestLine, wanted: frozenset[str]) -> float:
        shared = sorted(self._stems[fact] & wanted)
        return sum(log(1 + len(self._facts) / self._spread[term]) for term in shared) / sqrt(len(self._stems[fact]) + 8)

    def _render(self, chosen: list[DigestLine], kinds: Sequence[Kind]) -> str:
        lines = [f"The user asked: {self._request}"] if kinds == EVERYTHING else []
        for kind in kinds:
            texts = [fact.text for fact in chosen if fact.kind == kind]
            if kind in _IF_NONE and not any(fact.kind == kind for fact in self._facts):
                texts = [_IF_NONE[kind]]
            if texts or kind in _IF_NONE:
                lines.append(" ".join([_HEADINGS[kind], *texts]))
        return "\n".join(lines)


def clip(text: str, chars: int = _FACT_CHARS) -> str:
    """One line, so that no text can start a section of its own."""
    line = " ".join(text.split())
    return line if len(line) <= chars else line[:chars].rpartition(" ")[0] + "..."


def _facts(card: CaseCard, episode: Episode) -> Iterator[DigestLine]:
    for call in episode.tool_calls:
        if call.ok:
            details = f" with {_words(call.args)}" if call.args else ""
            yield DigestLine("call", clip(f"It called {_words(call.name)}{details}") + ".")
            yield from (DigestLine("result", clip(text) + ".") for text in _rows(_data(call.result)))
    for sentence in re.split(r"(?<=[.!?])\s+|\n+", episode.answer):
        words = sentence.split()
        yield from (DigestLine("answer", clip(" ".join(words[at : at + 40]))) for at in range(0, len(words), 40))
    for known in (card.profile, *card.preferences.values()):
        yield from (DigestLine("user", clip(text) + ".") for text in _leaves(known))


def _data(result: str) -> Any:
    try:
        value = json.loads(result)
    except (ValueError, RecursionError):
        return result
    return value.get("data", value) if isinstance(value, dict) else value


def _rows(data: Any) -> list[str]:
    return [text for row in (data if isinstance(data, list) else [data]) if (text := _words(row))]


def _leaves(value: Any, label: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{label} {_words(key)}".strip())
    else:
        yield f"{label}: {_words(value)}"


def _words(value: Any) -> str:
    """JSON as plain words. FLAN-T5 has no token for a brace."""
    if isinstance(value, dict):
        return ", ".join(f"{_words(key)} {_words(inner)}" for key, inner in value.items() if inner is not None)
    if isinstance(value, list | tuple):
        return ", ".join(map(_words, value))
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", str(value))


def _stems(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W\d_]{3,}|\d+", _words(text).lower())
    return frozenset(stem(word) for word in words if not _COMMON.fullmatch(word))
