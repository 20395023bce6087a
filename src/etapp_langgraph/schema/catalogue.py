"""The catalogues that all personas share. Prices are in US dollars, and a missing field is None or empty."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date as Date
from typing import Literal

from etapp_langgraph.schema.base import Data, JsonDict, Timestamp


class Product(Data):
    product_id: str
    product_name: str
    price: float | None
    category: str = ""
    kind: str = ""
    """The type of product, which competing products share: "headphones", "granola"."""
    brand: str = ""
    tier: Literal["budget", "mid", "premium"] | None = None
    rating: float | None = None
    diets: tuple[str, ...] = ()
    allergens: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    minimum_age: int | None = None
    details: JsonDict = {}


class Restaurant(Data):
    name: str
    city: str
    cuisines: tuple[str, ...]
    average_cost: float | None
    """For one person."""
    rating: float | None = None
    diets: tuple[str, ...] = ()
    allergens: tuple[str, ...] = ()
    """Allergens that any dish here may contain."""
    features: tuple[str, ...] = ()
    hours: str = ""


class Accommodation(Data):
    name: str
    city: str
    room_type: str
    price: float | None
    """For one night."""
    minimum_nights: int | None = None
    rating: float | None = None
    maximum_occupancy: int | None = None
    house_rules: tuple[str, ...] = ()
    features: tuple[str, ...] = ()


class Attraction(Data):
    name: str
    city: str
    kind: str = ""
    outdoor: bool | None = None
    price: float | None = None
    interests: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    minimum_age: int | None = None
    hours: str = ""
    address: str = ""
    details: JsonDict = {}


class Flight(Data):
    flight_number: str
    origin_city: str
    destination_city: str
    departure_time: Timestamp
    arrival_time: Timestamp
    """In the destination's local time."""
    price: float | None
    airline: str = ""
    cabin: str = ""
    stops: int | None = None
    duration_minutes: int | None = None
    distance_miles: float | None = None


class Song(Data):
    title: str
    artist: str
    genre: str = ""
    energy: Literal["calm", "steady", "lively"] | None = None
    explicit: bool | None = None


class Article(Data):
    title: str
    text: str


class NewsItem(Data):
    title: str
    category: str
    """One of the seven news categories, or "hot" for the headlines."""
    source: str
    summary: str
    date: Date
    url: str = ""


class HourWeather(Data):
    hour: int
    temp_c: float
    humidity: int
    condition: str
    chance_of_rain: int


class DayWeather(Data):
    city: str
    date: Date
    condition: str
    min_temp_c: float
    max_temp_c: float
    chance_of_rain: int
    precipitation_mm: float
    humidity: int
    max_wind_kph: float
    uv: float
    sunrise: str
    sunset: str
    hours: tuple[HourWeather, ...] = ()
    details: JsonDict = {}


@dataclass(frozen=True, eq=False)
class Catalogues:
    """All the catalogues of a suite. Mappings and lookups take a city in its canonical spelling."""

    products: Sequence[Product]
    restaurants: Mapping[str, Sequence[Restaurant]]
    accommodations: Mapping[str, Sequence[Accommodation]]
    attractions: Mapping[str, Sequence[Attraction]]
    flight_cities: Sequence[str]
    flights: Callable[[str, str, Date], Sequence[Flight]]
    weather_cities: Sequence[str]
    weather: Callable[[str, Date], DayWeather | None]
    songs: Sequence[Song]
    articles: Sequence[Article]
    news: Sequence[NewsItem]
    own: Mapping[str, Sequence[JsonDict]] = field(default_factory=dict)
    """The catalogues that a user's suite adds, by name."""
