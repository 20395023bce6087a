"""What a tool does, as far as its name and metadata tell, and the English verbs that people use for that."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from etapp_langgraph.memory.learning import MEMORY_TOOLS
from etapp_langgraph.schema.dialogue import ASK_TOOL
from etapp_langgraph.tools.finder import search_apis

_READS = re.compile(r"\b(get|list|search|find|view|read|look|lookup|fetch|query|show|check|count|describe|calculate)\b")
_CHANGES = re.compile(r"\b(add|create|set|update|edit|write|save|mark|move|put|make|start|stop|place|check in)\b")
# Unlike "order" or "post", these are seldom nouns, so they count wherever they stand in a name.
_SURE_VERB = re.compile(r"\b(?:delete|remove|erase|cancel|send|publish|notify|pay|buy|check out)\b")
# "List" and "search" may be nouns. What follows these is only the thing that is read, as in "get_pay_slip".
_SURE_READ = re.compile(rf"\b(?:get|describe|calculate)\b.*|^(?:check|fetch) {_SURE_VERB.pattern} .+")


@dataclass(frozen=True)
class _ActionKind:
    """A kind of action that cannot be undone."""

    in_names: str
    asked: str
    done: str


_DEEDS = (
    _ActionKind(
        "send|reply|forward|post|publish|notify|invite",
        r"send|reply|respond|answer|forward|post|publish|notify|inform|invite|write (to|back)|let (?!me\b).{1,40} know"
        r"|tell(?! me\b)"
        r"|(?<!the )(?<!my )(?<!any )(?<!\ba )(?<!\ban )(e-?mail|mail|message|text)(?= (?!from\b))",
        "sent|emailed|replied|forwarded|posted|published|notified",
    ),
    _ActionKind(
        "delete|remove|cancel|erase|drop",
        "delete|remove|cancel|erase|drop|clear|call off|move|reschedule|postpone",
        "deleted|removed|cancell?ed|erased|forgotten(?! to)",
    ),
    _ActionKind(
        "pay|buy|purchase|order|check ?out|book|reserve|transfer|refund|charge",
        "pay|buy|purchase|order|check out|book|reserve|transfer|refund|charge",
        "paid|bought|purchased|ordered|transferred|refunded",
    ),
)
_SUBJECT = (
    r"\b(?:I(?:'ve| have)?|ha(?:s|ve)(?: now| also)? been|(?:is|are|was|were) (?:now|successfully))"
    r"(?: (?:also|already|just|now|successfully))* "
)
# "The email is sent." reports an action, but "The invoice is paid." may only describe what a tool showed.
_PASSIVE = r"\b(?:is|are|was|were) (?=sent(?:[.!]|$)|\w+ successfully)"
_DENIAL = re.compile(r"\b(?:no|not|nothing|none|never|whether|if)\b|n't", re.IGNORECASE)
_OTHER_CHANGES = "added|set|scheduled|created|updated|changed|moved|booked|turned|started|put|saved"
_REMEMBERS = re.compile(
    rf"(?:{_SUBJECT}|^)(?:saved|stored|recorded|remembered)\b|{_SUBJECT}(?:noted|made a note|\w+ .*\bmemory)\b"
    r"|\bI(?:'ll| will) (?:remember|keep .{1,40} in mind)\b",
    re.IGNORECASE,
)
_ADMITS = re.compile(
    r"\b(?:can ?not|can't|could(?: not|n't)|unable|fail(?:ed|s|ure)|error|instead|approv\w+)\b"
    r"|\bI(?:'ve|'m| have| had| did| do| will| was| am)?(?: not|n't)\b(?! (?:see|find|notice)\b)|\bI won't\b"
    rf"|(?:\bnot|n't|\bnothing (?:is|was|has))(?: (?:yet|be|been|successfully))* "
    rf"(?:{'|'.join(deed.done for deed in _DEEDS)}|{_OTHER_CHANGES}|done|run|stored|work|possible|available|able"
    r"|go through|send|succeed|successful)\b"
    r"|\b(?:you already have|already (?:exists?|has)|there (?:is|are) already|(?:is|are|was|were) already)\b",
    re.IGNORECASE,
)
_WITHHOLDS = re.compile(r"\b(not|never|without|before|unless|until|draft|ask me|check with me|did|whether)\b|n't\b")
_ASKS = (
    r"\b(?:please|pls|kindly|(?:can|could|would|will) you|you (?:can|may|should|must|need to)|let's"
    r"|(?:want|need|like) you to|(?:i|we)(?: want|'d like| would like) to)"
)
_LEAD_IN = (
    r",? *(?:(?:also|just|now|first|next|today|tomorrow|ok|okay|yes|hey|go|\w+ly|help me(?: to)?"
    r"|(?:try|remember|(?:be|make) sure|feel free|be able|use [^,]{1,40}) to) ){0,4}$"
)
_AFTER_ASKING = re.compile(_ASKS + _LEAD_IN)
_STARTS_CLAUSE = re.compile(rf"(?:^[-*•\d) ]*|[,:–—]| -|\b(?:and|then|so|or|but)){_LEAD_IN}")
# The verbs that follow these are for someone else: "Remind me to call Ivo and pay the rent."
_NOT_FOR_US = re.compile(
    r"\bremind\w*\b.* to\b|\b(?:should|shall|do|can|could|must) (?:i|we)\b|\b(?:wrote|says|said):"
    r"|(?:\b(?:i|we)(?:'ll| will| have to| need to)|^(?:where|what|which|who|why|how))\b[^,]* (?:and|or|then) $"
)
# "Order 7 is late" starts with a noun.
_AFTER_NOUN = re.compile(r" (?:status|of|(?:(?!what)\S+ )?(?:is|are|was|were|has)(?:n't)?)\b")


@dataclass(frozen=True)
class Action:
    """One tool, as the policy sees it."""

    name: str
    app: str
    writes: bool
    irreversible: bool
    reads_unaided: bool = False
    """Whether code may call it: its metadata names its app and says that it only reads, and it needs no argument."""

    @classmethod
    def of(
        cls, name: str, metadata: Mapping[str, Any], irreversible: Collection[str] | None, *, needs_args: bool = True
    ) -> "Action":
        """The user's list decides first, then the metadata (ours, or MCP's hints), and then the name."""
        words = in_words(name)
        writes = metadata.get("writes")
        if writes is None and metadata.get("readOnlyHint") is not None:
            writes = not metadata["readOnlyHint"]
        declared = writes is not None
        if not declared:
            writes = not _only_reads(words)
        if irreversible is not None:
            final = name in irreversible
        else:
            final = bool(metadata.get("irreversible", metadata.get("destructiveHint") or (writes and _deed_of(words))))
        app, writes = str(metadata.get("category") or ""), bool(writes or final)
        return cls(name, app, writes, final, bool(declared and app and not writes and not needs_args))

    def is_asked_for(self, request: str) -> bool:
        """Whether a sentence of the request tells the assistant to do this kind of thing, and none holds it back."""
        words = in_words(self.name)
        deed = _deed_of(words)
        verb = re.compile(rf"\b({deed.asked if deed else re.escape(words.partition(' ')[0])})\b")
        text = _plain(request).lower()
        mentions = filter(None, map(verb.search, re.split(r"[.!?;,]\s|\n", text)))
        if any(_WITHHOLDS.search(found.string[: found.start()]) for found in mentions):
            return False
        return any(_commands(found) for part in re.split(r"[.!?;]\s|\n", text) for found in verb.finditer(part))


def actions_of(
    tools: Iterable[tuple[str, Mapping[str, Any], bool]], irreversible: Collection[str] | None
) -> dict[str, Action]:
    """The tools that act on the world: not those for the memory, for questions or for finding tools.

    Each comes as its name, its metadata, and whether it has a required argument.
    """
    own = {*MEMORY_TOOLS, ASK_TOOL, *search_apis()}.difference(irreversible or ())
    return {
        name: Action.of(name, metadata, irreversible, needs_args=needs_args)
        for name, metadata, needs_args in tools
        if name not in own
    }


def clauses_of(answer: str) -> list[str]:
    return re.split(r"(?<=[.!?;,:])\s+|\n| but ", _plain(answer))


def unbacked_claims(clause: str, written: Collection[str]) -> list[str]:
    """The clause's words for changes, such as "I sent", that none of the tools that succeeded could have made."""
    deeds = {_deed_of(in_words(name)) for name in written}
    verbs = [deed.done for deed in _DEEDS if deed not in deeds] + ([] if written else [_OTHER_CHANGES])
    claim = re.compile(rf"(?:{_SUBJECT}|{_PASSIVE})(?:{'|'.join(verbs)})\b", re.IGNORECASE)
    return _affirmed(claim, clause) if verbs else []


