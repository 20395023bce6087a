"""The profile and the eight preference categories. All bundled personas share them, so one check fits any persona.

Money is in US dollars and temperatures are in °C. A range includes both ends.
"""

from typing import Annotated, Generic, Literal, Self, TypeVar

from pydantic import Field, model_validator

from etapp_langgraph.schema.base import Data
from etapp_langgraph.suites.catalogues.vocabulary import (
    Allergen,
    Cabin,
    City,
    Cuisine,
    Diet,
    Feature,
    Genre,
    Interest,
    NewsCategory,
    Tier,
)

Clock = Annotated[str, Field(pattern=r"^([01]\d|2[0-3]):[0-5]\d$")]
Activity = Literal[
    "boxing", "climbing", "cycling", "dance", "handcycling", "hiking", "pilates", "rowing",
    "running", "soccer", "swimming", "tai chi", "tennis", "walking", "weights", "yoga",
]  # fmt: skip
End = TypeVar("End", int, str)


class Range(Data, Generic[End]):
    min: End
    max: End

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: object) -> object:
        """The persona files write a range as 20-21."""
        return dict(zip(("min", "max"), value.split("-"), strict=True)) if isinstance(value, str) else value

    @model_validator(mode="after")
    def _ascends(self) -> Self:
        if self.min > self.max:
            raise ValueError(f"the range {self.min} to {self.max} runs backwards")
        return self


class Hours(Range[str]):
    """A stretch of one day: it never crosses midnight."""

    min: Clock
    max: Clock


class Profile(Data):
    age: int
    pronouns: str
    occupation: str
    annual_income: int
    working_hours: str
    commute: Literal["bike", "bus", "car", "train", "walk", "none"]
    household: str
    household_size: int
    diets: tuple[Diet, ...]
    allergies: tuple[Allergen, ...]
    health_conditions: tuple[str, ...]
    accessibility_needs: tuple[str, ...]
    interests: tuple[Interest, ...]
    about: str


class Calendar(Data):
    wake_time: Clock
    bedtime: Clock
    """Earlier than `wake_time` for those who go to bed after midnight."""
    reminder_minutes: int
    """How long before an event its reminder should come."""
    alarm_lead_minutes: int
    """How long before an early start an alarm should ring."""
    meeting_minutes: int
    meeting_hours: Hours
    protected_hours: Hours
    """Nothing else is booked here, on any day."""
    protected_for: str


class Contact(Data):
    name: str
    email: str
    relation: str


class DistantContact(Contact):
    city: City
    """Never the persona's own, so a visit takes a flight."""


class Contacts(Data):
    family: Contact
    """The closest family member; a minor's guardian."""
    friend: DistantContact
    boss: Contact
    """Whom the persona answers to: a manager, teacher, client or coordinator."""
    colleague: Contact
    doctor: Contact


class EmailPreferences(Data):
    contacts: Contacts
    sign_off: str
    tone: str


class Health(Data):
    activities: tuple[Activity, ...]
    """The favourite comes first."""
    avoid: tuple[Activity, ...]
    workout_minutes: Range[int]
    workout_hours: Hours
    step_goal: int
    """A wheelchair user's watch counts pushes as steps."""
    sleep_goal_hours: float
    resting_heart_rate: Range[int]
    unwinds_with: str


class Genres(Data):
    morning: Genre
    focus: Genre
    workout: Genre
    evening: Genre


class Volumes(Data):
    morning: Range[int]
    """Before noon."""
    afternoon: Range[int]
    evening: Range[int]
    """From 18:00."""


class Music(Data):
    genres: Genres
    disliked: tuple[Genre, ...]
    volume: Volumes
    explicit_lyrics: bool


class Navigation(Data):
    cuisines: tuple[Cuisine, ...]
    max_meal_cost: int
    """For one person."""
    max_nightly_price: int
    required_features: tuple[Feature, ...]
    """Of any restaurant, lodging or attraction."""
    lodging_feature: Feature
    """Welcome in a place to stay, but not required."""
    cabin: Cabin
    departure_hours: Hours
    next_trip: City


class Shopping(Data):
    tier: Tier
    max_item_price: int
    """What the persona is comfortable paying for one thing."""
    spending_cap: int | None = None
    """The app's policy, not a taste: anything dearer needs the approval of the family contact."""
    staples: tuple[str, ...]
    """Kinds of product, as the catalogue names them."""
    staple_quantity: int


class LightPreference(Data):
    color: Literal["yellow", "white", "white-yellow"]
    brightness: Annotated[int, Field(ge=1, le=3)]


class Lights(Data):
    morning: LightPreference
    reading: LightPreference
    evening: LightPreference


class Bath(Data):
    temperature: Range[int]
    water_level: Range[int]
    """In percent of a full tub."""
    keep_warm: bool


class HotDrink(Data):
    name: str
    temperature: Range[int]
    keep_warm: bool


class CurtainPreferences(Data):
    morning: Literal["open", "closed"]
    sleep: Literal["open", "closed"]


class SmartHome(Data):
    day_temperature: Range[int]
    sleep_temperature: Range[int]
    humidity: Range[int]
    lights: Lights
    bath: Bath
    hot_drink: HotDrink
    curtains: CurtainPreferences


class WebBrowsing(Data):
    news_categories: tuple[NewsCategory, ...]
    """The favourite comes first."""
    avoided_news: tuple[NewsCategory, ...]
    topics: tuple[str, ...]


class Preferences(Data):
    calendar: Calendar
    email: EmailPreferences
    health: Health
    music: Music
    navigation: Navigation
    shopping: Shopping
    smart_home_devices: SmartHome
    web_browsing: WebBrowsing
