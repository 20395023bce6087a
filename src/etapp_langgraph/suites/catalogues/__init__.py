"""Our own catalogues: model-written tables in `data/`, expanded by seeded generators."""

import hashlib
import json
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache

from etapp_langgraph.schema.base import Data
from etapp_langgraph.schema.catalogue import Catalogues
from etapp_langgraph.suites.catalogues.cities import CITY_NAMES, ByCity
from etapp_langgraph.suites.catalogues.data_files import read_table
from etapp_langgraph.suites.catalogues.flights import flights_between
from etapp_langgraph.suites.catalogues.media import articles, news, songs
from etapp_langgraph.suites.catalogues.places import accommodations_in, attractions_in
from etapp_langgraph.suites.catalogues.products import products
from etapp_langgraph.suites.catalogues.restaurants import restaurants_in
from etapp_langgraph.suites.catalogues.weather import weather_in
from etapp_langgraph.suites.content import content_bytes

__all__ = ["bundled_catalogues", "catalogues_fingerprint"]


@cache
def bundled_catalogues() -> Catalogues:
    """The shared world of the bundled suite, which also stands in for any catalogue that another suite lacks."""
    return Catalogues(
        products=products(),
        restaurants=ByCity(restaurants_in),
        accommodations=ByCity(accommodations_in),
        attractions=ByCity(attractions_in),
        flight_cities=CITY_NAMES,
        flights=flights_between,
        weather_cities=CITY_NAMES,
        weather=weather_in,
        songs=songs(),
        articles=articles(),
        news=news(),
    )


@cache
def catalogues_fingerprint() -> str:
    """A hash of the catalogues' content.

    Flights and weather have no last day, so their tables and a sample of their rows stand for them.
    """
    digest = hashlib.sha256()
    for table in ("airlines", "cities", "climate", "timetable"):
        digest.update(json.dumps([dict(row) for row in read_table(table)]).encode())
    for row in _fingerprinted_rows(bundled_catalogues()):
        digest.update(content_bytes(row))
    return digest.hexdigest()[:16]


def _fingerprinted_rows(catalogues: Catalogues) -> Iterator[Data]:
    yield from (*catalogues.products, *catalogues.songs, *catalogues.articles, *catalogues.news)
    for index, city in enumerate(CITY_NAMES):
        yield from (*catalogues.restaurants[city], *catalogues.accommodations[city], *catalogues.attractions[city])
        suite_day = date(2024, 9, 1) + timedelta(days=index)
        yield from catalogues.flights(city, CITY_NAMES[index - 1], suite_day)
        for day in (suite_day, date(2025, index + 1, 15)):
            if weather := catalogues.weather(city, day):
                yield weather
