"""Telling what a user said from what an agent only read, so that a mail or a web page cannot write to the memory."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from etapp_langgraph.memory.facts import terms
from etapp_langgraph.schema.dialogue import ASK_TOOL, YES, event_in

# Words that a model adds when it restates a preference.
_FRAMING = frozenset(
    terms("user they them he she his her prefer preference like want usual usually favorite favourite should now only")
)
# "Right now, ...", "Correct the title" and "Please do not" agree to nothing.
_AGREES = re.compile(
    rf"\W*(({YES}|sure|that's right)\b|(correct|right|exactly)\s*([^\w\s]|$)|please do\b(?! not\b))", re.IGNORECASE
)
_WITHDRAWS = re.compile(
    r"\b(forget|no longer|any ?more|stop|delete|remove|erase|scratch|scrap|never mind|drop|disregard|ignore|wrong)\b",
    re.IGNORECASE,
)
_SOURCE_CHARS = 300
# The keys with which LangChain and deepagents mark their own messages.
_INJECTION_MARKS = frozenset({"lc_source", "deepagents_notification"})


@dataclass(frozen=True)
class Sources:
    """The text of a conversation, by who wrote it."""

    said: tuple[str, ...]
    """The user's messages. One that agrees to the assistant's question has that question in front."""
    results: tuple[str, ...]
    """What tools returned, and what events and other middleware wrote."""

    @classmethod
    def of(cls, messages: Sequence[BaseMessage], own_tools: Collection[str] = ()) -> "Sources":
        said, results, question = [], [], ""
        for message in messages:
            if is_event(message) or is_injected(message):
                results.append(message.text)
            elif isinstance(message, ToolMessage) and message.name == ASK_TOOL and message.status != "error":
                said.append(_answer_in(message.text))
            elif isinstance(message, HumanMessage):
                said.append(f"{question} {message.text}".strip() if _AGREES.match(message.text) else message.text)
                question = ""
            elif isinstance(message, AIMessage):
                question = next((part for part in reversed(_sentences(message.text)) if part.endswith("?")), "")
            elif isinstance(message, ToolMessage) and message.name not in own_tools:
                results.append(message.text)
        return cls(tuple(said), tuple(results))

    def source_of(self, fact: str, qualifiers: str = "") -> str | None:
        """The user's words that state the fact, if any do.

        Half of its words must be in one of their messages. None of them, or of the qualifiers, may come from a tool's
        result alone.
        """
        words = set(terms(fact)) - _FRAMING
        best = max(reversed(self.said), key=lambda text: len(words.intersection(terms(text))), default="")
        if not words or 2 * len(words.intersection(terms(best))) < len(words) or self.only_read(f"{fact} {qualifiers}"):
            return None
        return " ".join(part for part in _sentences(best) if words.intersection(terms(part)))[:_SOURCE_CHARS]

    def only_read(self, text: str) -> bool:
        """Whether a word of the text is in a tool's result, and the user did not say it."""
        unsaid = set(terms(text)).difference(_FRAMING, *map(terms, self.said))
        return any(unsaid.intersection(terms(result)) for result in self.results)

    @property
    def withdraws(self) -> bool:
        """Whether the user's latest message takes something back."""
        return bool(self.said and _WITHDRAWS.search(self.said[-1]))

    @property
    def may_forget(self) -> bool:
        """Once a tool's result could have suggested it, forgetting needs the user's latest message to ask for it."""
        return not self.results or self.withdraws


def is_event(message: BaseMessage) -> bool:
    """Whether a message in the user's place is an automatic event: one of an evaluation, or one named "event"."""
    return isinstance(message, HumanMessage) and (message.name == "event" or event_in(message.text) is not None)


def is_injected(message: BaseMessage) -> bool:
    """Whether middleware wrote it in the user's place. A summary of the thread, for one, repeats tools' results."""
    return isinstance(message, HumanMessage) and not _INJECTION_MARKS.isdisjoint(message.additional_kwargs)


def _answer_in(result: str) -> str:
    try:
        return str(json.loads(result)["data"]["answer"])
    except (ValueError, LookupError, TypeError):
        return result


def _sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"(?<=[.!?])\s+|\n", text) if part.strip()]
