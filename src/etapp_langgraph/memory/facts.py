"""Facts that an assistant has learned from its user, and choosing which of them to show."""

import re
from collections.abc import Sequence
from datetime import date, datetime

from etapp_langgraph.memory.render import render_facts
from etapp_langgraph.sandbox import search
from etapp_langgraph.schema.base import Data

MOST_SHOWN = 25
# Thai, Japanese and Chinese have no spaces between words, so each character counts as one.
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_DIRECTION = re.compile(r"[ _](to|from|over|before|after)[ _]", re.IGNORECASE)


class LearnedFact(Data):
    topic: str
    text: str
    source: str
    """The user's own words that it came from."""
    time: datetime
    about: str | None = None
    """Whose fact it is, if not the user's."""
    condition: str | None = None
    until: date | None = None
    """The last day on which it holds."""
    important: bool = False
    """Shown whatever the request is about, as an allergy must be."""

    @property
    def identity(self) -> tuple[object, ...]:
        """A newer fact with the same identity replaces this one. One that will expire leaves a lasting one in place."""
        return (*(topic_key(part or "") for part in (self.topic, self.about, self.condition)), self.until is None)

    @property
    def is_replaceable(self) -> bool:
        """Whether a plain value on its topic replaces it: it is the user's own, has no limits, and is not important."""
        return not (self.about or self.condition or self.until or self.important)

    def holds_on(self, day: date) -> bool:
        return self.until is None or day <= self.until

    def source_also_states(self, other: "LearnedFact") -> bool:
        """One sentence can be the source of two facts, and must not keep the one that was forgotten."""
        others_words = set(terms(other.text)).difference(terms(self.text))
        found = others_words.intersection(terms(self.source))
        return self.source == other.source or (bool(found) and 2 * len(found) >= len(others_words))

    def with_own_words_only(self) -> "LearnedFact":
        """The same fact, with "…" for each word of its source that says something else."""
        own = set(terms(f"{self.topic} {self.text} {self.about or ''} {self.condition or ''}"))
        source = re.sub(r"[\w']+", lambda word: word[0] if own.issuperset(terms(word[0])) else "…", self.source)
        return self.model_copy(update={"source": source})

    def line(self) -> str:
        limits = {"about": self.about, "only": self.condition, "until": self.until, "said": self.time.date()}
        details = "; ".join(f"{name} {value}" for name, value in limits.items() if value)
        return render_facts({self.topic: f"{self.text} ({details})"})


def terms(text: str) -> list[str]:
    return search.terms(_spaced(text))


def _spaced(text: str) -> str:
    return _UNSPACED.sub(r" \g<0> ", text)


def topic_key(text: str) -> str:
    """The same for "Usual coffees" and "coffee_usual", but not for "home to work" and "work to home"."""
    words = terms(text) if _DIRECTION.search(text) else sorted(terms(text))
    return " ".join(words) or text.strip().casefold()


def topics_of(path: Sequence[str]) -> set[str]:
    """The topics that name a stored value: "size" and "coffee size" for ("preferences", "coffee", "size")."""
    return {topic_key(path[-1]), topic_key(" ".join(path[1:]))}


def best_matches(lines: Sequence[str], query: str, limit: int) -> list[int]:
    return search.SearchIndex(map(_spaced, lines)).search(_spaced(query), limit) if lines else []


def facts_to_show(facts: Sequence[LearnedFact], request: str) -> list[LearnedFact]:
    """All of a small memory. Of a large one: the important facts, those that match the request, then the newest."""
    if len(facts) <= MOST_SHOWN:
        return list(facts)
    important = [position for position, fact in enumerate(facts) if fact.important][-MOST_SHOWN:]
    matching = best_matches([fact.line() for fact in facts], request, MOST_SHOWN)
    newest = reversed(range(len(facts)))
    others = [position for position in dict.fromkeys([*matching, *newest]) if position not in important]
    room = max(MOST_SHOWN - len(important), MOST_SHOWN // 2)
    return [facts[position] for position in sorted([*important, *others[:room]])]
