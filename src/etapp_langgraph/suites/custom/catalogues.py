"""A user's catalogues: the bundled ones that the suite keeps, with its own rows added."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from etapp_langgraph.sandbox.cities import canonical_city
from etapp_langgraph.schema.catalogue import Catalogues
from etapp_langgraph.suites.catalogues import bundled_catalogues
from etapp_langgraph.suites.custom.document import Node
from etapp_langgraph.suites.custom.files import Files
from etapp_langgraph.suites.custom.rows import read_own_tables, read_rows, refuse_repeats
from etapp_langgraph.suites.custom.typed import build, entries, mapping
from etapp_langgraph.suites.spelling import as_key, misspelt
from etapp_langgraph.suites.values.known_tables import CATALOGUE_TABLES

AddedRows = Mapping[str, Sequence[Any]]
_CITY_FIELDS = ("city", "origin_city", "destination_city")


def read_added_rows(node: Node | None, files: Files, kept: Collection[str]) -> AddedRows:
    """The rows to add to each built-in catalogue, and those of the suite's own catalogues."""
    if node is None:
        return {}
    written = mapping(node, "'catalogues'")
    # A name that is close to a built-in one is refused as a misspelling.
    own = {
        name: rows
        for name, rows in written.items()
        if as_key(name) not in CATALOGUE_TABLES and not misspelt(as_key(name), CATALOGUE_TABLES)
    }
    built_in = replace(node, value={name: rows for name, rows in written.items() if name not in own})
    given = entries(built_in, CATALOGUE_TABLES, "'catalogues'")
    new_cities: dict[str, str] = {}
    added: dict[str, Sequence[Any]] = dict(read_own_tables(replace(node, value=own), files))
    for table in (table for table in CATALOGUE_TABLES if table in given):
        model, what, rows = CATALOGUE_TABLES[table], f"a row of {table}", []
        for row, fields in read_rows(given[table], files, model, what):
            for key in (key for key in _CITY_FIELDS if key in fields):
                city = canonical_city(fields[key], bundled_catalogues())
                fields[key] = new_cities.setdefault(city.casefold(), city)
            rows.append((row, build(row, model, fields, what)))
        _refuse_clashes(table, rows, kept)
        added[table] = tuple(row for _, row in rows)
    return added


def combine(kept: Collection[str], added: AddedRows) -> Catalogues:
    bundled = bundled_catalogues()
    if not added and set(kept) == set(CATALOGUE_TABLES):
        return bundled
    changes: dict[str, Any] = {"own": {name: rows for name, rows in added.items() if name not in CATALOGUE_TABLES}}
    for table in ("products", "songs", "articles", "news"):
        changes[table] = (*(getattr(bundled, table) if table in kept else ()), *added.get(table, ()))
    for table in ("restaurants", "accommodations", "attractions"):
        if table in added or table not in kept:
            by_city = changes[table] = dict(getattr(bundled, table)) if table in kept else {}
            for place in added.get(table, ()):
                by_city.setdefault(place.city, ())
            for city in by_city:
                by_city[city] = (*by_city[city], *(place for place in added.get(table, ()) if place.city == city))

    flights = added.get("flights", ())
    airports = [city for flight in flights for city in (flight.origin_city, flight.destination_city)]
    served = tuple(bundled.flight_cities) if "flights" in kept else ()
    changes["flight_cities"] = tuple(dict.fromkeys([*served, *airports]))
    changes["flights"] = lambda origin, destination, day: (
        *(bundled.flights(origin, destination, day) if origin in served and destination in served else ()),
        *(
            f
            for f in flights
            if (f.origin_city, f.destination_city, f.departure_time.date()) == (origin, destination, day)
        ),
    )

    days = {(day.city, day.date): day for day in added.get("weather", ())}
    forecast = tuple(bundled.weather_cities) if "weather" in kept else ()
    changes["weather_cities"] = tuple(dict.fromkeys([*forecast, *(city for city, _ in days)]))
    changes["weather"] = lambda city, day: (
        days.get((city, day)) or (bundled.weather(city, day) if city in forecast else None)
    )
    return replace(bundled, **changes)


def _refuse_clashes(table: str, rows: list[tuple[Node, Any]], kept: Collection[str]) -> None:
    if table == "weather":
        refuse_repeats(rows, lambda day: f"{day.city} on {day.date}", "weather of")
    if table == "products":
        refuse_repeats(rows, lambda product: product.product_id.upper(), "product id")
        taken = {product.product_id for product in bundled_catalogues().products} if table in kept else set()
        for node, product in rows:
            if product.product_id.upper() in taken:
                raise node.error(f"a bundled product has the id {product.product_id}. Give yours another.")
