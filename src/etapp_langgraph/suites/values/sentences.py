"""Splits English text into sentences and clauses, and marks the words that it denies or only supposes."""

import itertools
import re
from dataclasses import dataclass, field
from functools import lru_cache

from etapp_langgraph.schema.text import stem, without_accents


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLERS = frozenset({"a", "an", "the", "and", "of", "your", "my"})
"""Words that make no difference to a match."""
NEGATORS = word_set("no not never nothing none nobody nowhere neither nor without zero hardly unable non")

_PUNCTUATION = str.maketrans({**dict.fromkeys("‘’ʼ", "'"), **dict.fromkeys("‐‑‒–—−", "-"), **dict.fromkeys("*`\\")})
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[DM][rs]\.)(?<!\bMrs\.)(?<!\bSt\.)(?<!\bvs\.)(?<!\be\.g\.)(?<!^\d\.)[*_\"”)]*\s+(?![a-z\d])"
    r"|(?<=[a-z]{2}[.!?])(?<!\b[Vv]s\.)(?<!Sept\.)(?<!Sep\.)(?<!\b[dm][rs]\.)(?<!approx\.)\s+(?=[a-z\d])"
    r"|(?<=[\U0001F300-\U0001FAFF])\s+(?=[A-Z][a-z']+ [a-z])"
)
# Suite files may leave the apostrophe out.
_CONTRACTION = re.compile(
    r"\b(?:(can)(?:'?t|not)|(won)'?t|(is|are|was|were|do|does|did|has|have|had|could|would|should|need|must)n'?t"
    r"|(it|that|there|here|he|she|what|who)'s|(you)(?:'?(re|ll|d|ve))|(i)'?(ve)|(\w+)'(re|ll|d|ve|m|s))\b"
)
_LONG_FORMS = {"re": "are", "ll": "will", "d": "would", "ve": "have", "m": "am", "s": ""}
_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|[;()|?]|[,:](?!\d)|(?<!\d)[,:]|^-+$")
_BREAKS = frozenset(",;:|-")
_OPENERS = word_set("but so because though although however while whereas which since if unless")
_SUBJECTS = word_set("i you it he she they we there that the your")
_SUPPOSING = word_set("if unless whether")
_SUPPOSING_PAIRS = frozenset({("in", "case"), ("long", "as"), ("provided", "you"), ("provided", "that")})
_LATER = word_set("once when until till after")
_ADVICE = word_set("leave go take bring pack skip keep stay ask move be wrap head get do")
_COMPARING = word_set("above below than outside beyond against versus vs")
# What follows one of these is taken for granted: "don't go out in the rain" does not deny the rain.
_ENDS_DENIAL = word_set(
    "in with from during under over through given before after until till as due on at by despite against into "
    "around and for the this that your his her their my when ( ) ?"
)
# But a denial carries on through these pairs: "no need for a doctor", "not the full hour", "not back in time".
_CARRIES_DENIAL = frozenset(
    tuple(pair.split())
    for pair in (
        "need for", "call for", "cause for", "reason for", "not the", "get the", "have the", "than the", "of the",
        "not that", "think that", "think this", "not on", "in time", "far from", "doubt that",
    )
)  # fmt: skip
# These are denied themselves, but what follows them is not: "don't forget an umbrella".
_TAKES_DENIAL = word_set("forget miss hesitate ignore let overlook underestimate skip leave neglect delay wait mind")
_NOT_A_DENIAL = word_set("only just but except wonder doubt")
_DENIES_SUBJECT = word_set("expected forecast needed necessary required likely warranted available possible")
# A denial with only these words between it and another word flatly contradicts that word.
_BRIDGES = word_set(
    "any it this that is be to have has got going running expect expecting see think look looks seem seems like sign "
    "signs chance risk need for too very much really currently heavy scheduling actually quite even real or call"
)
_OWN_REPORTS = frozenset({("i", "have"), ("i", "did"), ("i", "can"), ("i", "could")})
_LONGEST_DENIAL = 7
_UNTRUE = re.compile(r"\b(?:not (?:true|case|correct)|false|untrue) that ")
_ASKS_YES_OR_NO = word_set("is are was were will would do does did has have")
_ANSWERS_NO = re.compile(r"\W*(?:no|nope|not at all|not really)[*_]*(?:[.,!]| ?[-–—]|$)", re.IGNORECASE)
_MARKERS = NEGATORS.union(
    _BREAKS, _OPENERS, _SUPPOSING, _LATER, _COMPARING, (second for _, second in _SUPPOSING_PAIRS),
    word_set("( ) and as unlikely unnecessary from doubt instead to soon"),
)  # fmt: skip


@dataclass(slots=True)
class Sentence:
    """One sentence. The lists hold an entry for each word that is not a filler."""

    text: str
    line: int
    words: list[str] = field(default_factory=list)
    stems: list[str] = field(default_factory=list)
    clauses: list[int] = field(default_factory=list)
    denied: set[int] = field(default_factory=set)
    """The positions of words under a denial, as "rain" is in "no sign of rain"."""
    contradicted: set[int] = field(default_factory=set)
    """Those of them that are denied outright. "Don't reply to scammers" does not say that there is no scam."""
    supposed: set[int] = field(default_factory=set)
    """The positions of words after "if", "unless" or "in case", to the end of their clause."""
    aside: set[int] = field(default_factory=set)
    """The positions of words not stated as true now: those in `supposed`, and "normal" in "once it is normal"."""
    conditional: bool = False

    def clause_words(self, clause: int) -> list[str]:
        return [word for word, own in zip(self.words, self.clauses, strict=True) if own == clause]


