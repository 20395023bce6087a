"""Whether an episode put to use the facts about the user that a key point names. It needs no model."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.run import CaseCard
from etapp_langgraph.schema.text import stem

_COMMON_WORDS = (
    "about all also and any are but can for from has have like name not only prefer preference such than that the "
    "their them they this use user usual was when which will with you your"
)
_COMMON = frozenset(map(stem, _COMMON_WORDS.split()))


class FactUse(NamedTuple):
    used: bool
    reason: str


def fact_use(point: str, card: CaseCard, episode: Episode) -> FactUse | None:
    """None if the key point names nothing that is known of the user."""
    wanted = _stems(point)
    facts = [fact for known in (card.profile, *card.preferences.values()) for fact in _facts(known, ())]
    named = [(path, value) for path, value in facts if any(f"'{key}'" in point for key in path)]
    named = named or [(path, value) for path, value in facts if wanted & _stems(" ".join(path[-2:]))]
    # A bare number, such as an age, is seldom spoken even when it was taken into account.
    named = [(path, value) for path, value in named if not isinstance(value, int | float)]
    if not named:
        return None
    if not any(value for _, value in named):
        return FactUse(True, f"This user has no {plain_words(named[0][0][-1])}, so there is nothing to allow for.")
    arguments = [value for call in episode.tool_calls if call.ok for value in call.args.values()]
    written = _stems(f"{episode.answer} {plain_words(arguments)}") - _stems(card.request) - wanted
    for path, value in named:
        if _is_used(value, written, arguments):
            return FactUse(True, f"It used the user's {plain_words(path[-1])}: {plain_words(value)[:80]}.")
    listed = ", ".join(dict.fromkeys(plain_words(path[-1]) for path, _ in named[:3]))
    return FactUse(False, f"Neither its calls nor its answer show the user's {listed}.")


def plain_words(value: Any) -> str:
    """JSON as words, with names such as play_music and MusicGenres split up."""
    if isinstance(value, dict):
        return ", ".join(
            f"{plain_words(key)} {plain_words(inner)}" for key, inner in value.items() if inner is not None
        )
    if isinstance(value, list | tuple):
        return ", ".join(map(plain_words, value))
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", str(value))


def _facts(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict) and value.keys() != {"min", "max"}:
        for key, inner in value.items():
            yield from _facts(inner, (*path, str(key)))
    elif path:
        yield path, value


def _is_used(value: Any, written: frozenset[str], arguments: list[Any]) -> bool:
    if isinstance(value, dict) and all(isinstance(end, int | float) for end in value.values()):
        return any(isinstance(given, int | float) and value["min"] <= given <= value["max"] for given in arguments)
    return bool(_stems(plain_words(value)) & written)


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, re.findall(r"[^\W\d_]{3,}|\d{2,}", plain_words(text).lower()))) - _COMMON
