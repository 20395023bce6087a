"""Google Calendar's tools on the sandbox's calendar. There is one calendar, and all times are the user's local time."""

import json
from datetime import datetime, timedelta
from typing import Any

from etapp_langgraph.errors import ToolError
from etapp_langgraph.integrations.google.mapping import ReadyMapping
from etapp_langgraph.sandbox.times import read_timestamp
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.tools.stand_in_client import SandboxClient

_ADD, _DELETE = "add_event_in_calendar", "delete_event_in_calendar"
_LIST = "view_events_in_calendar_by_providing_time_range"
_HORIZON = timedelta(days=3650)
_ZONE = "UTC"
_DEFAULT_REMINDER_MINUTES = 30


def _create(given: JsonDict, sandbox: SandboxClient) -> str:
    start, end = _time(given, "start_datetime"), _time(given, "end_datetime")
    added = sandbox.call(
        _ADD,
        title=given["summary"],
        description=_description(given.get("description") or "", given),
        start_time=start,
        end_time=end,
        reminder=_reminder(given.get("reminders"), start),
    )
    return f"Event created: {_link(added['event'])}"


def _search(given: JsonDict, sandbox: SandboxClient) -> list[JsonDict]:
    start, end = _time(given, "min_datetime"), _time(given, "max_datetime")
    words = (given.get("query") or "").casefold().split()
    found = [
        event
        for event in sandbox.rows(_LIST, start_time=start.date(), end_time=end.date())
        if _time(event, "start_time") < end
        and _time(event, "end_time") > start
        and all(word in f"{event['title']} {event.get('description', '')}".casefold() for word in words)
    ]
    # The real tool returns these fields alone, so an agent sees no description and no reminder.
    return [
        {
            "id": str(event["id"]),
            "htmlLink": _link(event),
            "summary": event["title"],
            "creator": sandbox.email,
            "organizer": sandbox.email,
            "start": _time(event, "start_time").isoformat(),
            "end": _time(event, "end_time").isoformat(),
        }
        for event in found[: max(given.get("max_results", 10), 0)]
    ]


def _update(given: JsonDict, sandbox: SandboxClient) -> str:
    """The sandbox cannot edit an event, so the old one is deleted and a new one is added."""
    moved = bool(given.get("start_datetime") and given.get("end_datetime"))
    times = (_time(given, "start_datetime"), _time(given, "end_datetime")) if moved else None
    _reminder(given.get("reminders"), sandbox.now)  # Refuse a bad one while the event still exists.
    now = sandbox.now
    listed = sandbox.rows(_LIST, start_time=now.date(), end_time=(now + _HORIZON).date())
    # An event that has ended could not be added again.
    if not any(str(event["id"]) == given["event_id"].strip() and _time(event, "end_time") >= now for event in listed):
        raise ToolError(f"There is no event {given['event_id']!r}, or it has ended. Use an id from search_events.")
    old = sandbox.call(_DELETE, event_id=given["event_id"])["event"]
    kept = {"description": "", **{key: value for key, value in old.items() if key != "id"}}
    start, end = times or (_time(old, "start_time"), _time(old, "end_time"))
    reminder = start - (_time(old, "start_time") - _time(old, "reminder")) if "reminder" in old else None
    try:
        added = sandbox.call(
            _ADD,
            title=given.get("summary") or old["title"],
            description=_description(given.get("description") or kept["description"], given),
            start_time=start,
            end_time=end,
            reminder=reminder if given.get("reminders") is None else _reminder(given["reminders"], start),
        )
    except ToolError as refusal:
        try:
            restored = sandbox.call(_ADD, **kept)["event"]
        except ToolError:
            raise ToolError(f"{refusal} The old event is deleted: create it again at a free time.") from None
        raise ToolError(f"{refusal} The event is unchanged, and its id is now {restored['id']}.") from None
    return f"Event updated: {_link(added['event'])}"


def _delete(given: JsonDict, sandbox: SandboxClient) -> str:
    sandbox.call(_DELETE, event_id=given["event_id"])
    return "Event deleted"


def _move(given: JsonDict, sandbox: SandboxClient) -> str:
    raise ToolError("The user has one calendar. To change an event's time, use update_calendar_event.")


def _calendars(given: JsonDict, sandbox: SandboxClient) -> str:
    return json.dumps([{"id": "primary", "summary": sandbox.email, "timeZone": _ZONE}])


def _clock(given: JsonDict, sandbox: SandboxClient) -> str:
    return f"Time zone: {_ZONE}, Date and time: {sandbox.now:%Y-%m-%d %H:%M:%S}"


def _time(fields: JsonDict, name: str) -> datetime:
    try:
        return read_timestamp(fields[name])
    except ValueError:
        raise ToolError(f"{name} must be written YYYY-MM-DD HH:MM:SS, not {fields[name]!r}.") from None


def _reminder(reminders: Any, start: datetime) -> datetime | None:
    """An event has one reminder, so the first of several counts."""
    if not reminders:
        return None
    try:
        minutes = _DEFAULT_REMINDER_MINUTES if reminders is True else float(reminders[0]["minutes"])
        return start - timedelta(minutes=minutes)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise ToolError("Each reminder must have 'method' and a number of 'minutes'.") from None


def _description(text: str, given: JsonDict) -> str:
    """The sandbox's events have no fields for these, so they are kept as text."""
    rule = ";".join(f"{key}={value}" for key, value in (given.get("recurrence") or {}).items() if value is not None)
    extras = {"Location": given.get("location"), "Guests": ", ".join(given.get("attendees") or ()), "Repeats": rule}
    return "\n".join(filter(None, [text, *(f"{label}: {value}" for label, value in extras.items() if value)]))


def _link(event: JsonDict) -> str:
    return f"https://calendar.example.com/event?eid={event['id']}"


CALENDAR = {
    "create_calendar_event": ReadyMapping(_create, (_ADD,), ("summary", "start_datetime", "end_datetime")),
    "search_events": ReadyMapping(_search, (_LIST,), ("min_datetime", "max_datetime")),
    "update_calendar_event": ReadyMapping(_update, (_LIST, _DELETE, _ADD), ("event_id", "start_datetime")),
    "delete_calendar_event": ReadyMapping(_delete, (_DELETE,), ("event_id",)),
    "move_calendar_event": ReadyMapping(_move, (), ("event_id", "destination_calendar_id")),
    "get_calendars_info": ReadyMapping(_calendars),
    "get_current_datetime": ReadyMapping(_clock),
}