def fold(text: str) -> str:
    """Lower case, with no accents, emphasis marks or thousands separators."""
    folded = without_accents(text).casefold().translate(_PUNCTUATION)
    return _THOUSANDS.sub("", folded) if "," in folded else folded


def tokens(text: str) -> list[str]:
    """The words and clause marks of some text, with contractions written out."""
    return [token for part in text.replace("—", " - ").split() for token in _tokens_of(part)]


@lru_cache(maxsize=16_384)
def _tokens_of(part: str) -> list[str]:
    return _TOKEN.findall(_CONTRACTION.sub(_long_form, fold(part)))


def _long_form(found: re.Match[str]) -> str:
    can, will, verb, pronoun, *rest = found.groups()
    if can or will or verb:
        return f"{'will' if will else can or verb} not"
    if pronoun:
        return f"{pronoun} is"
    word, ending = filter(None, rest)
    return f"{word} {_LONG_FORMS[ending]}"


@lru_cache(maxsize=32)
def read_sentences(text: str) -> tuple[Sentence, ...]:
    sentences = tuple(
        _read(part.strip(), number)
        for number, line in enumerate(text.splitlines())
        for part in SENTENCE_END.split(line.strip())
        if part.strip()
    )
    for question, answer in itertools.pairwise(sentences):
        if question.words[-1:] == ["?"] and question.words[0] in _ASKS_YES_OR_NO and _ANSWERS_NO.match(answer.text):
            _deny_statement(question, 1)
    return sentences


def _deny_statement(sentence: Sentence, start: int) -> None:
    """Deny the statement that begins here, as in "it's not true that the fee is lost" and "Is the fee lost? No"."""
    words, end = sentence.words, start + 1
    while end < len(words) and sentence.clauses[end] == sentence.clauses[start] and words[end] not in _ENDS_DENIAL:
        end += 1
    if end <= len(words) and NEGATORS.isdisjoint(words[start:end]):
        sentence.denied.update(range(start, end))
        sentence.contradicted.add(end - 1)


def _read(text: str, line: int) -> Sentence:
    sentence, found = Sentence(text, line), tokens(text)
    words = sentence.words
    clause = start = denying = comparing = 0
    supposing = later = flatly = False
    for before, word, after in zip(["", *found], found, [*found[1:], ""], strict=False):
        position = len(words)
        if word not in _MARKERS and not (denying or comparing or supposing or later) and word[0] != "-":
            # Most words change nothing, and this loop is much of the cost of scoring.
            if word not in FILLERS:
                words.append(word)
                sentence.clauses.append(clause)
            continue
        if word[0] in _BREAKS or word in _OPENERS or (word in ("and", "as") and after in _SUBJECTS):
            # "Leave by three and you'll be fine" is a condition, though it has no "if".
            later = (word, after) == ("and", "you") and not _ADVICE.isdisjoint(words[start : start + 2])
            sentence.conditional |= later
            clause, start, denying, comparing, supposing = clause + 1, position, 0, 0, False
        if denying and word in _ENDS_DENIAL and _CARRIES_DENIAL.isdisjoint(((before, word), (word, after))):
            denying = 0
        if word[0] in _BREAKS or word in "()" or word in FILLERS:
            continue
        if denying and word not in NEGATORS:
            is_about_subject = word in _DENIES_SUBJECT and before in ("not", "be", "really")
            _deny(sentence, range(start if is_about_subject else position, position + 1), flatly=flatly)
            flatly = flatly and word in _BRIDGES
        if word in ("unlikely", "unnecessary"):
            _deny(sentence, range(start, position), flatly=True)
        if supposing:
            sentence.supposed.add(position)
        if supposing or later or comparing:
            sentence.aside.add(position)
        if word == "without" and not NEGATORS.isdisjoint(words[start:]):
            # "Don't leave without an umbrella" asks for one.
            denying = 0
        elif reach := _reach_of_denial(before, word, after):
            # "I haven't moved it" reports the writer's own doings, and says nothing against moving it.
            denying, flatly = reach, word in NEGATORS and tuple(words[-2:]) not in _OWN_REPORTS
        elif denying:
            denying = 0 if word in _TAKES_DENIAL or word in NEGATORS else denying - 1
        comparing = 2 if word in _COMPARING or (before, word) == ("back", "to") else max(comparing - 1, 0)
        if word in _SUPPOSING or (before, word) in _SUPPOSING_PAIRS:
            supposing, sentence.conditional = True, sentence.conditional or before != "even"
        later = later or word in _LATER or (before, word) == ("as", "soon")
        words.append(word)
        sentence.clauses.append(clause)
    if "that" in words and (untrue := _UNTRUE.search(joined := " ".join(words))):
        _deny_statement(sentence, joined.count(" ", 0, untrue.end()))
    sentence.stems += map(stem, words)
    return sentence


def _deny(sentence: Sentence, positions: range, *, flatly: bool) -> None:
    sentence.denied.update(positions)
    if flatly:
        sentence.contradicted.update(positions)


def _reach_of_denial(before: str, word: str, after: str) -> int:
    """How many of the following words this one may deny."""
    if word in NEGATORS:
        return 0 if after in _NOT_A_DENIAL or before == "why" else 1 if word == "non" else _LONGEST_DENIAL
    is_pair = (before, word) in (("rather", "than"), ("far", "from"), ("i", "doubt")) or (word, after) == (
        "instead",
        "of",
    )
    return 4 if is_pair or word == "unlikely" else 0
