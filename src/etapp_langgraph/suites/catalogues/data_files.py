"""Reads the tables in `data/`: a header, then rows whose cells are separated by `|`. Nothing is quoted."""

import csv
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from types import MappingProxyType

Row = Mapping[str, str]


@cache
def read_table(name: str) -> tuple[Row, ...]:
    """The rows of `data/<name>.csv`, without its blank lines and `#` comments."""
    text = (files("etapp_langgraph.suites.catalogues") / "data" / f"{name}.csv").read_text(encoding="utf-8")
    lines = (line for line in text.splitlines() if line and not line.startswith("#"))
    header, *records = csv.reader(lines, delimiter="|", quoting=csv.QUOTE_NONE)
    for record in records:
        if len(record) != len(header):
            raise ValueError(f"{name}.csv has {len(header)} columns, but this row has {len(record)}: {record}")
    return tuple(MappingProxyType(dict(zip(header, record, strict=True))) for record in records)


def items(cell: str) -> tuple[str, ...]:
    """A cell that holds a comma-separated list."""
    return tuple(item.strip() for item in cell.split(",")) if cell else ()


def optional_int(cell: str) -> int | None:
    return int(cell) if cell else None
