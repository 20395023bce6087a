"""Reads the release's catalogues. The bundled ones replace any optional catalogue that the clone lacks."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar

from etapp_langgraph.sandbox.search import folded
from etapp_langgraph.sandbox.times import read_date, read_time, read_timestamp
from etapp_langgraph.schema.catalogue import (
    Accommodation,
    Attraction,
    Catalogues,
    DayWeather,
    HourWeather,
    NewsItem,
    Product,
    Restaurant,
    Song,
)
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.suites.catalogues import bundled_catalogues
from etapp_langgraph.suites.release.csv_rows import ReleaseRow, as_number, read_rows
from etapp_langgraph.suites.release.files import Clone, reading
from etapp_langgraph.suites.release.flights import FLIGHTS, Timetable

Place = TypeVar("Place", Accommodation, Attraction, Restaurant)

ACCOMMODATIONS = "database/Navigation/accommodations/clean_accommodations_2022_revise.csv"
ATTRACTIONS = "database/Navigation/attractions/attractions.csv"
WEATHER = "database/Weather/weather_new.pkl"
NEWS = "database/Web_Browsing/news_data.pkl"
PRODUCTS = "database/Shopping/product.csv"
SONGS = "database/Music/music_all.csv"
RESTAURANTS = "database/Navigation/restaurants/clean_restaurant_2022_revise.csv"

_MAY_BE_ABSENT = {"products": PRODUCTS, "flights": FLIGHTS, "music": SONGS, "restaurants": RESTAURANTS}
_ACCOMMODATION = (
    "name", "room_type", "price", "minimum_nights", "review_rate_number", "house_rules", "maximum_occupancy", "city"
)  # fmt: skip
_ATTRACTION = ("name", "latitude", "longitude", "address", "phone", "website", "city")
_RESTAURANT = ("name", "average_cost", "cuisines", "aggregate_rating", "city")
_STORY = ("title", "source", "url", "summary", "date")
_PRODUCT_DETAILS = ("product_original_price", "currency", "product_num_ratings", "sales_volume", "delivery")


def read_catalogues(clone: Clone, personas: Sequence[Persona], days: Collection[date]) -> tuple[Catalogues, list[str]]:
    """The catalogues, and what a reader of scores must know about them. `days` are those of the tasks."""
    weather = _weather(clone)
    found: dict[str, Any] = {
        "accommodations": _by_city(clone, ACCOMMODATIONS, _ACCOMMODATION, _accommodation),
        "attractions": _by_city(clone, ATTRACTIONS, _ATTRACTION, _attraction),
        "weather_cities": tuple(dict.fromkeys(city for city, _ in weather)),
        "weather": lambda city, day: weather.get((city, day)),
        "news": _news(clone),
    }
    absent = [what for what, name in _MAY_BE_ABSENT.items() if not clone.has(name)]
    notes = [_stand_in_note(absent)]
    if "products" not in absent:
        found["products"] = _products(clone)
    if "restaurants" not in absent:
        found["restaurants"] = _by_city(clone, RESTAURANTS, _RESTAURANT, _restaurant)
    if "flights" not in absent:
        timetable = Timetable(clone)
        found |= {"flight_cities": timetable.cities, "flights": timetable.flights}
        notes += timetable.notes(days)
    songs = bundled_catalogues().songs if "music" in absent else _songs(clone)
    return replace(bundled_catalogues(), songs=_with_users_tracks(songs, personas), **found), notes


def _stand_in_note(absent: list[str]) -> str:
    names = ", ".join([*absent, "Wikipedia"])
    return f"This clone has no catalogue for: {names}. The bundled, model-written ones stand in."


def _by_city(
    clone: Clone, name: str, columns: Sequence[str], build: Callable[[ReleaseRow], Place]
) -> dict[str, tuple[Place, ...]]:
    cities: dict[str, list[Place]] = {}
    for place in read_rows(clone, name, columns, build, multiline=True):
        cities.setdefault(place.city, []).append(place)
    with reading(clone.root / name):
        _require_some(cities)
    return {city: tuple(places) for city, places in cities.items()}


def _accommodation(row: ReleaseRow) -> Accommodation:
    return Accommodation(
        name=" ".join(row["name"].split()),
        city=row.required("city"),
        room_type=row["room_type"],
        price=row.number("price"),
        minimum_nights=row.whole("minimum_nights"),
        rating=row.number("review_rate_number"),
        maximum_occupancy=row.whole("maximum_occupancy"),
        house_rules=_parts(row["house_rules"], " & "),
    )


def _attraction(row: ReleaseRow) -> Attraction:
    known = {column: row[column] for column in ("phone", "website") if row[column] not in ("", "Unknown")}
    position = {column: row.number(column) for column in ("latitude", "longitude")}
    return Attraction(name=row["name"], city=row.required("city"), address=row["address"], details=known | position)


def _restaurant(row: ReleaseRow) -> Restaurant:
    return Restaurant(
        name=row["name"],
        city=row["city"],
        cuisines=_parts(row["cuisines"], ","),
        average_cost=row.number("average_cost"),
        rating=row.number("aggregate_rating"),
    )


def _parts(text: str, separator: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(separator) if part.strip())


def _products(clone: Clone) -> tuple[Product, ...]:
    optional = ("product_star_rating", *_PRODUCT_DETAILS)
    columns = ("asin", "product_title", "product_price")
    return tuple(read_rows(clone, PRODUCTS, columns, _product, optional=optional, multiline=True))


def _product(row: ReleaseRow) -> Product:
    """The cells were scraped from a shop, so a price that is not plain dollars is kept as text."""
    price = as_number(row["product_price"]) if row.blank("currency") or row["currency"] == "USD" else None
    details = [*_PRODUCT_DETAILS, "product_price"] if price is None else _PRODUCT_DETAILS
    return Product(
        product_id=row["asin"],
        product_name=row["product_title"],
        price=price,
        rating=as_number(row["product_star_rating"]),
        details={column: row[column] for column in details if not row.blank(column) and row[column] != "USD"},
    )


def _songs(clone: Clone) -> list[Song]:
    """The songs, most popular first, which decides between songs with the same title."""
    rows = read_rows(clone, SONGS, ["title"], ReleaseRow, optional=("artist_names", "annotation_count"), multiline=True)
    ranked = sorted(rows, key=lambda row: -(as_number(row["annotation_count"]) or 0))
    return [Song(title=row["title"], artist=row["artist_names"]) for row in ranked]


def _with_users_tracks(songs: Sequence[Song], personas: Sequence[Persona]) -> tuple[Song, ...]:
    """Add the tracks that users' preferences name, so that they can be played."""
    favorites = (track for persona in personas for track in persona.history.favorites)
    theirs = [Song(title=track.title, artist=track.artist, genre=track.music_type) for track in favorites]
    for name in (name for persona in personas for name in _named_tracks(persona.preferences.get("music"))):
        title, _, artist = name.rpartition(" - ")
        theirs.append(Song(title=title, artist=artist) if title else Song(title=name, artist=""))
    known = {(folded(song.title), folded(song.artist)) for song in songs}
    added: dict[tuple[str, str], Song] = {}
    for song in theirs:
        if (key := (folded(song.title), folded(song.artist))) not in known:
            added.setdefault(key, song)
    return (*added.values(), *songs)


