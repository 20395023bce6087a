"""Mail."""

import re
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Annotated, Any

from etapp_langgraph.sandbox.argument_types import Text
from etapp_langgraph.sandbox.coercion import coerce
from etapp_langgraph.sandbox.decorator import sandbox_tool
from etapp_langgraph.sandbox.parameter import Reads
from etapp_langgraph.sandbox.search import SearchIndex
from etapp_langgraph.sandbox.world import World
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.history import Email

tool = partial(sandbox_tool, category="Email", preferences="email")

_ADDRESS = r"[\w.+'%-]+@[\w-]+(?:\.[\w-]+)+"
_RECEIVER = re.compile(rf"(?:mailto:)?({_ADDRESS})|[^<>@]*<({_ADDRESS})>")
_SEARCH_RESULTS = 10


def _addresses(value: Any, _: World | None) -> str:
    """From a list or a separated text, each as `a@b.c` or `Name <a@b.c>`."""
    texts = coerce(value, {"type": "array", "items": {"type": "string"}})
    found = [_RECEIVER.fullmatch(part.strip()) for text in texts for part in re.split("[,;]", text) if part.strip()]
    if not found or not all(found):
        raise ValueError(value)
    return ", ".join(dict.fromkeys(match[1] or match[2] for match in found if match))


@tool(
    writes=True,
    hints=(
        "write a message to someone",
        "compose or draft a mail",
        "reply to a colleague",
        "notify or invite a friend",
        "let someone know",
    ),
)
def send_email(
    world: World,
    receiver: Annotated[str, Reads(_addresses), "email addresses, comma-separated"],
    subject: str,
    content: Text,
    attachments: Annotated[list[Text] | None, "file paths"] = None,
) -> JsonDict:
    """Send an email."""
    email = Email(
        id=world.emails.next_id(),
        sender=world.persona.email,
        receiver=receiver,
        subject=subject,
        content=content,
        timestamp=world.now,
        status="Sent",
        attachments=tuple(attachments or ()),
    )
    return {"message": "Email sent.", "email": world.emails.add(email)}


@tool(hints=("check my inbox", "any new mail", "unread messages", "what came in today", "latest emails"))
def get_today_emails_until_now(world: World) -> list[Email]:
    """List today's emails, newest first."""
    today = world.now.date()
    return _newest_first(email for email in world.emails if email.timestamp.date() == today)


@tool(
    hints=(
        "messages from a particular person",
        "did my boss or friend write to me",
        "mail that I sent to someone",
        "correspondence with a contact",
    )
)
def search_email_by_sender_and_receiver(
    world: World, address: Annotated[Text, "an address or part of one"]
) -> list[Email]:
    """List emails from or to someone, newest first."""
    wanted = address.casefold()
    if full := re.search(_ADDRESS, wanted[:320]):
        wanted = full[0]
    words = wanted.split()  # so that "Ada King" finds ada.king@example.com
    return _newest_first(
        email
        for email in world.emails
        if any(
            all(word in party for word in words) for party in f"{email.sender},{email.receiver}".casefold().split(",")
        )
    )


@tool(
    short=True,
    hints=(
        "find a message about a topic",
        "look through my mail for a keyword",
        "emails that mention something",
        "find a confirmation, receipt or attachment in the mailbox",
    ),
)
def search_email_by_content(world: World, query: Text) -> list[Email]:
    """Search emails by keywords, best match first."""
    emails = _newest_first(world.emails)
    index = _index(tuple((email.subject, email.content, email.attachments) for email in emails))
    return [emails[place] for place in index.search(query, _SEARCH_RESULTS)]


@lru_cache(maxsize=64)
def _index(mailbox: tuple[tuple[str, str, tuple[str, ...]], ...]) -> SearchIndex:
    # Keyed by the visible mail alone: later mail must not even shift the ranking.
    return SearchIndex(" ".join((subject, subject, content, *files)) for subject, content, files in mailbox)


def _newest_first(emails: Iterable[Email]) -> list[Email]:
    return sorted(emails, key=lambda email: email.timestamp)[::-1]
