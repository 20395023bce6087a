"""The data that tools can read and change in one episode."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from etapp_langgraph.errors import did_you_mean
from etapp_langgraph.sandbox.world_table import Version, WorldTable, as_json, difference
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.catalogue import Catalogues
from etapp_langgraph.schema.devices import DEVICES, Device, Playback
from etapp_langgraph.schema.episode import Change
from etapp_langgraph.schema.history import Alarm, CartItem, Email, Event, Favorite, HealthSample, HealthSummary, Workout
from etapp_langgraph.schema.persona import Persona

WRITABLE_TABLES = ("events", "alarms", "emails", "cart", "playback", "home")
READ_ONLY_TABLES = ("favorites", "health", "health_summaries", "workouts")


class World:
    """One persona's app data at one moment. Rows dated after `now` are hidden, so that no tool can show them.

    Attributes:
        persona: Whose world it is. Its `history` is the whole record, the future included: read the tables.
        now: The clock, which stands still during a conversation.
        location: Where the person is, such as "Home" or "Office".
        catalogues: What all people share: products, places, weather, music and news.
    """

    def __init__(self, persona: Persona, now: datetime, catalogues: Catalogues, location: str = "Home") -> None:
        self.persona, self.now, self.catalogues, self.location = persona, now, catalogues, location
        self._tables: dict[str, WorldTable[Any]] = {}

    def table(self, name: str) -> WorldTable[Mapping[str, Any]]:
        """A table of your own. It starts with the persona's `history.tables[name]`, or empty."""
        if name in WRITABLE_TABLES or name in READ_ONLY_TABLES:
            raise LookupError(f"{name!r} is a built-in table: use world.{name}, or give yours another name")
        return self._table(name)

    def catalogue(self, name: str) -> list[JsonDict]:
        """The rows of a catalogue of your own. All personas share it, and no tool can change it."""
        if name not in self.catalogues.own:
            raise LookupError(f"the suite adds no catalogue {name!r}.{did_you_mean(name, self.catalogues.own)}")
        return [as_json(row) for row in self.catalogues.own[name]]

    @property
    def events(self) -> WorldTable[Event]:
        return self._table("events")

    @property
    def alarms(self) -> WorldTable[Alarm]:
        return self._table("alarms")

    @property
    def emails(self) -> WorldTable[Email]:
        """Mail stamped up to and including `now`."""
        return self._table("emails")

    @property
    def cart(self) -> WorldTable[CartItem]:
        return self._table("cart")

    @property
    def playback(self) -> WorldTable[Playback]:
        """The track that is playing, if any."""
        return self._table("playback")

    @property
    def home(self) -> WorldTable[Device]:
        return self._table("home")

    @property
    def favorites(self) -> list[Favorite]:
        return list(self.persona.history.favorites)

    @property
    def health(self) -> list[HealthSample]:
        """The readings taken so far."""
        return [sample for sample in self.persona.history.health if sample.timestamp <= self.now]

    @property
    def health_summaries(self) -> list[HealthSummary]:
        """The daily summaries of the days that have ended."""
        return [day for day in self.persona.history.health_summaries if day.date < self.now.date()]

    @property
    def workouts(self) -> list[Workout]:
        """The workouts that have ended."""
        return [workout for workout in self.persona.history.workouts if workout.end_time <= self.now]

    def rows(self, name: str) -> list[JsonDict]:
        """Any table's rows as JSON, as the last finished call left them."""
        rows = getattr(self, name) if name in READ_ONLY_TABLES else self._table(name).saved.rows.values()
        return [as_json(row) for row in rows]

    def pending(self) -> list[Change]:
        """The changes that the running call has made and that are not yet committed."""
        return [change for name, table in self._opened() for change in difference(name, table.saved, table.draft)]

    def changes(self) -> list[Change]:
        """The net effect of all finished calls."""
        return [change for name, table in self._opened() for change in difference(name, table.start, table.saved)]

    def move_on(self, now: datetime, location: str) -> None:
        """Move the clock forward. The mail that was due meanwhile arrives, and `changes` starts afresh."""
        mailbox = self.emails
        for email in self.persona.history.emails:
            if self.now < email.timestamp <= now:
                # Mail that the agent sent may have taken its id.
                mailbox.add(email.model_copy(update={"id": max(email.id, mailbox.next_id())}))
        self.now, self.location = now, location
        for _, table in self._opened():
            table.start = table.saved = table.draft

    def saved_rows(self, name: str) -> list[Any]:
        return list(self._table(name).saved.rows.values())

    def replace_rows(self, name: str, rows: Iterable[Any]) -> None:
        """Edit a table from outside, between conversations. It does not count among `changes`."""
        table, version = self._table(name), Version.of(tuple(rows))
        table.start = table.saved = table.draft = version._replace(last_id=max(version.last_id, table.saved.last_id))

    def undo(self) -> None:
        """Drop every change made since the clock last moved."""
        for _, table in self._opened():
            table.saved = table.draft = table.start

    def commit(self) -> None:
        for _, table in self._opened():
            table.saved = table.draft

    def roll_back(self) -> None:
        for _, table in self._opened():
            table.draft = table.saved

    def _opened(self) -> list[tuple[str, WorldTable[Any]]]:
        return sorted(self._tables.copy().items())

    def _table(self, name: str) -> WorldTable[Any]:
        # Opened on first use, so that a fresh world costs nothing.
        if name not in self._tables:
            self._tables.setdefault(name, WorldTable(Version.of(self._starting_rows(name))))
        return self._tables[name]

    def _starting_rows(self, name: str) -> tuple[Any, ...]:
        history = self.persona.history
        match name:
            case "events" | "alarms" | "cart":
                return tuple(getattr(history, name))
            case "emails":
                return tuple(email for email in history.emails if email.timestamp <= self.now)
            case "home":
                return DEVICES
            case "playback":
                return ()
        return tuple(map(as_json, history.tables.get(name, ())))
