"""The data in one persona's apps: calendar, mail, health, music and cart."""

from datetime import date as Date
from typing import Literal

from etapp_langgraph.schema.base import Data, JsonDict, Timestamp


class Event(Data):
    id: int
    title: str
    description: str = ""
    start_time: Timestamp
    end_time: Timestamp
    reminder: Timestamp | None = None


class Alarm(Data):
    id: int
    alarm_time: Timestamp
    message: str = ""


class Email(Data):
    id: int
    sender: str
    receiver: str
    subject: str
    content: str
    timestamp: Timestamp
    status: Literal["Sent", "Received"]
    read_status: Literal["Read", "Unread"] = "Read"
    attachments: tuple[str, ...] = ()


class HealthSample(Data):
    """One reading of a wearable. Steps, distance and calories are running totals for the day."""

    timestamp: Timestamp
    steps: int | None = None
    distance_travelled: float | None = None
    calories_burned: float | None = None
    sleep_status: Literal["asleep", "awake"] | None = None
    sleep_hours: float | None = None
    body_temperature: float | None = None
    blood_pressure: str | None = None
    heart_rate: int | None = None
    blood_oxygen_saturation: int | None = None
    mood: str | None = None
    stress_level: int | None = None


class HealthSummary(Data):
    """A summary of one day. Tools show it only after that day has ended."""

    date: Date
    activity: JsonDict = {}
    sleep: JsonDict = {}
    vital_signs: JsonDict = {}
    mental_wellbeing: JsonDict = {}
    recommendations: tuple[str, ...] = ()


class Workout(Data):
    activity_type: str
    start_time: Timestamp
    end_time: Timestamp
    duration_minutes: int
    average_heart_rate: int | None = None
    maximum_heart_rate: int | None = None
    calories_burned: int | None = None
    details: JsonDict = {}


class Favorite(Data):
    id: int
    music_type: str
    title: str
    artist: str


class CartItem(Data):
    id: int
    product_id: str
    product_name: str
    price: float | None
    quantity: int
    category: str = ""


class History(Data):
    """Everything on record for one person, past and future. The sandbox decides what is visible yet."""

    events: tuple[Event, ...] = ()
    alarms: tuple[Alarm, ...] = ()
    emails: tuple[Email, ...] = ()
    health: tuple[HealthSample, ...] = ()
    health_summaries: tuple[HealthSummary, ...] = ()
    workouts: tuple[Workout, ...] = ()
    favorites: tuple[Favorite, ...] = ()
    cart: tuple[CartItem, ...] = ()
    tables: dict[str, tuple[JsonDict, ...]] = {}
    """The starting rows of users' own tools, by table name."""
