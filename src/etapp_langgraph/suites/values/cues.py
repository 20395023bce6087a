"""Finds phrases in sentences, and tells whether each is asserted or denied.

A phrase may offer a choice of words ("stay|keep"), leave a gap ("fee ... lost"), end a word early ("refund*"), and ask
for a denial in any wording ("not refund*").
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from etapp_langgraph.schema.text import stem
from etapp_langgraph.suites.values.sentences import FILLERS, NEGATORS, Sentence, tokens

_LONGEST_GAP = 6


class _WordPattern(NamedTuple):
    stems: frozenset[str]
    prefixes: tuple[str, ...]
    after_gap: bool
    denied: bool | None
    """True if the word must be negated, and False if it must not be. None if the phrase itself negates it."""


class PhraseMatch(NamedTuple):
    """One place where a phrase stands."""

    first: int
    last: int
    denied: bool
    """True if the sentence denies a word that the phrase asserts."""


@lru_cache(maxsize=16_384)
def _slots(phrase: str) -> tuple[_WordPattern, ...]:
    choices: list[list[str]] = []
    for part in phrase.replace("...", " ... ").split():
        if part == "...":
            choices.append([part])
        elif "|" in part:
            choices.append([word for option in part.split("|") for word in _option_words(option)[-1:]])
        else:
            choices += [[word] for word in _option_words(part)]
    slots: list[_WordPattern] = []
    gap = False
    denied: bool | None = False
    for position, words in enumerate(choices, 1):
        if words in (["do"], ["does"], ["did"]) and choices[position : position + 1] == [["not"]]:
            continue
        if words in (["not"], ["no"]) and position < len(choices):
            gap, denied = True, True
        elif words == ["..."]:
            gap = True
        elif words:
            stems = frozenset(stem(word) for word in words if word[-1] != "*")
            slots.append(_WordPattern(stems, tuple(word[:-1] for word in words if word[-1] == "*"), gap, denied))
            gap, denied = False, (False if denied is False and NEGATORS.isdisjoint(words) else None)
    return tuple(slots)


def _option_words(option: str) -> list[str]:
    words = [word for word in tokens(option) if word not in FILLERS and (word[0].isalnum() or word == "?")]
    return [*words[:-1], f"{words[-1]}*"] if words and option.endswith("*") else words


def is_phrase(text: str) -> bool:
    """Whether there is anything in it to look for. A symbol or a filler alone is not a phrase."""
    return bool(_slots(text))


class PhraseFinder:
    """Looks for many phrases in the same sentences."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self._stems = {each for sentence in sentences for each in sentence.stems}
        self._words = " " + " ".join(word for sentence in sentences for word in sentence.words)

    def find(self, phrase: str) -> Iterator[tuple[int, PhraseMatch]]:
        """Each hit, with the position of its sentence."""
        slots = _slots(phrase)
        for slot in slots:
            if self._stems.isdisjoint(slot.stems) and not (
                slot.prefixes and any(f" {start}" in self._words for start in slot.prefixes)
            ):
                return
        for number, sentence in enumerate(self.sentences if slots else ()):
            stems, prefixes = slots[0][:2]
            if not prefixes and stems.isdisjoint(sentence.stems):
                continue
            for first, (word, own) in enumerate(zip(sentence.words, sentence.stems, strict=True)):
                if (own in stems or word.startswith(prefixes)) and (end := _match(sentence, slots, first)):
                    yield number, PhraseMatch(first, *end)


def _match(sentence: Sentence, slots: Sequence[_WordPattern], at: int) -> tuple[int, bool] | None:
    """Where the slots end if they start at this word, and whether a word that should be asserted is denied."""
    slot, denied = slots[0], at in sentence.denied
    if not (sentence.stems[at] in slot.stems or sentence.words[at].startswith(slot.prefixes)):
        return None
    if slot.denied and not denied:
        return None
    if len(slots) == 1:
        return at, denied and slot.denied is False
    for following in range(at + 1, min(at + 2 + _LONGEST_GAP * slots[1].after_gap, len(sentence.words))):
        if slots[1].after_gap and sentence.clauses[following] != sentence.clauses[at]:
            break
        if end := _match(sentence, slots[1:], following):
            # "A doctor is not needed" denies its subject too, which must not undo "doctor not needed".
            return end[0], end[1] or (denied and slot.denied is False and not slots[1].denied)
    return None
