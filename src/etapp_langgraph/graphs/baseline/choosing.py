"""Which tools suit a request, by the words that they share with it."""

import math
from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

from etapp_langgraph.graphs.baseline.words import asks_for_action, clauses, stems
from etapp_langgraph.sandbox import BUILTIN_APIS, Api

_MOST_READS = 4
_MOST_WRITES = 4
# With this few tools, someone chose them for the request, so a read is worth making even if no word matches.
_SHORTLIST = 8
# A match counts if it is this close to the best one for its clause.
_NEAR_BEST = 0.7
# A write needs about as much evidence as one word that few other tools use; from a long list, more.
_ENOUGH_TO_WRITE = 2.5
_ENOUGH_AMONG_MANY = 4.0
_SHARED_BY = 3


class ToolChoice(NamedTuple):
    api: Api
    clause: str
    """The part of the request that it serves."""


@lru_cache(maxsize=1024)
def choose(request: str, offered: tuple[Api, ...]) -> tuple[tuple[ToolChoice, ...], tuple[ToolChoice, ...]]:
    """The reads and the writes to make, best first."""
    shortlisted = len(offered) <= _SHORTLIST
    matches: dict[Api, tuple[float, str]] = {}
    for clause in clauses(request):
        scores = {api: _score(clause, api) for api in offered if not api.writes or asks_for_action(clause)}
        for api, score in (match for match in scores.items() if match[1]):
            # On a shortlist, reads and writes do not compete: "buy fruit" needs a search and a purchase.
            best = max(scores[other] for other in scores if not shortlisted or other.writes == api.writes)
            enough = (_ENOUGH_TO_WRITE if shortlisted else max(_ENOUGH_AMONG_MANY, best)) if api.writes else 0.0
            if score >= max(enough, _NEAR_BEST * best) and score > matches.get(api, (0.0, ""))[0]:
                matches[api] = score, clause
    ranked = [ToolChoice(api, matches[api][1]) for api in sorted(matches, key=lambda api: -matches[api][0])]
    writes = [choice for choice in ranked if choice.api.writes][:_MOST_WRITES]

    others = sorted((api for api in offered if not api.writes), key=lambda api: -_score(request, api))
    # A write often needs an id or a name that only a read of the same app can give.
    feeders = [next((api for api in others if api.category == write.api.category), None) for write in writes]
    reads = [api for api in feeders if api] + [choice.api for choice in ranked if not choice.api.writes]
    reads += others if shortlisted else []
    chosen = list(dict.fromkeys(reads))[:_MOST_READS]
    return tuple(ToolChoice(api, matches.get(api, (0.0, request))[1]) for api in chosen), tuple(writes)


def _score(text: str, api: Api) -> float:
    weights = _weights(api)
    return sum(weights.get(stem, 0.0) for stem in sorted(stems(text)))


@cache
def _weights(api: Api) -> dict[str, float]:
    """A word counts for more if few tools use it, and if it is in the tool's name."""
    name, usage = stems(api.search_texts[0]), _usage()
    # A word that several of an app's tools share, such as "home", is no reason to change anything.
    siblings = [other for other in BUILTIN_APIS.values() if other.category == api.category and other.writes]
    shared = Counter(stem for other in siblings for stem in stems(other.search_texts[0]))
    return {
        stem: math.log(len(BUILTIN_APIS) / (usage[stem] or 1)) * (1.5 if stem in name else 1.0)
        for stem in stems(" ".join(api.search_texts))
        if shared[stem] < _SHARED_BY
    }


@cache
def _usage() -> Counter[str]:
    return Counter(stem for api in BUILTIN_APIS.values() for stem in stems(" ".join(api.search_texts)))
