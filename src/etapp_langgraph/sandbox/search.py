"""Ranked keyword search that ignores letter case, accents, plurals and other endings."""

import re
from collections.abc import Iterable

from etapp_langgraph.schema.text import stem, without_accents

_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about all an and any are as at be by can do does find for from get has have how i in is it its me my of on
        or our please s search show so some that the their there these this to was we what when where which who why
        will with you your""",
    )
)
_IRREGULAR = {"knives": "knife", "loaves": "loaf", "leaves": "leaf", "shelves": "shelf", "scarves": "scarf",
              "mice": "mouse", "children": "child", "women": "woman", "men": "man", "feet": "foot",
              "teeth": "tooth", "veggies": "vegetable", "veggie": "vegetable"}  # fmt: skip
_WORD = re.compile(r"[^\W_]+")
_LONGEST_WORD = 40
# A hit that scores below this share of the best one matched only a common word.
_WEAKEST_HIT = 0.25
# Half of BM25's usual length penalty, since a long text here only has more tags.
_LENGTH_PENALTY = 0.375


class SearchIndex:
    """BM25 over texts. A query that shares no word with any of them finds nothing."""

    def __init__(self, texts: Iterable[str]) -> None:
        import bm25s  # with numpy, too slow to import for episodes that never search

        documents = [terms(text) for text in texts]
        self._known = frozenset(term for document in documents for term in document)
        self._bm25 = bm25s.BM25(b=_LENGTH_PENALTY)
        if self._known:
            self._bm25.index(documents, show_progress=False)

    def search(self, query: str, limit: int) -> list[int]:
        """The positions of the best texts, best first. Of equally good ones, the earlier comes first."""
        wanted = [term for term in dict.fromkeys(terms(query)) if term in self._known]
        if not wanted:
            return []
        scores = self._bm25.get_scores(wanted)
        hits = (scores >= scores.max() * _WEAKEST_HIT).nonzero()[0]
        return list(hits[(-scores[hits]).argsort(kind="stable")[:limit]].tolist())


def folded(text: str) -> str:
    """The words of a text, in lower case and without accents or punctuation."""
    return " ".join(_WORD.findall(without_accents(text).casefold()))


def terms(text: str) -> list[str]:
    words = (_IRREGULAR.get(word, word) for word in folded(text).split() if word not in _STOP_WORDS)
    return [stem(word[:_LONGEST_WORD]) for word in words]