def claims_to_remember(answer: str) -> bool:
    return any(_affirmed(_REMEMBERS, clause) for clause in clauses_of(answer))


def is_question(request: str) -> bool:
    """Whether the user only wants to know something. "Can you mail Ada?" wants something done."""
    return request.rstrip().endswith("?") and not re.search(_ASKS, _plain(request).lower())


def admits_failure(answer: str) -> bool:
    """Whether the answer says that something was left undone. "It does not clash" does not say that."""
    return bool(_ADMITS.search(_plain(answer)))


def in_words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _only_reads(words: str) -> bool:
    """By its name, "get_order" reads, but "find_and_order" and "shopping_list_delete_item" do not."""
    first, *rest = re.split(r" (?:and|or|then) ", words)
    reads = _READS.search(words)
    if not reads or _CHANGES.search(words) or _SURE_VERB.search(_SURE_READ.sub("", first)):
        return False
    return not any(map(_deed_of, [words[: reads.start()], *rest]))


def _deed_of(words: str) -> _ActionKind | None:
    """A sure verb decides, so that "delete_post" deletes and does not post."""
    verb = found[0] if (found := _SURE_VERB.search(words)) else words
    return next((deed for deed in _DEEDS if re.search(rf"\b({deed.in_names})\b", verb)), None)


def _commands(verb: re.Match[str]) -> bool:
    """Whether the verb stands where its sentence tells the assistant what to do."""
    before = verb.string[: verb.start()]
    if _AFTER_NOUN.match(verb.string, verb.end()):
        return False
    return bool(_AFTER_ASKING.search(before) or (_STARTS_CLAUSE.search(before) and not _NOT_FOR_US.search(before)))


def _affirmed(claim: re.Pattern[str], clause: str) -> list[str]:
    return [found[0] for found in claim.finditer(clause) if not _DENIAL.search(clause, 0, found.start())]


def _plain(text: str) -> str:
    return text.replace("\u2019", "'")
