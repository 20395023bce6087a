"""Splits English text into stems, clauses and keywords for the baseline."""

import re
from functools import lru_cache

from etapp_langgraph.sandbox.search import terms
from etapp_langgraph.tools.index import name_in_words

ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")

_FILLER = frozenset(
    terms(
        """about after again also am anything before but check could d did don else give going good got help here if
        into just know let like ll look looking m make may might much need new not now off one out over provide re
        really recommend should something suggest suggestion sure t take tell than thank them then thing think up us ve
        want went were while would add put get some few bit today tomorrow tonight
        they their he him his she her more whichever"""
    )
)
_CLAUSE_END = re.compile(r"[.!?;]+(?:\s+|$)|,?\s+(?:and then|and also|and|then|also|but)\s+|,\s+", re.I)
_ASKS_ONLY = re.compile(r"\W*(?:what|when|where|which|who|why|how|is|are|am|do|does|did|should|any|check|show)\b", re.I)
_STATES = re.compile(
    r"\W*(?:i|we|it|he|she|they|my|our|the|that|there|her|his)\b(?!.*\b(?:want|need|['’]d like))", re.I
)
_FORBIDS = re.compile(r"(?<!\bso I )\b(?:don['’]?t|do not|never|no need|not yet)\b", re.I)


@lru_cache(maxsize=16_384)
def stems(text: str) -> frozenset[str]:
    return frozenset(terms(text))


@lru_cache(maxsize=4096)
def name_stems(name: str) -> frozenset[str]:
    return stems(name_in_words(name))


def topic(text: str) -> frozenset[str]:
    """The stems that say what a text is about."""
    return stems(text) - _FILLER


def keywords(text: str) -> list[str]:
    """The words that say what a text is about, as written and in order."""
    words = re.findall(r"[^\W\d_]{3,}", ADDRESS.sub("", text))
    return list(dict.fromkeys(word.lower() for word in words if topic(word)))


def clauses(request: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(request) if clause.strip()]


def asks_for_action(clause: str) -> bool:
    return not (_ASKS_ONLY.match(clause) or _STATES.match(clause) or _FORBIDS.search(clause))


def mentions(text: str, phrase: str) -> bool:
    wanted = stems(phrase)
    return wanted <= stems(text) if wanted else phrase.lower() in re.findall(r"\w+", text.lower())
