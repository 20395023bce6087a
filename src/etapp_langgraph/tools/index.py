"""Ranking tools against a query, with FAISS."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.tools.vector_cache import VectorCache, unit_length

# A tool scores by its nearest text, which catches one exact phrasing, and by the mean of all its texts, which
# catches a query that is near several of them.
_MEAN_WEIGHT = 0.5


@dataclass(frozen=True)
class ToolEntry:
    name: str
    description: str
    parameters: JsonDict
    texts: tuple[str, ...]
    """What a query is compared with."""


@dataclass(frozen=True)
class Hit:
    tool: ToolEntry
    score: float


class ToolIndex:
    def __init__(self, entries: Sequence[ToolEntry], cache: VectorCache) -> None:
        import faiss

        self._entries, self._cache = entries, cache
        texts = cache.vectors([text for entry in entries for text in entry.texts], "document")
        self._starts = np.cumsum([0, *(len(entry.texts) for entry in entries[:-1])])
        means = unit_length(np.add.reduceat(texts, self._starts))
        self._faiss = faiss.IndexFlatIP(texts.shape[1])
        self._faiss.add(np.concatenate([texts, means]))

    def rank(self, query: str) -> tuple[Hit, ...]:
        """Every tool, best first. A tool's own name finds it first, and ties go by name."""
        vector = self._cache.vectors([name_in_words(query) if "_" in query else query], "query")
        found, rows = self._faiss.search(vector, self._faiss.ntotal)
        similarity = found[0][np.argsort(rows[0])]
        of_texts, of_means = np.split(similarity, [-len(self._entries)])
        scores = (1 - _MEAN_WEIGHT) * np.maximum.reduceat(of_texts, self._starts) + _MEAN_WEIGHT * of_means
        # Rounded, so that the last bits, which vary with batching and hardware, decide nothing.
        hits = [
            Hit(entry, 1.0 if entry.name == query else round(score, 4))
            for entry, score in zip(self._entries, scores.tolist(), strict=True)
        ]
        return tuple(sorted(hits, key=lambda hit: (-hit.score, hit.tool.name)))


def name_in_words(name: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]", " ", name).lower().split())
