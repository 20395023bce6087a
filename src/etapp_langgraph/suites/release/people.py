"""The release's users: profile, preferences and history."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, TypeVar

from etapp_langgraph.errors import FileError
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.history import (
    Alarm,
    CartItem,
    Email,
    Event,
    Favorite,
    HealthSample,
    HealthSummary,
    History,
    Workout,
)
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.suites.release.csv_rows import ReleaseRow, as_number, read_rows
from etapp_langgraph.suites.release.files import Clone, line_of, reading

T = TypeVar("T")

PROFILES = "profile/profiles.json"

_EVENT = ("id", "title", "description", "start_time", "end_time", "reminder")
_ALARM = ("id", "alarm_time", "message")
_EMAIL = ("id", "sender", "receiver", "subject", "content", "timestamp", "read_status", "attachments")
_SAMPLE_COUNTS = ("steps", "heart_rate", "blood_oxygen_saturation", "stress_level")
_SAMPLE_MEASURES = ("distance_travelled", "calories_burned", "sleep_hours", "body_temperature")
_SAMPLE = ("timestamp", *_SAMPLE_COUNTS, *_SAMPLE_MEASURES, "sleep_status", "blood_pressure", "mood")
_SUMMARY = ("date", "activity", "sleep", "vital_signs", "mental_wellbeing", "recommendations")
_WORKOUT_COUNTS = ("average_heart_rate", "maximum_heart_rate", "calories_burned")
_WORKOUT_MEASURES = ("cadence", "distance", "average_speed", "elevation_gain")
# The last five often sit under a neighbour's header in the release, so they stay text.
_WORKOUT_TEXTS = (
    "exercise_effect_analysis", "system_suggestion", "average_pace", "route", "speed_curve",
    "heart_rate_curve", "breathing_rate", "relaxation_state", "pose_count", "focus_area",
)  # fmt: skip
_WORKOUT = (
    "activity_type",
    "start_time",
    "end_time",
    "duration",
    *_WORKOUT_COUNTS,
    *_WORKOUT_MEASURES,
    *_WORKOUT_TEXTS,
)
_FAVORITE = ("id", "music_type", "title", "artist")
_CART = ("id", "asin", "product_title", "product_price", "quantity", "category")


def read_personas(clone: Clone) -> tuple[Persona, ...]:
    profiles, text = clone.json(PROFILES)
    if not isinstance(profiles, dict) or not profiles:
        raise FileError(clone.root / PROFILES, "it must be an object with a profile under each user's name.", 1)
    return tuple(_persona(clone, name, profile, line_of(name, text)) for name, profile in profiles.items())


def _persona(clone: Clone, name: str, profile: Any, line: int | None) -> Persona:
    user = name.replace(" ", "_")
    with reading(clone.root / PROFILES, line, f"the profile of {name}"):
        city = profile["DemographicData"]["BasicInformation"]["Location"]
        person = Persona(name=name, city=city, email=f"{user}@mail.com", profile=profile)
    preferences = _preferences(clone, f"profile/concrete_profile/profile_{user}.json")
    clone.record([name, profile, preferences])
    return person.model_copy(update={"preferences": preferences, "history": _history(clone, user, person.email)})


def _preferences(clone: Clone, name: str) -> dict[str, JsonDict]:
    preferences, _ = clone.json(name)
    if not isinstance(preferences, dict) or not all(isinstance(part, dict) for part in preferences.values()):
        raise FileError(clone.root / name, "it must be an object with an object under each preference category.", 1)
    return preferences


def _history(clone: Clone, user: str, address: str) -> History:
    def table(stem: str, columns: Sequence[str], build: Callable[[ReleaseRow], T], order: str = "") -> tuple[T, ...]:
        rows = read_rows(clone, f"database/{stem}_{user}.csv", columns, build)
        return tuple(sorted(rows, key=attrgetter(order)) if order else rows)

    return History(
        events=table("Calendar/events/events", _EVENT, _event, "start_time"),
        alarms=table("Calendar/alarms/alarms", _ALARM, _alarm, "alarm_time"),
        emails=table("Email/emails", _EMAIL, lambda row: _email(row, address), "timestamp"),
        health=table("Health/Health_records", _SAMPLE, _sample, "timestamp"),
        health_summaries=table("Health/Health_summary_records", _SUMMARY, _summary, "date"),
        workouts=table("Health/Workout_records", _WORKOUT, _workout, "start_time"),
        favorites=table("Music/favorites", _FAVORITE, _favorite),
        cart=table("Shopping/carts", _CART, _cart_item),
    )


def _count(row: ReleaseRow, column: str) -> int:
    count = row.whole(column)
    if count is None:
        raise ValueError(f"{column} has no value")
    return count


def _span(row: ReleaseRow) -> JsonDict:
    start, end = row.time("start_time"), row.time("end_time")
    if end < start:
        raise ValueError(f"end_time {end} is before start_time {start}")
    return {"start_time": start, "end_time": end}


def _event(row: ReleaseRow) -> Event:
    return Event(
        id=_count(row, "id"),
        title=row.required("title"),
        description=row["description"],
        reminder=None if row.blank("reminder") else row.time("reminder"),
        **_span(row),
    )


def _alarm(row: ReleaseRow) -> Alarm:
    return Alarm(id=_count(row, "id"), alarm_time=row.time("alarm_time"), message=row["message"])


def _email(row: ReleaseRow, owner: str) -> Email:
    return Email(
        id=_count(row, "id"),
        sender=row.required("sender"),
        receiver=row.required("receiver"),
        subject=row["subject"],
        content=row["content"].replace("\\n", "\n"),
        timestamp=row.time("timestamp"),
        # The release's own status column is often wrong.
        status="Sent" if row["sender"].casefold() == owner.casefold() else "Received",
        read_status=row["read_status"].capitalize(),
        attachments=() if row.blank("attachments") else (row["attachments"],),
    )


def _sample(row: ReleaseRow) -> HealthSample:
    return HealthSample(
        timestamp=row.time("timestamp"),
        sleep_status=row["sleep_status"].lower() or None,
        blood_pressure=row["blood_pressure"] or None,
        mood=row["mood"] or None,
        **{column: row.whole(column) for column in _SAMPLE_COUNTS},
        **{column: row.number(column) for column in _SAMPLE_MEASURES},
    )


def _summary(row: ReleaseRow) -> HealthSummary:
    return HealthSummary(date=row.time("date").date(), **{column: row.literal(column) for column in _SUMMARY[1:]})


def _workout(row: ReleaseRow) -> Workout:
    texts = {column: row[column].strip('" ') for column in _WORKOUT_TEXTS}
    measures = {column: as_number(row[column]) or row[column] for column in _WORKOUT_MEASURES}
    return Workout(
        activity_type=row.required("activity_type"),
        duration_minutes=_count(row, "duration"),
        details={column: value for column, value in (texts | measures).items() if value},
        **_span(row),
        **{column: row.whole(column) for column in _WORKOUT_COUNTS},
    )


def _favorite(row: ReleaseRow) -> Favorite:
    return Favorite(
        id=_count(row, "id"), music_type=row["music_type"], title=row.required("title"), artist=row["artist"]
    )


def _cart_item(row: ReleaseRow) -> CartItem:
    return CartItem(
        id=_count(row, "id"),
        product_id=row.required("asin"),
        product_name=row.required("product_title"),
        price=row.number("product_price"),
        quantity=_count(row, "quantity"),
        category=row["category"],
    )
