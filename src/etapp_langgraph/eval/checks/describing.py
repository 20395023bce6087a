"""Puts calls, changes and what a check wants of them into plain words."""

from collections.abc import Mapping
from typing import Any

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.catalogue import Catalogues
from etapp_langgraph.schema.checks import Called, Changed
from etapp_langgraph.schema.episode import Change
from etapp_langgraph.schema.text import listed
from etapp_langgraph.suites.values.fields import as_list, as_moment, as_number, to_words
from etapp_langgraph.suites.values.matchers import describe_fact, describe_matcher, field_of

_LABELS = ("title", "product_name", "subject", "message", "name")
_VERBS = {"emails": "sent", "playback": "played", "alarms": "set the alarm"}
_PLACES = {"events": "the calendar", "cart": "the cart", "emails": "the mail", "alarms": "the alarms"}
_PREPOSITIONS = {"added": "to", "removed": "from"}
_UNTOUCHED = {"emails": "sent no mail", "playback": "played nothing", "alarms": "set no alarm"}
_WANTED = {"emails": "a mail", "playback": "a track played", "alarms": "an alarm"}
_ROWS = {"events": "an event", "cart": "a product"}
_FIELDS = {"span": "time", "minutes": "length in minutes", "reminder_minutes": "reminder minutes"}
_MAX_SHOWN_CHARS, _MAX_WHOLE_CHARS = 90, 600


def place_of(table: str) -> str:
    return _PLACES.get(table, table)


def describe_call(called: Called, where: Mapping[str, JsonDict]) -> str:
    return f"a call to {to_words(called.tools, 'or')}{_conditions(where)}"


def describe_change(change: Change) -> str:
    row = change.row
    if change.table == "home":
        return " ".join(filter(None, ("set the", row.get("location"), row.get("device"))))
    label = next((quoted(row[key]) for key in _LABELS if row.get(key)), '""')
    if change.table in _VERBS:
        return f"{_VERBS[change.table]} {label}"
    what = "a row" if label == '""' else label
    return f"{change.kind} {what} {_where(change.kind, change.table)}"


def describe_no_change(changed: Changed, which: Mapping[str, JsonDict]) -> str:
    if which:
        return f"did not set {_device(which)}"
    return _UNTOUCHED.get(changed.table) or f"{changed.kind or 'changed'} nothing {_where(changed.kind, changed.table)}"


def describe_wanted_change(changed: Changed, where: Mapping[str, JsonDict], catalogues: Catalogues) -> str:
    table, kind, rest = changed.table, changed.kind, dict(where)
    if table == "home" and where.keys() & {"device", "location"}:
        which: dict[str, JsonDict] = {key: rest.pop(key) for key in ("device", "location") if key in rest}
        return f"{_device(which)} set{_conditions(rest)}"
    if table == "cart" and (names := product_names(rest.get("product_id", {}), catalogues)):
        del rest["product_id"]
        return f"{names} in the cart{_conditions(rest)}"
    row = " ".join(filter(None, (_ROWS.get(table, "a row"), kind, _where(kind, table))))
    return f"{_WANTED.get(table, row)}{_conditions(rest)}"


def product_names(matcher: JsonDict, catalogues: Catalogues) -> str:
    """The names of the products that a matcher of ids accepts. Empty for any other matcher."""
    ids = set(as_list(matcher.get("equals", matcher.get("one_of")))) if len(matcher) == 1 else set()
    names = [product.product_name for product in catalogues.products if product.product_id in ids] if ids else []
    return describe_fact({"one_of": names}) if names else ""


def negated(wanted: str) -> str:
    """The opposite of a description: "no mail" for "a mail"."""
    article, _, rest = wanted.partition(" ")
    return f"no {rest}" if article in ("a", "an") else f"anything but {wanted}"


def shown_field(row: JsonDict, path: str, *, whole: bool = False) -> str:
    return f"{_field_name(path)} {quoted(field_of(row, path), _MAX_WHOLE_CHARS if whole else _MAX_SHOWN_CHARS)}"


def quoted(value: Any, limit: int = _MAX_SHOWN_CHARS) -> str:
    words = " ".join(to_words(value).split())
    words = words if len(words) <= limit else words[: limit - 1] + "…"
    return f'"{words}"' if isinstance(value, str) and not as_moment(value) and as_number(value) is None else words


def _conditions(where: Mapping[str, JsonDict]) -> str:
    parts = [f"{_field_name(path)} {describe_matcher(matcher)}" for path, matcher in where.items()]
    return f" with {listed(parts)}" if parts else ""


def _field_name(path: str) -> str:
    return _FIELDS.get(path) or path.replace("_", " ")


def _device(which: Mapping[str, JsonDict]) -> str:
    room = f"{describe_matcher(which['location'])} " if "location" in which else ""
    return f"the {room}{to_words(which.get('device', {}).get('equals', 'light'))}"


def _where(kind: str | None, table: str) -> str:
    return f"{_PREPOSITIONS.get(kind or '', 'in')} {place_of(table)}"
