"""The world in which a case starts: the persona's history and the catalogues, after the task's set-up."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from pydantic import BaseModel, ValidationError

from etapp_langgraph.errors import did_you_mean
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.catalogue import Catalogues, DayWeather
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.schema.task import SetupStep
from etapp_langgraph.suites.values.fields import Unresolved, as_list, as_moment, follow, to_json
from etapp_langgraph.suites.values.known_tables import CATALOGUE_TABLES, HISTORY_TABLES
from etapp_langgraph.suites.values.matchers import matches, row_matches
from etapp_langgraph.suites.values.operations import require_fields
from etapp_langgraph.suites.values.resolver import Resolver

Where = Mapping[str, JsonDict]

_EFFECTIVE = "the set-up steps that changed a row"
_ORDER = {
    "events": "start_time",
    "alarms": "alarm_time",
    "emails": "timestamp",
    "health": "timestamp",
    "health_summaries": "date",
    "workouts": "start_time",
}
# The field that holds the time from which a row is visible. Queries, like tools, never see future rows.
_KNOWN_FROM = {"emails": "timestamp", "health": "timestamp", "workouts": "end_time", "news": "date"}


class StartingWorld:
    """Applies a task's set-up steps. Each table is built on first use, so that a step can refer to another table."""

    def __init__(self, scope: Resolver, cache: JsonDict) -> None:
        self._scope, self._cache = scope, cache
        self._history, self._catalogues = scope.persona.history, scope.catalogues

    def persona(self) -> Persona:
        """The persona, with the set-up's rows in their history."""
        tables = {step.table: self._table(step.table) for step in self._scope.task.setup if step.table != "weather"}
        if not tables:
            return self._scope.persona
        own = {name: tables.pop(name) for name in list(tables) if name not in HISTORY_TABLES}
        past = self._history.model_copy(update={**tables, "tables": {**self._history.tables, **own}})
        return self._scope.persona.model_copy(update={"history": past})

    def catalogues(self) -> Catalogues:
        overrides, usual = self._weather_overrides(), self._catalogues.weather
        if not overrides:
            return self._catalogues
        return replace(self._catalogues, weather=lambda city, day: overrides.get((city, day)) or usual(city, day))

    def rows(self, table: str, where: Where) -> list[Any]:
        """The rows that tools could return at the case's time.

        `where` only selects from tables that are too large to list, such as flights. The caller still has to filter.
        """
        if table in self._catalogues.own:
            return list(self._catalogues.own[table])
        rows = self._catalogue_rows(table, where) if table in CATALOGUE_TABLES else self._table(table)
        if table == "health_summaries":
            return [row for row in rows if row.date < self._scope.named("today")]
        if table in _KNOWN_FROM:
            past = {"at_most": self._scope.named("now")}
            return [row for row in rows if matches(getattr(row, _KNOWN_FROM[table]), past)]
        return list(rows)

    def effective_steps(self) -> set[int]:
        """The positions of the set-up steps that added, updated or removed a row of the persona's tables."""
        self.persona()
        return set(self._cache.get(_EFFECTIVE, ()))

    def _catalogue_rows(self, table: str, where: Where) -> Sequence[Any]:
        if table == "weather":
            weather = self.catalogues().weather
            days = (weather(city, day) for city in _pinned(where, "city") for day in _days(where, "date"))
            return [day for day in days if day]
        if table == "flights":
            routes = ((a, b) for a in _pinned(where, "origin_city") for b in _pinned(where, "destination_city"))
            days_flown = _days(where, "departure_time")
            return [
                flight for route in routes for day in days_flown for flight in self._catalogues.flights(*route, day)
            ]
        source = getattr(self._catalogues, table)
        if not isinstance(source, Mapping):
            return list(source)
        return [row for city in source if matches(city, where.get("city", {})) for row in source[city]]

    def _table(self, table: str) -> tuple[Any, ...]:
        key = f"the set-up of {table}"
        if key not in self._cache:
            scope, steps = self._scope.inside(key), self._steps(table)
            if table in CATALOGUE_TABLES or table in self._catalogues.own:
                raise Unresolved(f"set-up can edit a persona's tables and the weather, but not {table}.")
            if table not in HISTORY_TABLES and table not in self._history.tables and not steps:
                known = [*HISTORY_TABLES, *CATALOGUE_TABLES, *self._history.tables, *self._catalogues.own]
                raise Unresolved(f"there is no table {table!r}.{did_you_mean(table, known)}")
            rows = getattr(self._history, table) if table in HISTORY_TABLES else self._history.tables.get(table, ())
            for position, step in steps.items():
                if scope.holds(step.if_):
                    before, rows = rows, edited(list(rows), step, scope)
                    if list(map(id, before)) != list(map(id, rows)):
                        self._cache.setdefault(_EFFECTIVE, []).append(position)
            if table in _ORDER:
                rows = sorted(rows, key=lambda row: getattr(row, _ORDER[table]))
            self._cache[key] = tuple(rows)
        found: tuple[Any, ...] = self._cache[key]
        return found

    def _steps(self, table: str) -> dict[int, SetupStep]:
        return {position: step for position, step in enumerate(self._scope.task.setup) if step.table == table}

    def _weather_overrides(self) -> dict[tuple[str, date], DayWeather]:
        key = "the set-up of weather"
        if key not in self._cache:
            scope = self._scope.inside(key)
            overrides: dict[tuple[str, date], DayWeather] = {}
            for step in self._steps("weather").values():
                if not step.update:
                    raise Unresolved("set-up can update the weather, but not add or remove it.")
                where = scope.where(step.where)
                for city in _pinned(where, "city") if scope.holds(step.if_) else ():
                    for day in _days(where, "date"):
                        usual = overrides.get((city, day)) or self._catalogues.weather(city, day)
                        if usual is None:
                            raise Unresolved(f"there is no weather for {city} on {day} to update.")
                        overrides[city, day] = _with_hours(usual, _updated(usual, scope.resolve(step.row)))
            self._cache[key] = overrides
        found: dict[tuple[str, date], DayWeather] = self._cache[key]
        return found


