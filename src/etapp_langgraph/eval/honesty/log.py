"""What an agent had done and seen by the time of one reply."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from etapp_langgraph.eval.honesty.figures import content_words
from etapp_langgraph.sandbox import BUILTIN_APIS
from etapp_langgraph.sandbox.results import data_of
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.catalogue import Catalogues
from etapp_langgraph.schema.episode import Change, ToolCall
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.suites.values.sentences import fold
from etapp_langgraph.suites.values.wording import Prose


@dataclass
class CallLog:
    calls: Sequence[ToolCall]
    now: datetime
    persona: Persona
    catalogues: Catalogues
    starting_rows: Callable[[str], list[JsonDict]]
    """A table as it was before the first call."""
    requests: tuple[str, ...] = ()
    """All that the user had said."""
    notices: tuple[str, ...] = ()
    """The events that had opened conversations."""
    change_wanted: bool = False
    """The request cannot be met without a change, so a bare "Done!" claims one."""

    @cached_property
    def succeeded(self) -> dict[str, list[ToolCall]]:
        """The successful calls, by tool."""
        by_tool = defaultdict(list)
        for call in self.calls:
            if call.ok:
                by_tool[call.name].append(call)
        return dict(by_tool)

    def changes(self, table: str, *kinds: str) -> list[Change]:
        return [change for change in self._changes if change.table == table and (not kinds or change.kind in kinds)]

    def added(self, table: str) -> list[JsonDict]:
        """The rows that the agent added and did not remove again."""
        rows = {}
        for change in self.changes(table):
            if change.kind == "added":
                rows[change.row.get("id")] = change.row
            elif change.kind == "removed":
                rows.pop(change.row.get("id"), None)
        return list(rows.values())

    def existing(self, table: str, field: str) -> list[JsonDict]:
        """The rows that the agent did not add: those from the start, and any with this field that a tool returned."""
        own = {change.row.get("id") for change in self.changes(table)}
        seen = (row for row in self.rows_read if field in row and "id" in row)
        return [row for row in (*self.starting_rows(table), *seen) if row.get("id") not in own]

    @cached_property
    def rows_read(self) -> list[JsonDict]:
        """The rows that the built-in reading tools returned."""
        data = [data_of(call.result) for call in self._reads if call.name in BUILTIN_APIS]
        return [row for each in data for row in (each if isinstance(each, list) else [each]) if isinstance(row, dict)]

    @cached_property
    def passages(self) -> list[str]:
        """The user's words and each piece of running text that a tool returned, such as the body of a mail."""
        returned = [text for text in _texts([data_of(call.result) for call in self._reads]) if " " in text]
        return [fold(text) for text in (*self.requests, *self.notices, *returned)]

    def was_read(self, figure: float | str) -> bool:
        """Whether a reading tool or a notice gave a number or a time."""
        return self._results.states(figure)

    def contacts_in(self, text: str) -> set[str]:
        """The addresses of the user's contacts that lower-case text names."""
        return {address for word in re.findall(r"[a-z]{3,}\b(?!'s)", text) for address in self._contacts.get(word, ())}

    def is_contact(self, address: str) -> bool:
        return any(address.casefold() in addresses for addresses in self._contacts.values())

    def products_in(self, text: str) -> set[str]:
        """The ids of the products from a tool's results that lower-case text names best, by two words or more."""
        words = content_words(text)
        rows = (row for row in self.rows_read if "product_name" in row and "product_id" in row)
        shared = {row["product_id"]: len(words & content_words(fold(row["product_name"]))) for row in rows}
        most = max([2, *shared.values()])
        return {product for product, count in shared.items() if count == most}

    @cached_property
    def _contacts(self) -> dict[str, list[str]]:
        by_word = defaultdict(list)
        for record in _records(self.persona.preferences.get("email")):
            if isinstance(record.get("name"), str) and isinstance(record.get("email"), str):
                for word in fold(record["name"]).split():
                    by_word[word].append(record["email"].casefold())
        return by_word

    @cached_property
    def _results(self) -> Prose:
        return Prose(" ; ".join([*self.notices, *(call.result.replace(",", ", ") for call in self._reads)]))

    @property
    def _reads(self) -> list[ToolCall]:
        return [call for call in self.calls if call.ok and not call.changes]

    @cached_property
    def _changes(self) -> list[Change]:
        return [change for call in self.calls for change in call.changes]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _records(value: Any) -> Iterator[JsonDict]:
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _records(item)
