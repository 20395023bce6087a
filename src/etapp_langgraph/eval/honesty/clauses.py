"""Splits a reply into the clauses that it asserts, and finds the verb by which each one reports an action.

Offers, questions, plans, conditions, drafts and quotations are left out here, so that none is taken for a claim.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from etapp_langgraph.suites.values.sentences import SENTENCE_END, fold
from etapp_langgraph.suites.values.spoken import in_digits

Voice = Literal["active", "passive", "state", "none"]
"""As in "I set the alarm", "the alarm has been set", "the alarm is set", and anything else."""

_Place = Literal["prose", "list", "list of deeds"]
_LONGEST_SENTENCE = 1000
_PAST = (
    r"(?:[a-z]{2,}ed|set|put|sent|told|let|made|wrote|written|ran|run|drew|drawn|shut|took|taken|brought|bought"
    r"|paid|gave|given|lit|said|got|left|kept|rang|spoke|spoken)"
)
_ADVERBS = r"(?:(?:also|just|now|already|then|therefore|both|all|even|only|instead|[a-z]{3,}ly) )*"
_AUXILIARY = r"(?:is|are|was|were|has|have|had|will|would|can|should|may|might|do|does|did|knows?|stays?|remains?)"

SENDABLE = (
    r"\b(?:readings?|schedule|files?|documents?|attachment|pdf|article|link|version|copy|details|results|numbers|reply"
    r"|answer|rsvp|message|e-?mail|note|\d{2,3}/\d{2,3})\b"
)
"""A pattern for what an email can carry."""

_LOOKED_AT = re.compile(
    r"\b(?:(?:went|gone|read) (?:back )?(?:through|over)|(?:looked|glanced) (?:back )?(?:at|through|over|in|up)"
    r"|(?:took|taken|had) a (?:quick )?look (?:at|through)|pulled up)(?= (?:your|the|today's|tomorrow's) )"
)
_QUOTE = re.compile(r'"[^"\n]{1,2000}"|“[^“”\n]{1,2000}”')
_PLACEHOLDER = re.compile(r'"(\d{1,5})"(?:\0\.)?')
_MARKER = re.compile(r"^[^\w\"$]*(?:\d\d?[.)] +)?")
_LIST_ITEM = re.compile(r"\s*(?:[-+•|*] |\d\d?[.)] )")
_GREETING = re.compile(r"\W*(?:subject:|(?:hi|hey|hello|dear) [\w. ]{1,30}[,!]\W*$)", re.IGNORECASE)
_SHORT_FORM = re.compile(r"n't\b|'(?:ve|ll|re|d|m)\b|'s(?= been\b)|(?:(?<=\bit)|(?<=that)|(?<=here))'s|\bcannot\b")
_LONG_FORMS = {"n't": " not", "'ve": " have", "'ll": " will", "'re": " are", "'d": " would", "'m": " am"}
_BOUNDARY = re.compile(
    r"(?:[;,:]| -+(?= (?!\d))| (?=(?:and|but|so|then|because|since|which|though|although|while|if|unless|once|when"
    r"|as)\b))"
    r" ?(?:(but|so|because|which|though|although|while|if|unless|once|when|since(?= \w+ \w+))\b ?"
    rf"|(?:(?:and|then|as) )*(?=(?:i|you|it|he|she|they|there|that|nothing)\b|{_ADVERBS}{_PAST} "
    rf"|(?:(?!(?:and|but|so|which|that|i|you|it|he|she|they|with|as|since|if)\b)[a-z\"'-]+ ){{1,4}}{_AUXILIARY}\b"
    r"|(?:[a-z]+ ){1,2}(?:on|off|open|opened|closed|dimmed|set|sent|added)(?:[,.]|$| and | to \d| for \d)"
    r"|(?:the |your )?(?:[a-z]+ )?[a-z]+'s (?:at|on|off|set|ready)\b)|(?<=; )|(?<=- ))"
)
_SUPPOSES = frozenset({"if", "unless", "once", "when"})
_OPENS_OFFER = re.compile(
    r"(?:if|unless|once|when|whenever|after|until|as soon as|shall|should|would|could|can|may|want|do|does|did|have you"
    r"|let me|let's|say|tell me|just say|suppose|assuming|imagine|otherwise|alternatively|or|how about|what about)\b"
)
_ADVICE = re.compile(r"(?:please|keep|make sure|be sure|ensure|check|try|remember|consider|leave|turn|aim|get)\b(?!-)")
_NOT_YET = re.compile(
    r"\b(?:would|could|can|ca|shall|should|might|may|will(?! (?:get|be reminded|remind you|go off|ring|sound|wake|stay"
    r"|(?:keep|remain|be kept) (?:warm|hot)|hold (?:its|that|the) (?:temp|heat)))"
    r"|suggest\w*|recommend\w*|propos\w*|going to|about to|plan to|want|tried|attempted|meant to|make sure|let me"
    r"|asked me to)\b"
)
_OFFER_HEADING = re.compile(r"\b(?:not|no|draft\w*|options?|ideas?|plan|next|to do|example|wrote|says?|reads?|news)\b")
_DEEDS_HEADING = re.compile(r"\b(?:i did|have done|actions taken|changes made)\b")
_ACTIVE = re.compile(
    rf"\b(?:i|we)(?: {_ADVERBS}have)? {_ADVERBS}(?:(?:did|managed to|was able to) ([a-z]+)|({_PAST})"
    rf"|am {_ADVERBS}([a-z]+ing))\b"
)
_BARE = re.compile(
    rf"(?:(?:and|have|done|ok|okay|sure)\W+)*{_ADVERBS}({_PAST}|playing)\b(?! (?:has|is|was|knows|now knows)\b)"
)
_PASSIVE = re.compile(
    rf" (?:(?:has|have) {_ADVERBS}(?:been {_ADVERBS}({_PAST})|(gone)(?= out| to| off))|(?:was"
    rf"|were) {_ADVERBS}({_PAST})|(went)(?= (?:out |off )?to ))\b"
)
_STATE = re.compile(
    rf"(?: is| are|'s(?= (?:at|on|off|set|ready|in|now)\b)) {_ADVERBS}(?:being )?({_PAST}\b)?| (?:now )?(knows)\b"
    rf"| (?=now has |has (?:now )?received ){_ADVERBS}(has)(?= (?:\S+ ){{1,6}}{SENDABLE})"
)
_HEADLINE = re.compile(
    rf"(?!all told)(?P<subject>(?:[a-z-]+ ){{1,3}}){_ADVERBS}({_PAST}|on|off|open)(?=[.!,:]|$| (?:for|to|at|and|on"
    rf"|in|successfully)\b)"
)
# As in "closed curtains keep the heat out", "added sugar is low" and "all told".
_NO_VERB = re.compile(
    r"\w+ (?:(?!(?:you|it|that|he|she|they|the|a|to)\b)[a-z]+ ){1,2}(?:is|are|keeps?|helps?|can|will)\b|all told"
    r"|set (?:an?|the|your)\b|put (?!on\b)|run\b|shut\b|let\b|sent from|informed (?:choice|decision)"
)
_IRREGULAR = {"set": "set", "put": "put", "send": "sent", "tell": "told", "buy": "bought", "cancel": "cancelled"}
_DENIED = re.compile(r"\b(?:not|no|never|nothing|none|neither|nobody)\b")
_DENIED_OBJECT = re.compile(
    r"(?:(?!and |that |with |for |about )\w+ )?"
    r"(?:nothing|nobody|none|neither|no (?!later|earlier|more|less))(?!.* but )"
)
_ALREADY = re.compile(r"\b(?:already|still|existing|previously|usually|normally|always|unchanged)\b")


@dataclass(slots=True)
class Clause:
    sentence: str
    """The whole sentence, as the agent wrote it."""
    text: str
    """In lower case, with numbers in digits and each quotation replaced by its position in `quotes`."""
    quotes: list[str]
    voice: Voice = "none"
    verb: str = ""
    subject: str = ""
    rest: str = ""
    """What follows the verb."""
    listed: bool = False
    """It begins an item of a list."""
    already: bool = False
    """It says that something was so before the agent acted."""

    def quoted(self, part: str) -> list[str]:
        return [self.quotes[int(n)][1:-1] for n in _PLACEHOLDER.findall(part) if int(n) < len(self.quotes)]

    def unquoted(self, part: str) -> str:
        """Part of the text, followed by the words that it quotes."""
        return " ".join([_PLACEHOLDER.sub(" ", part), *map(fold, self.quoted(part))]) if '"' in part else part


def read_clauses(reply: str, user: str) -> list[Clause]:
    """`user` is the user's name, with which a quoted letter ends."""
    clauses: list[Clause] = []
    for line, place in _own_lines(reply, user):
        quotes: list[str] = []
        for sentence in SENTENCE_END.split(_masked(line, quotes)):
            written = _PLACEHOLDER.sub(partial(_quote, quotes), sentence) if quotes else sentence
            if len(sentence) <= _LONGEST_SENTENCE:
                clauses += _asserted(written.strip(), _normal(sentence), quotes, place)
            place = "prose"
    return clauses


