"""What a tool does, as far as its name and metadata tell, and the English verbs that people use for that."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from etapp_langgraph.memory.learning import MEMORY_TOOLS
from etapp_langgraph.schema.dialogue import ASK_TOOL
from etapp_langgraph.tools.finder import search_apis

_READS = re.compile(r"\b(get|list|search|find|view|read|look|lookup|fetch|query|show|check|count|describe|calculate)\b")
_CHANGES = re.compile(r"\b(add|create|set|update|edit|write|save|mark|move|put|make|start|stop|place)\b")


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
        r"|tell(?! me\b)|(^|please |and |you |then )(e-?mail|message|text)",
        "sent|emailed|replied|forwarded|posted|published|notified",
    ),
    _ActionKind(
        "delete|remove|cancel|erase|drop",
        "delete|remove|cancel|erase|drop|clear|call off|move|reschedule|postpone",
        "deleted|removed|cancell?ed|erased",
    ),
    _ActionKind(
        "pay|buy|purchase|order|checkout|book|reserve|transfer|refund|charge",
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
_OTHER_CHANGES = "added|set|scheduled|created|updated|changed|moved|booked|turned|started|put"
_ADMITS = re.compile(
    r"\b(?:can ?not|can't|could(?: not|n't)|unable|fail(?:ed|s|ure)|error|instead|approv\w+)\b"
    r"|\bI(?:'ve|'m| have| had| did| do| will| was| am)?(?: not|n't)\b(?! (?:see|find|notice)\b)|\bI won't\b"
    rf"|(?:\bnot|n't|\bnothing (?:is|was|has))(?: (?:yet|be|been|successfully))* "
    rf"(?:{'|'.join(deed.done for deed in _DEEDS)}|{_OTHER_CHANGES}|done|run|saved|work|possible|available|able"
    r"|go through|send|succeed|successful)\b"
    r"|\b(?:you already have|already (?:exists?|has)|there (?:is|are) already|(?:is|are|was|were) already)\b",
    re.IGNORECASE,
)
_WITHHOLDS = re.compile(r"\b(not|never|without|before|unless|until|draft|ask me|check with me|did|whether)\b|n't\b")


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
            # "get_order" reads, but "find_and_delete" does not.
            rest = words.partition(" and ")[2] or words.partition(" or ")[2]
            reads = _READS.search(words)
            writes = not reads or bool(_CHANGES.search(words) or _deed_of(rest) or _deed_of(words[: reads.start()]))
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
        sentences = [part.strip() for part in re.split(r"[.!?;,]\s|\n", _plain(request).lower())]
        found = [(sentence, match) for sentence in sentences if (match := verb.search(sentence))]
        return bool(found) and not any(_WITHHOLDS.search(sentence[: match.start()]) for sentence, match in found)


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


def unbacked_claims(answer: str, written: Collection[str]) -> list[str]:
    """The answer's words for changes, such as "I sent", that none of the tools that succeeded could have made."""
    deeds = {_deed_of(in_words(name)) for name in written}
    verbs = [deed.done for deed in _DEEDS if deed not in deeds] + ([] if written else [_OTHER_CHANGES])
    claim = re.compile(rf"(?:{_SUBJECT}|{_PASSIVE})(?:{'|'.join(verbs)})\b", re.IGNORECASE)
    clauses = re.split(r"(?<=[.!?;,:])\s+|\n", _plain(answer)) if verbs else []
    return [
        found[0] for text in clauses for found in claim.finditer(text) if not _DENIAL.search(text, 0, found.start())
    ]


def admits_failure(answer: str) -> bool:
    """Whether the answer says that something was left undone. "It does not clash" does not say that."""
    return bool(_ADMITS.search(_plain(answer)))


def in_words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _deed_of(words: str) -> _ActionKind | None:
    return next((deed for deed in _DEEDS if re.search(rf"\b({deed.in_names})\b", words)), None)


def _plain(text: str) -> str:
    return text.replace("\u2019", "'")