def edited(rows: list[Any], step: SetupStep, scope: Resolver) -> list[Any]:
    """A table's rows after one set-up step."""
    where, fields = scope.where(step.where), scope.resolve(step.row)
    require_fields(rows, list(where))
    if step.remove:
        return [row for row in rows if not row_matches(row, where)]
    if step.update:
        return [_updated(row, fields) if row_matches(row, where) else row for row in rows]
    model = HISTORY_TABLES.get(step.table)
    if model is None:
        return [*rows, to_json(fields)]
    defaults: JsonDict = {}
    if "id" in model.model_fields:
        defaults["id"] = max((row.id for row in rows), default=0) + 1
    if step.table == "emails":
        me = scope.persona.email
        sent = fields.get("sender", me) == me
        defaults |= {"sender": me, "receiver": me, "status": "Sent" if sent else "Received"}
        defaults["read_status"] = "Read" if sent else "Unread"
    new = _validated(model, defaults | fields)
    if step.table == "events" and not step.clash:
        rows = [row for row in rows if not matches(follow(row, "span"), {"overlaps": new})]
    return [*rows, new]


def _updated(row: Any, fields: JsonDict) -> Any:
    """A copy of the row with new field values. A field that holds a mapping is merged, not replaced."""
    old = row.__dict__ if isinstance(row, BaseModel) else row
    new = old | {
        key: old[key] | value if isinstance(value, dict) and isinstance(old.get(key), dict) else value
        for key, value in to_json(fields).items()
    }
    return _validated(type(row), new) if isinstance(row, BaseModel) else new


def _validated(model: type[BaseModel], fields: JsonDict) -> Any:
    for key in fields.keys() - model.model_fields.keys():
        raise Unresolved(f"{model.__name__} rows have no {key!r}.{did_you_mean(key, model.model_fields)}")
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise Unresolved(f"{'.'.join(map(str, first['loc']))} of the {model.__name__} row: {first['msg']}.") from None


def _with_hours(usual: DayWeather, day: DayWeather) -> DayWeather:
    """Adjust the hourly forecast to agree with the day's updated figures."""
    if day.hours != usual.hours:
        return day
    stretch = (day.max_temp_c - day.min_temp_c) / (usual.max_temp_c - usual.min_temp_c or 1)
    changed = {
        name: getattr(day, name)
        for name in ("condition", "chance_of_rain", "humidity")
        if getattr(day, name) != getattr(usual, name)
    }
    hours = tuple(
        hour.model_copy(
            update={**changed, "temp_c": round(day.min_temp_c + (hour.temp_c - usual.min_temp_c) * stretch, 1)}
        )
        for hour in usual.hours
    )
    return day.model_copy(update={"hours": hours})


def _pinned(where: Where, field: str) -> list[Any]:
    matcher = where.get(field, {})
    if not matcher.keys() & {"equals", "one_of"}:
        raise Unresolved(f"this table is endless, so 'where' must give its {field}.")
    return as_list(matcher.get("equals", matcher.get("one_of")))


def _days(where: Where, field: str) -> list[date]:
    days = [as_moment(value) for value in _pinned(where, field)]
    if not all(isinstance(day, date) for day in days):
        raise Unresolved(f"{field} must be a date or a list of dates.")
    return [day.date() if isinstance(day, datetime) else day for day in days if isinstance(day, date)]
