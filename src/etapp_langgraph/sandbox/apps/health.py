"""What the wearable has recorded."""

from datetime import datetime
from functools import partial
from typing import Annotated

from etapp_langgraph.errors import ToolError
from etapp_langgraph.sandbox.decorator import sandbox_tool
from etapp_langgraph.sandbox.results import Noted
from etapp_langgraph.sandbox.world import World
from etapp_langgraph.schema.history import HealthSample, HealthSummary, Workout

tool = partial(sandbox_tool, category="Health", preferences="health")

Since = Annotated[datetime, "since"]


@tool(
    short=True,
    hints=(
        "how am I doing right now",
        "current heart rate, blood pressure and body temperature",
        "my stress level, energy and mood at the moment",
        "steps so far today",
        "am I tired or unwell",
    ),
)
def get_current_health_and_mood_status(world: World) -> list[HealthSample]:
    """Get the latest vital signs, steps, sleep, mood and stress."""
    return sorted(world.health, key=lambda sample: sample.timestamp)[-1:]


@tool(
    hints=(
        "exercise history",
        "my recent runs, rides and gym sessions",
        "training log",
        "fitness activity and calories burned lately",
    )
)
def get_user_recent_workout_records(world: World, time: Since) -> Noted[list[Workout]]:
    """List finished workouts, newest first."""
    _require_past(world, time)
    workouts = sorted(world.workouts, key=lambda workout: workout.start_time, reverse=True)
    recent = [workout for workout in workouts if workout.end_time >= time]
    return Noted(recent, "Earlier workouts exist: give an earlier time." if workouts and not recent else "")


@tool(
    hints=(
        "how have I been sleeping lately",
        "health trends over the past week",
        "wellness report for recent days",
        "mood and stress history",
        "daily activity totals",
    )
)
def get_recent_health_and_mood_summary(world: World, time: Since) -> Noted[list[HealthSummary]]:
    """List past days' summaries of activity, sleep, vital signs and mood."""
    _require_past(world, time)
    days = sorted(world.health_summaries, key=lambda day: day.date, reverse=True)
    recent = [day for day in days if day.date >= time.date()]
    return Noted(recent, "A day is summarised once it ends: give an earlier time." if days and not recent else "")


def _require_past(world: World, since: datetime) -> None:
    if since > world.now:
        raise ToolError(f"time {since} is in the future. Give the start of a period, no later than {world.now}.")
