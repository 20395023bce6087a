"""The baseline's answer: what it did and what it found, in sentences."""

import re
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from etapp_langgraph.graphs.baseline.knowledge import Knowledge, Result
from etapp_langgraph.sandbox import Api
from etapp_langgraph.schema.base import JsonDict

_ROWS_SHOWN = 3
_DETAILS_SHOWN = 3
_FIELDS_OF_A_RECORD = 6
_LONGEST_DETAIL = 50
_NAMING_FIELD = re.compile(r"(?:^|_)(?:name|title|subject|message|number|type)$")
_HIDDEN_FIELD = re.compile(r"(?:^|_)(?:id|url|city|receiver|status|timestamp|device)$")


def summarize(knowledge: Knowledge, unfilled: Sequence[Api]) -> str:
    """`unfilled` holds the writes that were asked for but whose arguments could not be found."""
    results = sorted(knowledge.results, key=lambda result: not result.api.writes)
    lines = [line for result in results if (line := _report(result, knowledge))]
    lines += [f"I need more detail before I can {_purpose(api)}." for api in unfilled]
    # A time needs its date only on another day.
    text = re.sub(rf"{knowledge.now.date()} (?=\d\d:)", "", "\n".join(lines))
    return text or "I found no tool that fits this request. Could you put it another way?"


def _report(result: Result, knowledge: Knowledge) -> str | None:
    api, reply = result.api, result.reply
    if reply["status"] != "success":
        return f"I could not {_purpose(api)}: {shorten(reply['message'], 160)}" if api.writes else None
    data = reply.get("data")
    if api.writes:
        said = data.get("message") if isinstance(data, dict) else data
        done = said.rstrip(".") if isinstance(said, str) else f"Done: {_purpose(api)}"
        details = _details(result.args, _FIELDS_OF_A_RECORD)
        return f"{done} ({details})." if details else f"{done}."
    return f"I checked {_subject(api)}{_findings(result, knowledge)}."


def _findings(result: Result, knowledge: Knowledge) -> str:
    rows, data = result.rows, result.reply.get("data")
    if not rows:
        return f": {shorten(_value(data), 200)}" if data not in (None, [], {}) else " and found nothing"
    if len(rows) == 1 and not any(map(_NAMING_FIELD.search, rows[0])):
        return f": {_details(rows[0], _FIELDS_OF_A_RECORD)}"
    if len(rows) <= _ROWS_SHOWN and not result.is_search:
        return f": {'; '.join(map(_row, rows))}"
    # A search has ranked its rows already.
    ranked = (knowledge.suitable if result.is_search else knowledge.ranked)(result.api, rows)
    best = list(dict.fromkeys(map(_row, ranked[: 2 * _ROWS_SHOWN])))[:_ROWS_SHOWN]
    total = len(rows) + result.reply.get("omitted", 0)
    return f" and found {total}. " + (f"Most relevant: {'; '.join(best)}" if best else "None suits you")


def _row(row: JsonDict) -> str:
    naming = [key for key in row if _NAMING_FIELD.search(key) and isinstance(row[key], str)]
    # A type names a row only where nothing better does.
    label = min(naming, key=lambda key: key.endswith("type"), default=None)
    details = _details({key: value for key, value in row.items() if key != label}, _DETAILS_SHOWN)
    return f"{row[label][:80].rstrip('.')} ({details})".removesuffix(" ()") if label else details


def _details(fields: JsonDict, most: int) -> str:
    flat = {
        key: item
        for name, value in fields.items()
        for key, item in (list(value.items())[:1] if isinstance(value, dict) else [(name, value)])
    }
    texts = ((key, _value(value)) for key, value in flat.items() if not _HIDDEN_FIELD.search(key))
    shown = [f"{key.replace('_', ' ')} {text}" for key, text in texts if 0 < len(text) <= _LONGEST_DETAIL]
    return ", ".join(shown[:most])


def _value(value: Any) -> str:
    if isinstance(value, list):
        return "/".join(map(_value, value[:4]))
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = f"{value:.10g}" if isinstance(value, float) else str(value)
    return re.sub(r"(?<=\d\d:\d\d):00$", "", text)


def _purpose(api: Api) -> str:
    """The description's first phrase, such as "add a calendar event"."""
    phrase = re.split(r"[.,;(]", api.description)[0].strip()
    return phrase[:1].lower() + phrase[1:]


def _subject(api: Api) -> str:
    """What a read is about, such as "today's alarms"."""
    phrase = re.sub(r"^(?:list|get|read|search|find|show|view|return|look up)s? (?:the |an? )?", "", _purpose(api))
    phrase = re.split(r" (?:by|between|in a|of a|from or) ", phrase)[0].replace("user's ", "")
    return phrase if phrase.startswith("today") else f"the {phrase}"
