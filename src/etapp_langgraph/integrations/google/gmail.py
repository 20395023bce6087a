"""Gmail's tools on the sandbox's mail. Each message is a thread of its own."""

from typing import Any

from etapp_langgraph.errors import ToolError
from etapp_langgraph.integrations.google.gmail_query import Term, mail_matches, parse_query
from etapp_langgraph.integrations.google.mapping import ReadyMapping
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.tools.stand_in_client import SandboxClient

_SEND, _LIST = "send_email", "search_email_by_sender_and_receiver"
_EVERYONE = "@"
_SNIPPET_CHARS = 200


def _send(given: JsonDict, sandbox: SandboxClient) -> str:
    fields = [given.get(name) or [] for name in ("to", "cc", "bcc")]
    receivers = [address for field in fields for address in ([field] if isinstance(field, str) else field)]
    sent = sandbox.call(_SEND, receiver=", ".join(receivers), subject=given["subject"], content=given["message"])
    return f"Message sent. Message Id: {sent['email']['id']}"


def _draft(given: JsonDict, sandbox: SandboxClient) -> str:
    return "Draft created. Draft Id: draft-1"


def _search(given: JsonDict, sandbox: SandboxClient) -> list[JsonDict]:
    query = parse_query(given["query"])
    required = [part for part, *others in query.clauses if isinstance(part, Term) and not others and not part.negated]
    people = [term.value for term in required if term.operator in ("from", "to") and term.value not in ("me", "")]
    listed = sandbox.rows(_LIST, address=people[0] if people else _EVERYONE)
    found = [mail for mail in listed if mail_matches(mail, query, sandbox.now, sandbox.email)]
    threads = getattr(given.get("resource"), "value", given.get("resource")) == "threads"
    return [_thread(mail) if threads else _message(mail) for mail in found[: max(given.get("max_results", 10), 0)]]


def _get_message(given: JsonDict, sandbox: SandboxClient) -> JsonDict:
    return _message(_find(given["message_id"], sandbox))


def _get_thread(given: JsonDict, sandbox: SandboxClient) -> JsonDict:
    return _thread(_find(given["thread_id"], sandbox))


def _find(wanted: str, sandbox: SandboxClient) -> Any:
    for mail in sandbox.rows(_LIST, address=_EVERYONE):
        if str(mail["id"]) == wanted:
            return mail
    raise ToolError(f"No message has the id {wanted!r}. Use an id from search_gmail.")


def _message(mail: JsonDict) -> JsonDict:
    number, body = str(mail["id"]), mail.get("content", "")
    about = {"subject": mail.get("subject", ""), "sender": mail["sender"]}
    return {"id": number, "threadId": number, "snippet": body[:_SNIPPET_CHARS], "body": body, **about}


def _thread(mail: JsonDict) -> JsonDict:
    brief = {key: value for key, value in _message(mail).items() if key in ("id", "snippet")}
    return {**brief, "messages": [brief]}


GMAIL = {
    "send_gmail_message": ReadyMapping(_send, (_SEND,), ("message", "to", "subject"), without=("attachments",)),
    "create_gmail_draft": ReadyMapping(_draft),
    "search_gmail": ReadyMapping(_search, (_LIST,), ("query",)),
    "get_gmail_message": ReadyMapping(_get_message, (_LIST,), ("message_id",)),
    "get_gmail_thread": ReadyMapping(_get_thread, (_LIST,), ("thread_id",)),
}
