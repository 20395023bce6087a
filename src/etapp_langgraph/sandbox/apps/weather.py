"""The weather, today and ahead."""

from datetime import date, timedelta
from functools import partial
from itertools import groupby
from typing import Annotated

from etapp_langgraph.errors import ToolError
from etapp_langgraph.sandbox.argument_types import City
from etapp_langgraph.sandbox.cities import require_city
from etapp_langgraph.sandbox.decorator import sandbox_tool
from etapp_langgraph.sandbox.results import Noted
from etapp_langgraph.sandbox.world import World
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.catalogue import DayWeather

tool = partial(sandbox_tool, category="Weather")

Location = Annotated[City, "a city"]

_MOST_DAYS = 31
_MOST_DAYS_IN_DETAIL = 3


@tool(
    hints=(
        "what is it like outside right now",
        "will it rain today, do I need an umbrella",
        "current outdoor temperature, wind and UV",
        "what to wear today",
        "sunrise and sunset times",
    )
)
def get_today_weather(world: World, location: Location) -> JsonDict:
    """Get today's weather."""
    require_city(location, world.catalogues.weather_cities, "weather")
    day = world.catalogues.weather(location, world.now.date())
    if day is None:
        raise ToolError(f"There is no weather for {location} on {world.now.date()}.")
    return _report(day, in_detail=True)


@tool(
    short=True,
    hints=(
        "forecast for tomorrow",
        "will it be sunny or rainy this weekend",
        "outlook for the next few days",
        "conditions for an upcoming trip",
    ),
)
def get_future_weather(world: World, location: Location, start_time: date, end_time: date) -> Noted[list[JsonDict]]:
    """Get the forecast between two dates, both included."""
    require_city(location, world.catalogues.weather_cities, "weather")
    count = (end_time - start_time).days + 1
    if not 1 <= count <= _MOST_DAYS:
        raise ToolError(f"end_time {end_time} must be start_time {start_time} or up to {_MOST_DAYS - 1} days later.")
    dates = [start_time + timedelta(days=ahead) for ahead in range(count)]
    days = [day for when in dates if (day := world.catalogues.weather(location, when))]
    if not days:
        raise ToolError(
            f"There is no forecast for {location} from {start_time} to {end_time}. Today is {world.now.date()}."
        )
    note = f"The forecast covers only {days[0].date} to {days[-1].date}." if len(days) < count else ""
    return Noted([_report(day, in_detail=count <= _MOST_DAYS_IN_DETAIL) for day in days], note)


def _report(day: DayWeather, *, in_detail: bool) -> JsonDict:
    return vars(day) | {"hours": _spells(day) if in_detail else None}


def _spells(day: DayWeather) -> list[JsonDict]:
    """Runs of hours with one condition. They tell when it rains in far less text than 24 rows."""
    runs = [list(run) for _, run in groupby(day.hours, key=lambda hour: hour.condition)]
    return [
        {
            "time": f"{run[0].hour:02}:00-{run[-1].hour + 1:02}:00",
            "condition": run[0].condition,
            "temp_c": round(sum(hour.temp_c for hour in run) / len(run)),
            "chance_of_rain": max(hour.chance_of_rain for hour in run),
        }
        for run in runs
    ]
