"""The clone's CSV files, row by row."""

import ast
import csv
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from etapp_langgraph.errors import FileError
from etapp_langgraph.sandbox.times import read_timestamp
from etapp_langgraph.suites.release.files import Clone, cause_of, require_plain

T = TypeVar("T")

_HEADER_WITHIN = 10
_NOTHING = frozenset(("", "none", "nan", "null", "n/a"))
_NUMBER = re.compile(r"(?:USD|\$)? ?(-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d{1,18})(?:\.\d+)?)", re.ASCII)


class ReleaseRow(dict[str, str]):
    """Cells by column, named in snake case. Each reader raises a ValueError that names the column and the value."""

    def required(self, column: str) -> str:
        if not self[column]:
            raise ValueError(f"{column} is empty")
        return self[column]

    def blank(self, column: str) -> bool:
        return self[column].lower() in _NOTHING

    def number(self, column: str) -> float | None:
        number = as_number(self[column])
        if number is None and not self.blank(column):
            raise ValueError(f"{column} is {self[column]!r}, not a number such as 12.5")
        return number

    def whole(self, column: str) -> int | None:
        number = self.number(column)
        if number is not None and not number.is_integer():
            raise ValueError(f"{column} is {self[column]!r}, not a whole number")
        return None if number is None else int(number)

    def time(self, column: str) -> datetime:
        try:
            return _timestamp(self[column])
        except ValueError:
            raise ValueError(f"{column} is {self[column]!r}, not a time written YYYY-MM-DD HH:MM:SS") from None

    def literal(self, column: str) -> Any:
        try:
            value = ast.literal_eval(self[column])
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise ValueError(f"{column} is {self[column][:60]!r}, not a Python dict or list") from None
        require_plain(value)
        return value


def as_number(text: str) -> float | None:
    found = _NUMBER.fullmatch(text)
    return float(found[1].replace(",", "")) if found else None


def read_rows(
    clone: Clone,
    name: str,
    columns: Sequence[str],
    build: Callable[[ReleaseRow], T],
    *,
    optional: Sequence[str] = (),
    multiline: bool = False,
) -> Iterator[T]:
    """What `build` makes of each row. An `optional` column that the file lacks reads as empty.

    Unless a cell may be `multiline`, each line is a row, so that a stray quote cannot swallow the next one.
    """
    path, lines = clone.root / name, clone.lines(name)
    start, delimiter, header = _find_header(clone, name, lines, columns)
    places = {column: header.index(column) for column in (*columns, *optional) if column in header}
    absent = {column: "" for column in optional if column not in header}
    named = max(place for place, column in enumerate(header, 1) if column)
    line = start + 1
    try:
        for cells, last in (_records if multiline else _single_lines)(lines, delimiter):
            if "".join(cells).strip():
                if len(cells) < named or any(cells[len(header) :]):
                    raise ValueError(f"the row has {len(cells)} cells, and the header {len(header)}")
                values = [cells[place].strip() for place in places.values()]
                clone.record("\0".join(values))
                yield build(ReleaseRow(zip(places, values, strict=True), **absent))
            line = start + last + 1
    except csv.Error as error:
        raise FileError(path, f"the quotes are unbalanced, or the row is cut off ({error}).", line) from None
    except ValueError as error:
        raise FileError(path, cause_of(error), line) from None
    clone.record(name)


def _find_header(clone: Clone, name: str, lines: Iterator[str], columns: Sequence[str]) -> tuple[int, str, list[str]]:
    """Find the header's line, delimiter and columns. A spreadsheet may have changed the delimiter or added a title."""
    nearest = (list(columns), 1)
    for number, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        for delimiter in ",;\t":
            header = [re.sub(r"[\W_]+", "_", cell.lower()).strip("_") for cell in line.split(delimiter)]
            missing = [column for column in columns if column not in header]
            if repeated := [column for column in columns if header.count(column) > 1]:
                raise FileError(clone.root / name, f"the header has the column {repeated[0]} twice.", number)
            if not missing:
                return number, delimiter, header
            if len(missing) < len(nearest[0]):
                nearest = (missing, number)
    raise FileError(clone.root / name, f"the header lacks {', '.join(nearest[0])}.", nearest[1])


def _records(lines: Iterator[str], delimiter: str) -> Iterator[tuple[list[str], int]]:
    """Each record, with the count of lines read so far."""
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    return ((cells, reader.line_num) for cells in reader)


def _single_lines(lines: Iterator[str], delimiter: str) -> Iterator[tuple[list[str], int]]:
    for count, whole in enumerate(lines, 1):
        line = whole.rstrip("\n ")
        if line.endswith('""') and line.count('"') % 2:  # one of the release's alarms closes its quote twice
            line = line[:-1]
        yield next(_records(iter([line]), delimiter), ([], 0))[0], count


@lru_cache(maxsize=4096)
def _timestamp(text: str) -> datetime:
    return read_timestamp(text)
