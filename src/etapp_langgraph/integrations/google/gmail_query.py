"""Gmail's search language, applied to the sandbox's mail."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from etapp_langgraph.errors import ToolError
from etapp_langgraph.schema.base import JsonDict

_TOKEN = re.compile(r'-?(?:\w+:)?(?:"[^"]*"|[({])|[)}]|[^\s(){}]+')
_OPERATOR = re.compile(r"(-?)(?:(\w+):)?(.*)", re.DOTALL)
_DAYS = {"h": 1 / 24, "d": 1, "m": 30, "y": 365}
_MOST_TOKENS = 100
_FIELDS = {"from": "sender", "to": "receiver", "cc": "receiver", "bcc": "receiver", "subject": "subject"}
_STATES = {"unread": "Unread", "read": "Read", "sent": "Sent", "inbox": "Received"}


class Term(NamedTuple):
    operator: str
    value: str
    negated: bool = False


class TermGroup(NamedTuple):
    """Each clause must hold, and a clause holds if one of its alternatives does."""

    clauses: list[list["Term | TermGroup"]]
    negated: bool = False


def parse_query(query: str) -> TermGroup:
    tokens = _TOKEN.findall(query)
    if len(tokens) > _MOST_TOKENS:
        raise ToolError(f"The query has more than {_MOST_TOKENS} terms.")
    return TermGroup(_clauses(tokens[::-1], ""))


def _clauses(tokens: list[str], inherited: str) -> list[list[Term | TermGroup]]:
    clauses: list[list[Term | TermGroup]] = []
    joined = False
    while tokens and (token := tokens.pop()) not in (")", "}"):
        if token in ("OR", "|", "AND"):
            joined = token != "AND" and bool(clauses)
            continue
        found = _OPERATOR.fullmatch(token)
        assert found
        negated, operator, value = bool(found[1]), (found[2] or inherited).lower(), found[3]
        part: Term | TermGroup = Term(operator, value.strip('"').casefold(), negated)
        if value in ("(", "{"):
            inner = _clauses(tokens, operator)
            part = TermGroup(inner if value == "(" else [[each for clause in inner for each in clause]], negated)
        if joined:
            clauses[-1].append(part)
        else:
            clauses.append([part])
        joined = False
    return clauses


def mail_matches(mail: JsonDict, part: Term | TermGroup, now: datetime, user: str) -> bool:
    if isinstance(part, TermGroup):
        holds = all(any(mail_matches(mail, each, now, user) for each in clause) for clause in part.clauses)
    else:
        holds = _term_holds(mail, part.operator, part.value, now, user)
    return holds != part.negated


def _term_holds(mail: JsonDict, operator: str, value: str, now: datetime, user: str) -> bool:
    files = " ".join(mail.get("attachments", ()))
    if operator in _FIELDS:
        wanted = user.casefold() if value == "me" and operator != "subject" else value
        return all(word in mail.get(_FIELDS[operator], "").casefold() for word in wanted.split())
    if operator in ("in", "is", "label", "category"):
        if value in _STATES:
            return _STATES[value] in (mail["status"], mail["read_status"])
        # The sandbox marks nothing as important or starred, so those filters would hide all mail.
        return value not in ("spam", "trash", "draft", "drafts")
    if operator == "has":
        return bool(files) and value == "attachment"
    if operator == "filename":
        return value in files.casefold()
    if operator in ("after", "newer", "newer_than", "before", "older", "older_than"):
        later = datetime.fromisoformat(mail["timestamp"]) >= _moment(operator, value, now)
        return later == operator.startswith(("after", "newer"))
    text = " ".join([*(mail.get(key, "") for key in ("sender", "receiver", "subject", "content")), files])
    return (f"{operator}:{value}" if operator else value) in text.casefold()


def _moment(operator: str, value: str, now: datetime) -> datetime:
    try:
        if operator.endswith("_than"):
            return now - timedelta(days=int(value[:-1]) * _DAYS[value[-1]])
        return datetime.strptime(value.replace("-", "/"), "%Y/%m/%d")
    except (ValueError, KeyError, IndexError, OverflowError):
        example = "2d" if operator.endswith("_than") else "2024/09/06"
        raise ToolError(f"{operator}:{value} cannot be read. Write it as {operator}:{example}.") from None
