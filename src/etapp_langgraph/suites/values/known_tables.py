"""The tables that tasks can query, set up and check."""

from collections.abc import Mapping
from typing import get_args

from pydantic import BaseModel

from etapp_langgraph.schema import catalogue, devices, history

HISTORY_TABLES: Mapping[str, type[BaseModel]] = {
    "events": history.Event,
    "alarms": history.Alarm,
    "emails": history.Email,
    "health": history.HealthSample,
    "health_summaries": history.HealthSummary,
    "workouts": history.Workout,
    "favorites": history.Favorite,
    "cart": history.CartItem,
}
CATALOGUE_TABLES: Mapping[str, type[BaseModel]] = {
    "products": catalogue.Product,
    "restaurants": catalogue.Restaurant,
    "accommodations": catalogue.Accommodation,
    "attractions": catalogue.Attraction,
    "flights": catalogue.Flight,
    "weather": catalogue.DayWeather,
    "songs": catalogue.Song,
    "articles": catalogue.Article,
    "news": catalogue.NewsItem,
}
DEVICE_TOOLS: Mapping[str, str] = {
    "curtains": "control_curtains_in_home",
    "bathtub": "control_bathtub_in_home",
    "kettle": "boil_water_in_home",
    "light": "control_light_in_home",
    "thermostat": "set_temperature_and_humidity_in_home",
}
# For each table that built-in tools change: those tools, and the kinds of change that each can make.
WRITERS: Mapping[str, Mapping[str, tuple[str, ...]]] = {
    "events": {"add_event_in_calendar": ("added",), "delete_event_in_calendar": ("removed",)},
    "alarms": {"add_alarm": ("added",)},
    "emails": {"send_email": ("added",)},
    "cart": {"add_product_to_cart": ("added", "updated")},
    "playback": {"play_music": ("added", "updated")},
    "home": dict.fromkeys(DEVICE_TOOLS.values(), ("updated",)),
}
CHANGED_FIELDS: Mapping[str, tuple[str, ...]] = {
    **{table: tuple(HISTORY_TABLES[table].model_fields) for table in ("events", "alarms", "emails", "cart")},
    "playback": tuple(devices.Playback.model_fields),
    "home": tuple({field: None for device in devices.DEVICES for field in type(device).model_fields}),
}
# Those of CHANGED_FIELDS, and of the fields derived from them, that hold a number.
NUMBER_FIELDS = (
    *("volume_level", "water_level", "temperature", "humidity", "brightness"),
    *("price", "quantity", "total", "minutes", "reminder_minutes"),
)
CHOICES: Mapping[str, Mapping[str, tuple[str, ...]]] = {
    "home": {"device": tuple(DEVICE_TOOLS), "location": get_args(devices.Room), "color": get_args(devices.LightColor)}
}
