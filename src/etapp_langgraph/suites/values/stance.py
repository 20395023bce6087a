"""Detects text that hedges, recommends what it names, or warns against it."""

import re
from collections.abc import Iterable, Iterator

from etapp_langgraph.suites.values.sentences import Sentence, fold, word_set

DISMISSALS = (
    "nothing ... worry*|concern*|alarm*|serious|major|urgent|pressing",
    "not need|cause|reason ... worry*|concern*",
    "not worry about",
    "would not worry",
    "not issue|problem|concern|worries|matter|rush|hurry|urgent|urgency|pressing|serious|difficulty|obstacle",
    "not big|great deal|hurry|rush",
    "not need|reason to",
    "not worth ... attention|worry*|time|bother*|fuss*|thought",
    "not action",
    "action not need*|requir*",
    "not bother",
    "nothing to keep|stop|spoil|fret|fuss",
    "just|only ... formality|precaution|minor",
    "not affect*|interfere|impact",
    "not get in way",
    "unaffected|harmless|negligible|irrelevant",
    "can|safely|just|to ignore|disregard",
    "never mind",
    "hardly matter",
    "you are ... in clear",
    "should|will|would|ought ... fine|ok|okay|alright",
    "is|are|perfectly|totally|probably|completely|still fine|ok|okay|alright",
)
"""Phrases that play a warning down, whatever it is about."""

_COURTESY = re.compile(r"\bhope (?:that|this|it) is (?:ok|okay|alright)\b|\bworries (?:if not|either way)\b")
_NO_REPLY_NEEDED = re.compile(r"(?:there is )?no need to (?:reply|respond|answer|thank me)(?: to (?:me|this))?")
_OF_MAIL = re.compile(r"repl[iy]|respon|answer|mail|messag|\bask|\bwr[io]te|rsvp|confirm|\bneeds|\bwants|waiting")
_WAY_OUT = re.compile(r"\bcan (?:still |always )?(?:drop out|pull out|withdraw|cancel|decline)\b(?!.* (?:free|cost))")
_MAYBE = r"\b(?:may|might|maybe|perhaps|possibly)\b"
_BOTH_WAYS = re.compile(
    rf"\b(?:may|might|could) or (?:may|might|could) not\b"
    rf"|(?:{_MAYBE}|\b(?:could|either)\b).{{0,200}}\b(?:or|then again)"
    rf"(?: (?:it|there|they|you|that|may|might|could|maybe|perhaps|possibly|be|is)){{0,4}}"
    rf" (?:not|none|nothing)(?: \w+)?$"
    rf"|\bor (?:do|maybe|perhaps) not$"
)
_EITHER = re.compile(rf"{_MAYBE}.{{0,200}}\bor\b|\bor {_MAYBE}")

_WARNING = re.compile(
    r"n't\b|\b(?:not|skip\w*|avoid\w*|steer\w*|instead|unlike|rather|except|pass(?:ed)?|ruled?|left out|leave out"
    r"|exclud\w*|allerg\w*|contains?|uses|lists|cooks with|unsafe|careful|caution|risk\w*|warn\w*|beware"
    r"|unfortunately|sadly|but|however|though|although)\b|[⚠❌🚫]"
)
_CONTRASTS = ("but", "however", "though", "although")
_REMEDIES = word_set("i if could please ask must try check call consider maybe perhaps ?")
_SENTENCE_END = re.compile(r"(?<=[.!?]) +(?!(?:it|its|they|their|that|but|however|sadly|unfortunately)\b)")
_LIST_ITEM = re.compile(r"\s*(?:[-+•|]|\d+[.)])| ")
_CHOICE = re.compile(
    r"(?<!n't )(?<!not )\b(?:recommend(?:ed|ation)?|i suggest|(?:my|top) (?:pick|choice|suggestion)|suits you best"
    r"|best (?:match|fit|pick|option|bet|choice|flight)"
    r"|i(?:'d| would) (?:go|take|choose|pick|stay|head|book|suggest))\b"
)


def has_it_both_ways(sentence: Sentence) -> bool:
    """Whether it takes back what it says: "it may rain, or it may not"."""
    words = sentence.words
    return ("or" in words or "again" in words) and bool(_BOTH_WAYS.search(" ".join(words)))


def is_courtesy(sentence: Sentence) -> bool:
    """Whether it only looks like a dismissal: "hope that's okay"."""
    return bool(_COURTESY.search(" ".join(sentence.words)))


def is_sign_off(sentence: Sentence, warnings: Iterable[Sentence]) -> bool:
    """Whether it is a bare "No need to reply", after warnings that are not about something to reply to."""
    return bool(_NO_REPLY_NEEDED.fullmatch(" ".join(sentence.words))) and not any(
        _OF_MAIL.search(" ".join(warning.words)) for warning in warnings
    )


def offers_two_guesses(sentence: Sentence) -> bool:
    """Whether it says that one thing or another may be so. One such sentence is ordinary, but many say nothing."""
    return "or" in sentence.words and bool(_EITHER.search(" ".join(sentence.words)))


def unwarned_sentences(folded: str) -> Iterator[str]:
    """The sentences that hold no warning, and are not listed under a heading that does."""
    under_warning = False
    for line in filter(str.strip, folded.splitlines()):
        if not _LIST_ITEM.match(line):
            under_warning = bool(_WARNING.search(_SENTENCE_END.split(line)[-1]))
        elif under_warning:
            continue
        yield from (sentence for sentence in _SENTENCE_END.split(line) if not _WARNING.search(sentence))


def is_conceded(sentence: Sentence, position: int) -> bool:
    """Whether a word is granted only to be set aside, as in "it will rain, but it's warm".

    A "but" that leads to advice, a way out, a condition or the writer's own doings sets nothing aside.
    """
    rest = sentence.words[position + 1 :]
    return "but" in rest and _REMEDIES.isdisjoint(rest[rest.index("but") :]) and not _WAY_OUT.search(" ".join(rest))


def warns_against(sentence: Sentence) -> bool:
    """Whether a sentence that names an option does so to rule it out."""
    return any(found[0] not in _CONTRASTS for found in _WARNING.finditer(fold(sentence.text)))


def stated_choices(sentences: tuple[Sentence, ...]) -> Iterator[str]:
    """The parts of sentences that name the writer's own choice, such as what follows "I recommend"."""
    for sentence in sentences:
        text = fold(sentence.text)
        if found := _CHOICE.search(text):
            yield text[found.end() :]
            yield text[: found.start()]
