"""The format of a bundled persona's file. Its diary counts days from 1 (Sunday, 1 September 2024) to 9."""

from datetime import datetime
from random import Random
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from etapp_langgraph.schema.base import Data
from etapp_langgraph.suites.bundled.preferences import Activity, Clock, Hours, Preferences, Profile
from etapp_langgraph.suites.catalogues.vocabulary import City

DAYS = range(1, 10)
Day = Annotated[int, Field(ge=DAYS[0], le=DAYS[-1])]
Role = Literal["family", "friend", "boss", "colleague", "doctor"]


def moment(day: int, clock: str) -> datetime:
    return datetime(2024, 9, day, int(clock[:2]), int(clock[3:]))


class DiaryPlan(Data):
    days: tuple[Day, ...]
    at: Hours
    title: str
    note: str = ""
    workout: Activity | None = None
    """If set, the event also appears in the workout log, the heart rate and the steps."""


class DailyAlarm(Data):
    at: Clock
    message: str


class Letter(Data):
    day: Day
    at: Clock
    sender: Role | None = Field(default=None, alias="from")
    to: Role | None = None
    subject: str
    text: str
    event: str | None = None
    """The title of an event. Its next start fills `{when}` in the text, so mail and calendar cannot disagree."""

    @model_validator(mode="after")
    def _has_one_correspondent(self) -> Self:
        if (self.sender is None) == (self.to is None):
            raise ValueError("give either 'from' or 'to'")
        return self


class Diary(Data):
    blood_pressure: tuple[int, int]
    hard_day: Day
    """The day that follows a short night, on which stress is high."""
    alarms: tuple[DailyAlarm, ...]
    """The alarms other than the one at waking time."""
    cart: tuple[str, ...]
    """Kinds of product; the persona's tier, budget and diet pick the product."""
    events: tuple[DiaryPlan, ...]
    mail: tuple[Letter, ...]


class PersonaSpec(Data):
    name: str
    city: City
    email: str
    profile: Profile
    preferences: Preferences
    diary: Diary

    def rng(self, purpose: str) -> Random:
        """A separate generator for each purpose, so that editing one part of a history leaves the rest unchanged."""
        return Random(f"{self.name}/{purpose}")
