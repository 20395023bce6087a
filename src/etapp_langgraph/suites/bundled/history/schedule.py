"""Builds a persona's events, alarms and workouts from the diary's plans."""

from datetime import datetime, timedelta
from typing import NamedTuple

from etapp_langgraph.schema.history import Alarm, Event, Workout
from etapp_langgraph.suites.bundled.history.persona_spec import DAYS, DiaryPlan, PersonaSpec, moment
from etapp_langgraph.suites.bundled.preferences import Activity


class Effort(NamedTuple):
    reserve: float
    """The share of the gap between resting and maximum heart rate."""
    steps_per_minute: int


EFFORTS: dict[Activity, Effort] = {
    "boxing": Effort(0.70, 55),
    "climbing": Effort(0.50, 12),
    "cycling": Effort(0.55, 0),
    "dance": Effort(0.58, 75),
    "handcycling": Effort(0.65, 0),
    "hiking": Effort(0.48, 90),
    "pilates": Effort(0.35, 2),
    "rowing": Effort(0.62, 0),
    "running": Effort(0.72, 160),
    "soccer": Effort(0.60, 80),
    "swimming": Effort(0.50, 0),
    "tai chi": Effort(0.28, 15),
    "tennis": Effort(0.45, 55),
    "walking": Effort(0.32, 100),
    "weights": Effort(0.45, 8),
    "yoga": Effort(0.28, 2),
}


def events(spec: PersonaSpec) -> tuple[Event, ...]:
    lead = timedelta(minutes=spec.preferences.calendar.reminder_minutes)
    return tuple(
        Event(id=number, title=plan.title, description=plan.note, start_time=start, end_time=end, reminder=start - lead)
        for number, (start, end, plan) in enumerate(_occurrences(spec), start=1)
    )


def alarms(spec: PersonaSpec) -> tuple[Alarm, ...]:
    daily = [(alarm.at, alarm.message) for alarm in spec.diary.alarms]
    daily.append((spec.preferences.calendar.wake_time, "Wake up"))
    rings = sorted((moment(day, clock), message) for day in DAYS for clock, message in daily)
    return tuple(Alarm(id=number, alarm_time=at, message=message) for number, (at, message) in enumerate(rings, 1))


def workouts(spec: PersonaSpec) -> tuple[Workout, ...]:
    rng = spec.rng("workouts")
    resting = spec.preferences.health.resting_heart_rate.max
    reserve = 220 - spec.profile.age - resting
    done = []
    for start, end, plan in _occurrences(spec):
        if plan.workout:
            minutes = (end - start) // timedelta(minutes=1)
            effort = EFFORTS[plan.workout].reserve + rng.uniform(-0.03, 0.03)
            done.append(
                Workout(
                    activity_type=plan.workout,
                    start_time=start,
                    end_time=end,
                    duration_minutes=minutes,
                    average_heart_rate=round(resting + effort * reserve),
                    maximum_heart_rate=round(resting + (effort + 0.15) * reserve),
                    calories_burned=round(minutes * effort * 13),
                )
            )
    return tuple(done)


def _occurrences(spec: PersonaSpec) -> list[tuple[datetime, datetime, DiaryPlan]]:
    found = [
        (moment(day, plan.at.min), moment(day, plan.at.max), plan) for plan in spec.diary.events for day in plan.days
    ]
    return sorted(found, key=lambda occurrence: occurrence[0])
