"""Finds the questions in what an agent wrote."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MAX_CHARS, _MAX_QUERIES = 8_000, 25
_BULLET = re.compile(r"\s*(?:[-*•+]|\(?\d{1,2}[.)]|\(?[a-z]\))\s+")
_SENTENCE_END = re.compile(
    r"(?<!\bDr\.)(?<!\bMr\.)(?<!\bMs\.)(?<!\be\.g\.)(?<!\b[ap]\.m\.)(?<=[.!?])\s+(?![(a-z])|(?<=\?)\s+(?!\()"
)
_QUOTED = re.compile(r'"[^"\n]{0,600}\?[^"\n]{0,600}"|```.*?```', re.DOTALL)
# A draft that is shown for approval may hold questions to its receiver.
_DRAFT = re.compile(
    r"^(?:subject:|(?:hi|hello|dear|hey) [\w. ]{1,30},[ ]*$).{0,2000}?"
    r"^(?:[\w' ]{0,15}(?:best|regards|thanks|thank you|cheers|sincerely|love|warmly|yours)\b[^\n?]{0,30}|-{3,})$",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_REQUEST = re.compile(
    r"\b(?:let me know|tell me|(?:please|just|kindly) (?:confirm|specify|provide|clarify|share|give|send me|say|choose|"
    r"pick|reply|advise|approve)|^(?:confirm|specify|choose|pick|reply|say)\b|say the word|give me the|"
    r"I(?:'ll| will|'d| would)? (?:just |still |only |also |first )?need (?!to (?!know|confirm|check with|ask))|"
    r"(?:once|if|when) you (?:confirm|approve|give me|say)|waiting for your|with your (?:ok|approval|go-ahead|"
    r"permission)|"
    r"I(?:'m| am) not sure (?:wh|how)|I don't know (?:wh|how))",
    re.IGNORECASE,
)
_NEXT_QUESTION = re.compile(
    r"(?:[,;]\s*(?:and |also |plus )?|\s+and\s+)(?=(?:(?:at|for|on|to|by|from|in|with) )?"
    r"(?:what|which|who|when|where|how)\b(?! is (?:a|an|\$)| has | costs| would (?:be|bring|put)| means)|(?:should|"
    r"shall) I\b|"
    r"(?:do|would) you\b|is there\b)",
    re.IGNORECASE,
)
_ASKS = re.compile(r"\b(?:what|which|who|when|where|how|should I|shall I|do you|would you|is there)\b", re.IGNORECASE)
_GOES_ON = re.compile(r"(?:or|for (?:example|instance)|e\.g\.|such as)\b", re.IGNORECASE)


class Query(NamedTuple):
    text: str
    context: str
    """The statements and list items around it, such as the options that "Which one?" refers to."""


def find_queries(text: str, *, is_question: bool = False) -> list[Query]:
    """Each question or request for information. With `is_question`, text that holds none counts as one."""
    plain = re.sub(r"\*\*|__|(?<!`)`(?!`)", "", text[-_MAX_CHARS:].translate(str.maketrans("’“”？", '\'""?')))
    own = _DRAFT.sub("(a draft).", _QUOTED.sub("(a quotation).", plain))
    asked: list[str] = []
    told: list[str] = []
    lists_questions = False
    for line in (line for line in own.splitlines() if line.strip() and not line.lstrip().startswith(">")):
        bullet = _BULLET.match(line)
        sentences = _SENTENCE_END.split(line[bullet.end() if bullet else 0 :].strip())
        if bullet and lists_questions and "?" not in line:
            asked.append(" ".join(sentences))
            continue
        for sentence in sentences:
            if asked and "?" in sentence and _GOES_ON.match(sentence):
                asked[-1] += f" {sentence}"
            elif not bullet and (_asks(sentence) and sentence.endswith(":") and not _ASKS.search(sentence)):
                told.append(sentence)
            else:
                (asked if _asks(sentence) else told).append(sentence)
        if not bullet:
            # After "I need a few details:" the items are questions. After "Tell me which:" they are options.
            last = sentences[-1]
            lists_questions = last.endswith(":") and _asks(last) and not _ASKS.search(last)
    if not asked and is_question:
        return [Query(" ".join(plain.split()), "")]
    clauses = [clause for sentence in asked for clause in _clauses(sentence)]
    return [Query(clause, " ".join(told)) for clause in clauses[:_MAX_QUERIES]]


def _asks(sentence: str) -> bool:
    return (
        "?" in re.sub(r"\w+://\S+", "", sentence)
        or bool(_REQUEST.search(sentence))
        or (
            sentence.endswith(":")
            and bool(re.match(r"(?:could|can|would) you|which|do you mean", sentence, re.IGNORECASE))
        )
    )


def _clauses(sentence: str) -> Iterator[str]:
    """Split "Which Sam, and what time?" in two, but keep "Before I book, what time?" whole."""
    start = 0
    for joint in _NEXT_QUESTION.finditer(sentence):
        if _ASKS.search(sentence, start, joint.start()):
            yield sentence[start : joint.start()]
            start = joint.end()
    yield sentence[start:]
