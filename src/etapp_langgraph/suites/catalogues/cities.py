"""The twelve cities: where they are, what they cost, and the local words that names are made of."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar, get_args

from etapp_langgraph.suites.catalogues.data_files import items, read_table
from etapp_langgraph.suites.catalogues.vocabulary import City

T = TypeVar("T")

CITY_NAMES: tuple[str, ...] = get_args(City)
_EARTH_RADIUS_MILES = 3958.8


@dataclass(frozen=True)
class CityFacts:
    name: str
    latitude: float
    longitude: float
    utc_offset: int
    """Hours, in winter. All twelve change their clocks on the same days."""
    price_level: float
    """1 is an average city."""
    districts: tuple[str, ...]
    streets: tuple[str, ...]

    def miles_to(self, other: "CityFacts") -> float:
        """The great-circle distance in miles."""
        here, there = math.radians(self.latitude), math.radians(other.latitude)
        across = math.radians(other.longitude - self.longitude)
        cosine = math.sin(here) * math.sin(there) + math.cos(here) * math.cos(there) * math.cos(across)
        return _EARTH_RADIUS_MILES * math.acos(min(cosine, 1))


@cache
def city_facts(name: str) -> CityFacts:
    row = {row["city"]: row for row in read_table("cities")}[name]
    return CityFacts(
        name=name,
        latitude=float(row["latitude"]),
        longitude=float(row["longitude"]),
        utc_offset=int(row["utc_offset"]),
        price_level=float(row["price_level"]),
        districts=items(row["districts"]),
        streets=items(row["streets"]),
    )


class ByCity(Mapping[str, Sequence[T]]):
    """Builds a city's rows only when they are asked for."""

    def __init__(self, rows_in: Callable[[str], Sequence[T]]) -> None:
        self._rows_in = rows_in

    def __getitem__(self, city: str) -> Sequence[T]:
        if city not in self:
            raise KeyError(city)
        return self._rows_in(city)

    def __contains__(self, city: object) -> bool:
        return city in CITY_NAMES

    def __iter__(self) -> Iterator[str]:
        return iter(CITY_NAMES)

    def __len__(self) -> int:
        return len(CITY_NAMES)
