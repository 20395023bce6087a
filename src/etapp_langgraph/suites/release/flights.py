"""Reads the release's flights. There can be millions, so they are kept in a temporary database on disk."""

import re
import sqlite3
import threading
import weakref
from collections.abc import Collection
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from etapp_langgraph.sandbox.times import read_time
from etapp_langgraph.schema.catalogue import Flight
from etapp_langgraph.suites.release.csv_rows import ReleaseRow, read_rows
from etapp_langgraph.suites.release.files import Clone

FLIGHTS = "database/Navigation/flights/clean_Flights_revise.csv"

_COLUMNS = ("origincityname", "destcityname", "flightdate", "flight_number", "deptime", "arrtime", "price")
_OPTIONAL = ("actualelapsedtime", "distance")
_DAY = 24 * 60
_DURATION = re.compile(r"(?:(\d+) ?h[a-z]* ?)?(?:(\d+)(?:\.0)? ?(?:m[a-z]*)?)?")


class Timetable:
    def __init__(self, clone: Clone) -> None:
        self._lock = threading.Lock()
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        with self._database as database:
            database.execute(
                "CREATE TABLE flights (origin, destination, day, number, leaves, lands, price, minutes, miles)"
            )
            rows = read_rows(clone, FLIGHTS, _COLUMNS, _record, optional=_OPTIONAL, multiline=True)
            database.executemany("INSERT INTO flights VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
            self._untimed = database.execute("DELETE FROM flights WHERE leaves IS NULL OR lands IS NULL").rowcount
            database.execute("CREATE INDEX by_route ON flights (origin, destination, day)")
        routes = self._select("SELECT DISTINCT origin, destination FROM flights")
        self.cities = tuple(sorted({city for route in routes for city in route}))

    def flights(self, origin: str, destination: str, day: date) -> list[Flight]:
        query = (
            "SELECT number, leaves, lands, price, minutes, miles FROM flights "
            "WHERE (origin, destination, day) = (?, ?, ?) ORDER BY leaves, rowid"
        )
        midnight = datetime.combine(day, time())
        return [
            Flight(
                flight_number=number,
                origin_city=origin,
                destination_city=destination,
                departure_time=midnight + timedelta(minutes=leaves),
                arrival_time=midnight + timedelta(days=_days_later(leaves, lands, minutes), minutes=lands),
                price=price,
                duration_minutes=minutes,
                distance_miles=miles,
            )
            for number, leaves, lands, price, minutes, miles in self._select(
                query, origin, destination, day.toordinal()
            )
        ]

    def notes(self, days: Collection[date]) -> list[str]:
        notes = [f"Flights left out for lack of a departure or arrival time: {self._untimed}."] if self._untimed else []
        first, last = min(days), max(days)
        if not self._select(
            "SELECT 1 FROM flights WHERE day BETWEEN ? AND ? LIMIT 1", first.toordinal(), last.toordinal()
        ):
            notes.append(f"This clone has no flight on the tasks' dates, {first} to {last}.")
        return notes

    def _select(self, query: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._database.execute(query, values).fetchall()


def _record(row: ReleaseRow) -> tuple[Any, ...]:
    return (
        row.required("origincityname"),
        row.required("destcityname"),
        row.time("flightdate").toordinal(),
        row["flight_number"],
        *(None if row.blank(column) else _minute_of_day(row[column]) for column in ("deptime", "arrtime")),
        row.number("price"),
        None if row.blank("actualelapsedtime") else _minutes(row["actualelapsedtime"]),
        row.number("distance"),
    )


@lru_cache(maxsize=4096)
def _minute_of_day(text: str) -> int:
    if text in ("24:00", "24:00:00"):
        return _DAY
    try:
        clock = read_time(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a time written HH:MM") from None
    return clock.hour * 60 + clock.minute


@lru_cache(maxsize=4096)
def _minutes(text: str) -> int:
    found = _DURATION.fullmatch(text.lower())
    if not found:
        raise ValueError(f"{text!r} is not a duration such as '2 hours 5 minutes'")
    return int(found[1] or 0) * 60 + int(found[2] or 0)


def _days_later(leaves: int, lands: int, minutes: int | None) -> int:
    """How many days after departure a flight lands.

    Times are local, so a short flight west can land at an earlier clock time than it left.
    """
    return int(lands < leaves) if minutes is None else round((leaves + minutes - lands) / _DAY)