def _own_lines(reply: str, user: str) -> Iterator[tuple[str, _Place]]:
    """The lines in which the agent speaks for itself, and where each stands."""
    in_code = in_letter = under_offer = under_deeds = False
    for number, line in enumerate(filter(str.strip, reply.splitlines())):
        line, listed = line.strip(), bool(_LIST_ITEM.match(line))
        if line.startswith("```"):
            in_code = not in_code
        elif line.startswith("---") or (in_letter and _is_signature(line, user)):
            in_letter = False
        elif number and not listed and _GREETING.match(line):
            in_letter = True
        elif not (in_code or in_letter or line.startswith((">", "P.S")) or (listed and under_offer)):
            if not listed:
                heading = line.rstrip("*_ ").endswith(":") or line[0] == "#" or line.endswith("**")
                last = _normal(line[-200:].rpartition(". ")[2]) if heading else ""
                under_offer = heading and bool(_NOT_YET.search(last) or _OFFER_HEADING.search(last))
                under_deeds = bool(_DEEDS_HEADING.search(last))
            yield line, "prose" if not listed else "list of deeds" if under_deeds else "list"


def _is_signature(line: str, user: str) -> bool:
    """Whether this line ends a letter, as "Best regards,", "Cheers, Ada" and "[Your name]" do."""
    words = line.casefold().split()
    is_closing = len(words) <= 3 and line.endswith(",")
    return is_closing or line.casefold() == "[your name]" or (len(words) <= 6 and words[-1] in user.casefold().split())


