"""Rows that tools can change. A write makes a new version, so that a failed call is undone by dropping it."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar, cast

from pydantic import BaseModel

from etapp_langgraph.sandbox.results import plain
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Change

Row = TypeVar("Row", bound=BaseModel | Mapping[str, Any])


class Version(NamedTuple):
    """A table at one moment. A row keeps its key when it is updated, and no key is used twice."""

    rows: Mapping[int, Any]
    next_key: int
    last_id: int

    @classmethod
    def of(cls, rows: tuple[Any, ...]) -> "Version":
        return cls(dict(enumerate(rows)), len(rows), max(map(_id, rows), default=0))


class WorldTable(Generic[Row]):
    """A table that tools can change. Iterate to read its rows, and use `add`, `update` and `remove` to change them."""

    def __init__(self, start: Version) -> None:
        self.start = self.saved = self.draft = start

    def __iter__(self) -> Iterator[Row]:
        return map(_read_only, self.draft.rows.values())

    def __len__(self) -> int:
        return len(self.draft.rows)

    def next_id(self) -> int:
        """An `id` that no row of this table has had."""
        return self.draft.last_id + 1

    def add(self, row: Row) -> Row:
        """Append a row, and return it."""
        return self._put(self.draft.next_key, row)

    def update(self, row: Row, /, **fields: Any) -> Row:
        """Set some fields of a row that was read from this table, and return the new row."""
        changed = row.model_copy(update=fields) if isinstance(row, BaseModel) else {**row, **fields}
        return self._put(self._key(row), changed)

    def remove(self, row: Row) -> None:
        """Delete a row that was read from this table."""
        gone = self._key(row)
        self.draft = self.draft._replace(rows={key: kept for key, kept in self.draft.rows.items() if key != gone})

    def _put(self, key: int, row: Any) -> Row:
        stored = row if isinstance(row, BaseModel) else as_json(row)
        rows, next_key, last_id = self.draft
        self.draft = Version({**rows, key: stored}, max(next_key, key + 1), max(last_id, _id(stored)))
        return cast(Row, _read_only(stored))

    def _key(self, row: Row) -> int:
        for key, stored in self.draft.rows.items():
            if stored is row or stored == row:
                return key
        raise LookupError(f"the table holds no row {row!r}")


def difference(table: str, old: Version, new: Version) -> list[Change]:
    if old is new:
        return []
    changes = [
        Change(table=table, kind="removed", row=as_json(row)) for key, row in old.rows.items() if key not in new.rows
    ]
    for key, row in new.rows.items():
        if key not in old.rows:
            changes.append(Change(table=table, kind="added", row=as_json(row)))
        elif row is not old.rows[key] and row != old.rows[key]:
            changes.append(Change(table=table, kind="updated", row=as_json(row), before=as_json(old.rows[key])))
    return changes


def as_json(row: Any) -> JsonDict:
    return dict(plain(row, keep_empty=True))


def _read_only(row: Any) -> Any:
    # Episodes share the persona's starting rows, so return a deep copy that a tool cannot use to change them.
    return row if isinstance(row, BaseModel) else MappingProxyType(deepcopy(row))


def _id(row: Any) -> int:
    found = (row if isinstance(row, dict) else row.__dict__).get("id")
    return found if isinstance(found, int) else 0
