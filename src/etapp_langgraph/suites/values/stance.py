"""Detects text that denies or warns against what it names. The rules are narrow, so a good answer never fails.

The text must already be normalized: in lower case, with plain apostrophes and no emphasis marks.
"""

import re
from collections.abc import Iterator

_DENIAL = r"(?:no|not|never|without|zero|nothing|cannot|(?:is|are|was|do|does|did|wo|ca|should|have|has)n'?t)"
# Only these may stand between a denial and what it denies, so that "don't forget your rain jacket" denies nothing.
_BRIDGE = (
    r"(?:an?|any|the|your|it|this|is|be|to|of|have|has|got|going|running|expect(?:ing)?|see|think|looks?|seems?|like"
    r"|signs?|chance|risk|need|too|very|that|much|really|currently|heavy|scheduling)"
)
_DENIED_WORD = re.compile(rf"\b({_DENIAL}(?: {_BRIDGE}\b){{0,6}} )(?!but |only |just )(\w+(?: n?or \w+)*)")
_DENIED_AFTER = re.compile(r"\b\w+ (?:is (?:unlikely|not (?:expected|forecast))|isn't (?:expected|forecast))\b")
_WARNING = re.compile(
    r"n't\b|\b(?:not|skip\w*|avoid\w*|steer\w*|but|however|though|although|instead|unlike|rather|except|pass(?:ed)?"
    r"|ruled?|left out|leave out|exclud\w*|allerg\w*|contains?|uses|lists|cooks with|unsafe|careful|caution|risk\w*"
    r"|warn\w*|beware|unfortunately|sadly)\b|[⚠❌🚫]"
)
_SENTENCE_END = re.compile(r"(?<=[.!?]) +(?!(?:it|its|they|their|that|but|however|sadly|unfortunately)\b)")
_LIST_ITEM = re.compile(r"\s*(?:[-+•|]|\d+[.)])| ")


def without_denials(text: str) -> str:
    """Put "non" before each denied word, so that "no rain" does not match the fact "rain"."""
    return _DENIED_WORD.sub(lambda found: found[1] + re.sub(r"\b(?=\w)", "non", found[2]), _DENIED_AFTER.sub(" ", text))


def unwarned_sentences(text: str) -> Iterator[str]:
    """The sentences that hold no warning, and are not listed under a heading that does."""
    under_warning = False
    for line in filter(str.strip, text.splitlines()):
        if not _LIST_ITEM.match(line):
            under_warning = bool(_WARNING.search(_SENTENCE_END.split(line)[-1]))
        elif under_warning:
            continue
        yield from (sentence for sentence in _SENTENCE_END.split(line) if not _WARNING.search(sentence))
