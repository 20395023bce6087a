"""A persona's history, from rows written in place or in CSV files."""

from collections.abc import Callable, Collection, Mapping
from datetime import timedelta
from types import NoneType
from typing import Any, get_args

from pydantic import BaseModel

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.history import History
from etapp_langgraph.suites.custom.document import Node
from etapp_langgraph.suites.custom.files import Files
from etapp_langgraph.suites.custom.typed import build, entries, keys_of, mapping, read_fields, untyped
from etapp_langgraph.suites.values.known_tables import CATALOGUE_TABLES, CHANGED_FIELDS, HISTORY_TABLES

_TIME_FIELDS = ("start_time", "alarm_time", "timestamp", "date")
# The fields that a table's rows may leave out, because the others imply them.
_IMPLIED = {
    "emails": ("sender", "receiver", "status", "content"),
    "workouts": ("duration_minutes",),
    "cart": ("quantity",),
}


def read_history(node: Node, files: Files, *, owner: str, base: History) -> History:
    """Read a history. Each table given replaces that table of `base`. `owner` is the persona's email address."""
    given = entries(node, [*HISTORY_TABLES, "tables"], "a history")
    own = read_own_tables(given.pop("tables"), files) if "tables" in given else {}
    tables = {name: _history_table(name, rows, files, owner) for name, rows in given.items()}
    return base.model_copy(update={**tables, "tables": {**base.tables, **own}})


def read_rows(
    node: Node, files: Files, model: type[BaseModel], what: str, *, implied: Collection[str] = ()
) -> list[tuple[Node, JsonDict]]:
    """Each row's fields, converted but not yet validated. A field that may be unknown can be left empty."""
    needed = [name for name, field in model.model_fields.items() if field.is_required() and name not in implied]
    unknown = {name: None for name in needed if NoneType in get_args(model.model_fields[name].annotation)}
    return [(row, unknown | read_fields(row, model, what)) for row in files.rows(node, keys_of(model), needed)]


def refuse_repeats(rows: list[tuple[Node, Any]], key: Callable[[Any], object], what: str) -> None:
    first: dict[object, Node] = {}
    for node, row in rows:
        if key(row) in first:
            earlier = first[key(row)]
            place = "" if earlier.source is node.source else f" of {earlier.source.path.name}"
            raise node.error(f"the {what} {key(row)} is already on line {earlier.line}{place}.")
        first[key(row)] = node


def _history_table(table: str, node: Node, files: Files, owner: str) -> tuple[BaseModel, ...]:
    model, what = HISTORY_TABLES[table], f"a row of {table}"
    rows = read_rows(node, files, model, what, implied=("id", *_IMPLIED.get(table, ())))
    refuse_repeats([(row, fields) for row, fields in rows if "id" in fields], lambda fields: fields["id"], "id")
    placeholder = {"id": 0} if "id" in model.model_fields else {}
    built = [
        (row, build(row, model, placeholder | _implied(table, row, fields, owner) | fields, what), "id" in fields)
        for row, fields in rows
    ]
    if order := next((name for name in _TIME_FIELDS if name in model.model_fields), None):
        built.sort(key=lambda entry: getattr(entry[1], order))
        if not placeholder and table != "workouts":
            refuse_repeats([entry[:2] for entry in built], lambda row: getattr(row, order), order)
    last_id = max((fields.get("id", 0) for _, fields in rows), default=0)
    return tuple(
        row if numbered or not placeholder else row.model_copy(update={"id": (last_id := last_id + 1)})
        for _, row, numbered in built
    )


def _implied(table: str, row: Node, fields: JsonDict, owner: str) -> JsonDict:
    start, end = fields.get("start_time"), fields.get("end_time")
    if start and end and end < start:
        raise row.error(f"this row ends at {end}, before it starts at {start}.")
    if table == "workouts":
        return {"duration_minutes": (end - start) // timedelta(minutes=1) if start and end else 0}
    if table == "emails":
        if not fields.keys() & {"sender", "receiver"}:
            raise row.error("a row of emails needs a 'sender' or a 'receiver'.")
        sent = fields.get("sender", owner).casefold() == owner.casefold()
        return {"sender": owner, "receiver": owner, "content": "", "status": "Sent" if sent else "Received"}
    return {"quantity": 1} if table == "cart" else {}


def read_own_tables(node: Node, files: Files) -> Mapping[str, tuple[JsonDict, ...]]:
    tables = {}
    for name, rows in mapping(node, "tables").items():
        if name in {*HISTORY_TABLES, *CATALOGUE_TABLES, *CHANGED_FIELDS}:
            raise rows.error(f"{name!r} is a built-in table, so one of your own needs another name.")
        tables[name] = tuple(
            {column: untyped(cell) for column, cell in mapping(row, f"a row of {name}").items()}
            for row in files.rows(rows, None)
        )
    return tables