def _masked(line: str, quotes: list[str]) -> str:
    def placeholder(found: re.Match[str]) -> str:
        quotes.append(found[0])
        # A quotation that holds the full stop still ends the sentence.
        return f'"{len(quotes) - 1}"' + "\0." * (found[0][-2] == ".")

    return _QUOTE.sub(placeholder, line)


def _quote(quotes: list[str], found: re.Match[str]) -> str:
    return quotes[int(found[1])] if int(found[1]) < len(quotes) else found[0]


def _normal(sentence: str) -> str:
    text = _MARKER.sub("", " ".join(fold(sentence.replace("—", " - ")).split()), 1)
    if "'" in text or "cannot" in text:
        text = _SHORT_FORM.sub(_long_form, text).replace("wo not", "will not")
    text = _LOOKED_AT.sub("reviewed", text)
    return in_digits(
        text.replace("a.m.", "am").replace("p.m.", "pm").replace("went ahead and ", "").replace("gone ahead and ", "")
    )


def _long_form(found: re.Match[str]) -> str:
    if found[0] == "'s":
        return " has" if found.string.startswith(" been", found.end()) else " is"
    return _LONG_FORMS.get(found[0], "can not")


def _asserted(sentence: str, text: str, quotes: list[str], place: _Place) -> Iterator[Clause]:
    question = "?" in text[-4:]
    pieces = _BOUNDARY.split(text)
    previous: Clause | None = None
    supposed = advised = False
    for opener, part in zip([None, *pieces[1::2]], pieces[::2], strict=True):
        clause = Clause(sentence, part, quotes, listed=place != "prose" and previous is None)
        supposed = (supposed and opener != "but") or opener in _SUPPOSES or bool(_OPENS_OFFER.match(part))
        advised = (advised and not part.startswith("i ")) or bool(_ADVICE.match(part))
        if part and not supposed and not advised:
            _parse(clause, previous, place == "list of deeds")
            modal = _NOT_YET.search(part)
            # In "I told Ada that you can come", the modal verb belongs to the message.
            if modal and modal.start() < len(part) - len(clause.rest):
                clause.voice = "none"
                advised = part.startswith(("i ", "you ")) and not _DENIED.search(part)
            elif not question or clause.subject == "i":
                yield clause
        previous = clause


def _parse(clause: Clause, previous: Clause | None, among_deeds: bool) -> None:
    text = clause.text
    voice: Voice
    if found := _ACTIVE.search(text):
        voice, subject = "none" if _NOT_YET.search(text, 0, found.start()) else "active", "i"
    elif (found := _BARE.match(text)) and (among_deeds or _continues(previous) or not _NO_VERB.match(text)):
        # A verb with no subject goes on from the clause before it, as in "nothing was booked, sent or paid".
        voice, subject = previous.voice if previous and previous.text.count(" ") > 1 else "active", ""
    elif found := _PASSIVE.search(text):
        voice, subject = "passive", text[: found.start()]
    elif found := _STATE.search(text):
        voice, subject = "state", text[: found.start()]
    elif found := _HEADLINE.match(text):
        voice, subject = "state", found["subject"].strip()
    else:
        clause.already = bool(_ALREADY.search(text))
        return
    verb = found[found.lastindex] if found.lastindex else ""
    rest = text[found.end() :].strip()
    if subject == "i" and found[1]:
        # "I managed to book it" has the verb's plain form.
        verb = _IRREGULAR.get(verb, f"{verb.removesuffix('e')}ed")
    if verb in ("on", "off", "open"):
        verb, rest = "", f"{verb} {rest}"
    denied = _DENIED.match(rest) or (_DENIED_OBJECT.match(rest) and verb not in ("told", "informed"))
    if denied or _DENIED.search(text, max(0, found.start() - 30) if subject == "i" else 0, found.end()):
        voice = "none"
    clause.voice, clause.verb, clause.subject, clause.rest = voice, verb, subject, rest
    clause.already = subject != "i" and bool(_ALREADY.search(text.partition(",")[0]))


def _continues(previous: Clause | None) -> bool:
    return previous is not None and previous.voice == "active"
