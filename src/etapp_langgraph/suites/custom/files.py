"""Reads the files that a suite refers to, and limits their total size."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from etapp_langgraph.errors import did_you_mean
from etapp_langgraph.suites.custom.document import Node, SourceFile, read_document
from etapp_langgraph.suites.custom.typed import NO_VALUE, items, text
from etapp_langgraph.suites.spelling import DateOrder, is_amount, quoted
from etapp_langgraph.suites.tabular import read_sheet
from etapp_langgraph.suites.text_files import MEGABYTE

DOCUMENT_SUFFIXES = (".yaml", ".yml", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
MAX_SUITE_BYTES = 50 * MEGABYTE
MAX_SUITE_VALUES = 2_000_000


class Files:
    def __init__(self, date_order: DateOrder | None) -> None:
        self.notes: list[str] = []
        self._date_order = date_order
        self._bytes = self._values = 0

    def path(self, node: Node, suffixes: Collection[str]) -> Path:
        """The path that a node names, relative to the node's file. Letter case is ignored if only one file matches."""
        name = text(node, "a file's name")
        if Path(name).suffix.lower() not in suffixes:
            raise node.error(f"{quoted(name)} should be the name of a {' or '.join(suffixes)} file.")
        path = node.source.path.parent / name.replace("\\", "/")
        neighbours: list[str] = []
        try:
            neighbours = sorted(entry.name for entry in path.parent.iterdir()) if path.parent.is_dir() else []
            alike = [other for other in neighbours if other.casefold() == path.name.casefold()]
            path = path.with_name(alike[0]) if len(alike) == 1 else path
            self._bytes += path.stat().st_size
        except (OSError, ValueError):
            raise node.error(f"there is no file {path}.{did_you_mean(path.name, neighbours)}") from None
        if self._bytes > MAX_SUITE_BYTES:
            raise node.error(f"with this file the suite is over the limit of {MAX_SUITE_BYTES // MEGABYTE} MB.")
        return path

    def included(self, node: Node | None) -> list[Node]:
        """A list's items, where a file's name stands for the item or the items in that file."""
        found: list[Node] = []
        for item in items(node) if node else ():
            found += items(self._document(item)) if isinstance(item.value, str) else [item]
        return found

    def rows(self, node: Node, columns: Collection[str] | None, required: Collection[str] = ()) -> list[Node]:
        """The rows of a table, written in place or in files."""
        found: list[Node] = []
        for item in items(node):
            if not isinstance(item.value, str):
                found.append(item)
            elif Path(item.value).suffix.lower() in DOCUMENT_SUFFIXES:
                found += items(self._document(item))
            else:
                found += self._table(item, columns, required)
        return found

    def _document(self, name: Node) -> Node:
        root, values = read_document(self.path(name, DOCUMENT_SUFFIXES), self._date_order)
        self._count(name, values)
        return root

    def _table(self, name: Node, columns: Collection[str] | None, required: Collection[str]) -> list[Node]:
        path = self.path(name, TABLE_SUFFIXES + DOCUMENT_SUFFIXES)
        sheet = read_sheet(path, columns, required=required, date_order=self._date_order)
        self._count(name, len(sheet.rows) * len(sheet.columns))
        if sheet.ignored:
            self.notes.append(f"{path.name}: the suite has no use for the columns {', '.join(sheet.ignored)}.")
        source = SourceFile(path, sheet.spelling, is_table=True)
        rows = [
            {column: Node(source, line, cell, bare=True) for column, cell in cells.items()}
            for line, cells in sheet.rows
        ]
        for column in sheet.columns if columns is None else ():
            _make_uniform(rows, column)
        return [Node(source, row.line, cells) for row, cells in zip(sheet.rows, rows, strict=True)]

    def _count(self, name: Node, values: int) -> None:
        self._values += values
        if self._values > MAX_SUITE_VALUES:
            raise name.error(f"with this file the suite is over the limit of {MAX_SUITE_VALUES:,} values.")


def _make_uniform(rows: list[dict[str, Node]], column: str) -> None:
    """Make an untyped column all numbers or all text, so that 1901 in a column of titles stays text."""
    numbers = [row for row in rows if is_amount(str(row[column].value))]
    others = [row for row in rows if row[column].value and not is_amount(str(row[column].value))]
    words = [row[column] for row in others if str(row[column].value).casefold() not in NO_VALUE]
    if len(numbers) <= len(words):
        for row in numbers:
            row[column] = replace(row[column], bare=False)
    elif words:
        fix = "Correct it, or write this table in YAML, where each value has its own type."
        raise words[0].error(f"the column {column!r} holds numbers, but {quoted(str(words[0].value))} is none. {fix}")
    else:
        for row in others:
            row[column] = replace(row[column], value="")
