"""Flights: each route has one timetable for all dates, and fares that change by the day."""

from datetime import date, datetime, time, timedelta
from functools import lru_cache

from etapp_langgraph.schema.catalogue import Flight
from etapp_langgraph.suites.catalogues.cities import CITY_NAMES, CityFacts, city_facts
from etapp_langgraph.suites.catalogues.data_files import Row, read_table
from etapp_langgraph.suites.catalogues.seeded_random import SeededRandom

_GROUND_MINUTES = 42
_CRUISE_MPH = 490
_JET_STREAM_MPH = 35
_BASE_FARE = 70
_FARE_PER_MILE = 0.085
_FARE_BY_WEEKDAY = (1.05, 0.92, 0.92, 1.0, 1.12, 0.95, 1.12)
_NUMBERS_PER_SLOT = 7


@lru_cache(maxsize=1024)
def flights_between(origin: str, destination: str, day: date) -> tuple[Flight, ...]:
    """The day's flights in order of departure. There are none unless both cities are bundled ones and they differ."""
    if origin == destination or origin not in CITY_NAMES or destination not in CITY_NAMES:
        return ()
    if day == date.max:  # An evening flight would land after the calendar's end.
        return ()
    slots = read_table("timetable")
    route = CITY_NAMES.index(origin) * len(CITY_NAMES) + CITY_NAMES.index(destination)
    # Each slot of each route has its own block of four-digit numbers, so no two flights share one.
    first_number = 1000 + route * len(slots) * _NUMBERS_PER_SLOT
    flights = (
        _flight(city_facts(origin), city_facts(destination), day, slot, first_number + index * _NUMBERS_PER_SLOT)
        for index, slot in enumerate(slots)
    )
    return tuple(sorted(flights, key=lambda flight: flight.departure_time))


def _flight(origin: CityFacts, destination: CityFacts, day: date, slot: Row, first_number: int) -> Flight:
    timetable = SeededRandom("flight", first_number)
    airline = timetable.pick(read_table("airlines"))
    stops, miles = int(slot["stops"]), origin.miles_to(destination)
    earliest = datetime.combine(day, time.fromisoformat(slot["earliest"]))
    departure = earliest + timedelta(minutes=5 * timetable.whole(0, int(slot["window_minutes"]) // 5))
    tailwind = _JET_STREAM_MPH if destination.longitude > origin.longitude else -_JET_STREAM_MPH
    minutes = round(_GROUND_MINUTES + 60 * miles / (_CRUISE_MPH + tailwind))
    minutes += timetable.whole(0, 12) + stops * timetable.whole(85, 150)
    fare = (_BASE_FARE + _FARE_PER_MILE * miles) * float(slot["fare_factor"]) * _FARE_BY_WEEKDAY[day.weekday()]
    return Flight(
        flight_number=f"{airline['code']}{first_number + timetable.whole(0, _NUMBERS_PER_SLOT - 1)}",
        origin_city=origin.name,
        destination_city=destination.name,
        departure_time=departure,
        arrival_time=departure + timedelta(minutes=minutes, hours=destination.utc_offset - origin.utc_offset),
        price=round(fare * SeededRandom("fare", first_number, day.toordinal()).between(0.9, 1.1)),
        airline=airline["airline"],
        cabin=slot["cabin"],
        stops=stops,
        duration_minutes=minutes,
        distance_miles=round(miles),
    )
