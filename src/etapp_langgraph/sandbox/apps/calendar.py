"""Events and alarms."""

from datetime import date, datetime, time, timedelta
from functools import partial
from typing import Annotated

from etapp_langgraph.errors import ToolError
from etapp_langgraph.sandbox.argument_types import UNITLESS, Text
from etapp_langgraph.sandbox.decorator import sandbox_tool
from etapp_langgraph.sandbox.results import shown
from etapp_langgraph.sandbox.world import World
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.history import Alarm, Event

tool = partial(sandbox_tool, category="Calendar", preferences="calendar")


@tool(
    writes=True,
    hints=(
        "schedule a meeting or appointment",
        "put something on my calendar",
        "book a time slot",
        "block out time for an activity",
        "create a new event with a reminder",
    ),
)
def add_event_in_calendar(
    world: World,
    title: Text,
    description: str,
    start_time: datetime,
    end_time: datetime,
    reminder: datetime | None = None,
) -> JsonDict:
    """Add a calendar event. It must not overlap another."""
    if end_time < start_time:
        raise ToolError(f"end_time {end_time} is before start_time {start_time}.")
    if end_time < world.now:
        raise ToolError(f"end_time {end_time} has passed. It is now {world.now}.")
    if reminder and reminder > end_time:
        raise ToolError(f"reminder {reminder} is after the event. Give a time up to {end_time}, or none.")
    if clashes := [event for event in _in_order(world) if event.start_time < end_time and start_time < event.end_time]:
        named = "; ".join(f"{shown(e.title)} (id {e.id}, {e.start_time} to {e.end_time})" for e in clashes)
        raise ToolError(f"{start_time} to {end_time} overlaps {named}. Choose a free time.")
    event = Event(
        id=world.events.next_id(),
        title=title,
        description=description,
        start_time=start_time,
        end_time=end_time,
        reminder=reminder,
    )
    return {"message": "Event added.", "event": world.events.add(event)}


@tool(
    short=True,
    hints=(
        "today's schedule",
        "what is on my agenda today",
        "my meetings and appointments today",
        "am I free or busy this afternoon or tonight",
        "plans for the day",
    ),
)
def view_today_events_in_calendar(world: World) -> list[Event]:
    """List today's calendar events."""
    return _events_on(world, world.now.date(), world.now.date())


@tool(
    hints=(
        "tomorrow's schedule",
        "upcoming events this week or weekend",
        "appointments between two dates",
        "check availability and free time on another day",
        "look for scheduling conflicts",
    )
)
def view_events_in_calendar_by_providing_time_range(world: World, start_time: date, end_time: date) -> list[Event]:
    """List calendar events between two dates, both included."""
    if end_time < start_time:
        raise ToolError(f"end_time {end_time} is before start_time {start_time}.")
    return _events_on(world, start_time, end_time)


@tool(
    writes=True,
    hints=("cancel a meeting", "remove an appointment", "clear my schedule", "call off or reschedule plans"),
)
def delete_event_in_calendar(world: World, event_id: Annotated[int, UNITLESS]) -> JsonDict:
    """Delete a calendar event by its id."""
    for event in world.events:
        if event.id == event_id:
            world.events.remove(event)
            return {"message": "Event deleted.", "event": event}
    raise ToolError(f"No event has the id {event_id}. Use an id from a listing of the calendar.")


@tool(
    writes=True,
    hints=("set an alarm", "wake me up in the morning", "remind me at a certain time", "set a timer or a reminder"),
)
def add_alarm(world: World, alarm_time: datetime, message: str) -> JsonDict:
    """Set an alarm or reminder."""
    if alarm_time < world.now:
        raise ToolError(f"alarm_time {alarm_time} has passed. It is now {world.now}; give a later date and time.")
    alarm = Alarm(id=world.alarms.next_id(), alarm_time=alarm_time, message=message)
    return {"message": "Alarm set.", "alarm": world.alarms.add(alarm)}


@tool(
    short=True,
    hints=("which alarms are set", "check my reminders for today", "when does my alarm go off", "pending to-dos"),
)
def view_today_alarms(world: World) -> list[Alarm]:
    """List today's alarms."""
    today = world.now.date()
    return sorted((alarm for alarm in world.alarms if alarm.alarm_time.date() == today), key=lambda a: a.alarm_time)


def _events_on(world: World, first: date, last: date) -> list[Event]:
    """With those that began earlier and run into the first day."""
    start, end = datetime.combine(first, time()), datetime.combine(last + timedelta(days=1), time())
    return [e for e in _in_order(world) if e.start_time < end and (e.end_time > start or e.start_time >= start)]


def _in_order(world: World) -> list[Event]:
    return sorted(world.events, key=lambda event: event.start_time)