def _named_tracks(preferences: Any) -> Iterator[str]:
    for key, value in preferences.items() if isinstance(preferences, dict) else ():
        if key == "FrequentlyPlayedTracks" and isinstance(value, list):
            yield from map(str, value)
        yield from _named_tracks(value)


def _weather(clone: Clone) -> dict[tuple[str, date], DayWeather]:
    cities, days = clone.pickle(WEATHER), {}
    with reading(clone.root / WEATHER):
        records = [(city, day, record) for city, by_day in cities.items() for day, record in by_day.items()]
        _require_some(records)
    for city, day, record in records:
        with reading(clone.root / WEATHER, place=f"{city} on {day}"):
            days[city, read_date(day)] = _day(city, read_date(day), record["forecast"]["forecastday"][0])
    return days


def _day(city: str, when: date, entry: Any) -> DayWeather:
    day = entry["day"]
    return DayWeather(
        city=city,
        date=when,
        condition=day["condition"]["text"].strip(),
        min_temp_c=day["mintemp_c"],
        max_temp_c=day["maxtemp_c"],
        chance_of_rain=day["daily_chance_of_rain"],
        precipitation_mm=day["totalprecip_mm"],
        humidity=day["avghumidity"],
        max_wind_kph=day["maxwind_kph"],
        uv=day["uv"],
        sunrise=f"{read_time(entry['astro']['sunrise']):%H:%M}",
        sunset=f"{read_time(entry['astro']['sunset']):%H:%M}",
        hours=tuple(
            HourWeather(
                hour=read_timestamp(hour["time"]).hour,
                temp_c=hour["temp_c"],
                humidity=hour["humidity"],
                condition=hour["condition"]["text"].strip(),
                chance_of_rain=hour["chance_of_rain"],
            )
            for hour in entry["hour"]
        ),
        details={"visibility_km": day["avgvis_km"], "moon_phase": entry["astro"]["moon_phase"]},
    )


def _news(clone: Clone) -> tuple[NewsItem, ...]:
    sections = clone.pickle(NEWS)
    with reading(clone.root / NEWS):
        items = tuple(
            NewsItem(category=section["category"], **{key: story[key] for key in _STORY})
            for section in sections
            for story in section["news"]
        )
        _require_some(items)
    return items


def _require_some(rows: Collection[Any]) -> None:
    if not rows:
        raise ValueError("it holds no records")
