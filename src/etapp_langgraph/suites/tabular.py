"""Reads CSV and TSV files as people and spreadsheets save them. Errors name the file, the line and the cause."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from etapp_langgraph.errors import FileError, did_you_mean
from etapp_langgraph.suites.spelling import DateOrder, Spelling, as_key, looks_like_date, misspelt, quoted
from etapp_langgraph.suites.text_files import MEGABYTE, read_text

MAX_TABLE_BYTES = 20 * MEGABYTE
MAX_ROWS = 100_000
_SEPARATORS = "\t;,"
_HEADER_WITHIN = 30
_SEPARATOR_LINE = re.compile(r'\s*"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: Mapping[str, str]
    """By column, without surrounding spaces. An empty cell is ""."""


@dataclass(frozen=True)
class Sheet:
    path: Path
    header_line: int
    columns: tuple[str, ...]
    ignored: tuple[str, ...]
    """The headings that name no wanted column."""
    rows: tuple[Row, ...]
    spelling: Spelling
    """Reads this file's numbers and dates: `spelling.number(text)`, `spelling.moment(text)`."""


class _Record(NamedTuple):
    line: int
    cells: list[str]


def read_sheet(
    path: str | Path,
    columns: Collection[str] | None = None,
    *,
    required: Collection[str] = (),
    aliases: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
) -> Sheet:
    """Read a CSV or TSV file, whatever its encoding, separator, title rows and blank rows.

    Args:
        path: The file.
        columns: The wanted columns, matched whatever their case and spacing. Others are left out, unless one looks
            like a misspelling of a wanted one. None keeps every column, under its snake_case name.
        required: Those of `columns` that must be there.
        aliases: Other headings for wanted columns.
        date_order: How to read 06/09/2024 when the file itself does not settle it.

    Raises:
        FileError: Naming the line and the cause.
    """
    path = Path(path)
    names = {_squeezed(name): column for name, column in {**{c: c for c in columns or ()}, **(aliases or {})}.items()}
    text = read_text(path, MAX_TABLE_BYTES)
    stated = _SEPARATOR_LINE.match(text)
    if stated:
        text = "\n" * stated[0].count("\n") + text[stated.end() :]
    separator = stated[1] if stated else max(_SEPARATORS, key=lambda candidate: _fit(text, candidate, names))
    records = _records(path, text, separator)
    position = _find_header(path, records[:_HEADER_WITHIN], names)
    header = records[position]
    by_index, ignored = _name_columns(path, header, names, required)
    # Files joined end to end repeat the header.
    body = [record for record in records[position + 1 :] if record.cells != header.cells]
    _refuse_shifted(path, header, body, separator)
    rows = tuple(
        Row(line, {column: cells[index] if index < len(cells) else "" for index, column in by_index.items()})
        for line, cells in body
    )
    _refuse_total(path, rows)
    values = (cell for row in rows for cell in row.cells.values())
    # Semicolons and tabs are what spreadsheets write where 1.234 means a thousand and more.
    spelling = Spelling.of(values, date_order=date_order, usual_mark="." if separator == "," else None)
    return Sheet(path, header.line, tuple(by_index.values()), ignored, rows, spelling)


def _squeezed(name: str) -> str:
    return as_key(name).replace("_", "")


def _fit(text: str, separator: str, names: Mapping[str, str]) -> tuple[int, int]:
    """Score a separator on the first lines: by the known headings found, then by the rows of equal width."""
    lines = [line[:10_000] for line in text[:MEGABYTE].split("\n") if line.strip()][:_HEADER_WITHIN]
    rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max((_known(row, names) for row in rows), default=0), max(widths.values(), default=int(separator == ","))


def _known(cells: Sequence[str], names: Mapping[str, str]) -> int:
    return len({_squeezed(cell) for cell in cells} & names.keys())


def _records(path: Path, text: str, separator: str) -> list[_Record]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    records, line = [], 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                records.append(_Record(line, stripped))
            if len(records) > MAX_ROWS:
                raise FileError(path, f"the table is over the limit of {MAX_ROWS:,} rows.", line)
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f'a quote opened in this row is not closed, or text follows it ({error}). In quotes, write " as "".'
        raise FileError(path, cause, line) from None
    if not records:
        raise FileError(path, "the table has no header row.")
    return records


def _find_header(path: Path, records: Sequence[_Record], names: Mapping[str, str]) -> int:
    if names:
        position = max(range(len(records)), key=lambda index: _known(records[index].cells, names))
        if not _known(records[position].cells, names):
            wanted = ", ".join(dict.fromkeys(names.values()))
            raise FileError(path, f"no row names the columns. The header may have: {wanted}.", records[0].line)
        return position
    # With no names to look for, it is the first row that heads every column in use. An index column may be unnamed.
    widths = Counter(len(record.cells) for record in records)
    width = max(widths, key=lambda count: (widths[count], count))
    full = [(index, record.cells) for index, record in enumerate(records) if len(record.cells) >= width]
    used = {column for _, cells in full for column, cell in enumerate(cells[:width]) if cell and column}
    position = next((index for index, cells in full if all(cells[column] for column in used)), 0)
    for cell in records[position].cells:
        if re.fullmatch(r"[\d.,]+", cell) or looks_like_date(cell):
            cause = f"this row should name every column, but it holds {quoted(cell)}. Add or complete the header."
            raise FileError(path, cause, records[position].line)
    return position


def _name_columns(
    path: Path, header: _Record, names: Mapping[str, str], required: Collection[str]
) -> tuple[dict[int, str], tuple[str, ...]]:
    by_index: dict[int, str] = {}
    ignored = []
    for index, heading in enumerate(header.cells):
        column = names.get(_squeezed(heading)) if names else as_key(heading)
        if column in by_index.values():
            raise FileError(path, f"two columns are named {column!r}.", header.line)
        if column:
            by_index[index] = column
        elif heading:
            ignored.append(heading)
    absent = {name: column for name, column in names.items() if column not in by_index.values()}
    for heading in ignored:
        # A remark in brackets is often a unit, and the figures under it may be in any.
        if near := misspelt(_squeezed(re.sub(r"\(.*\)|\[.*\]", "", heading)), absent):
            raise FileError(path, f"there is no column {quoted(heading)}. Did you mean {absent[near]!r}?", header.line)
    for column in required:
        if column not in by_index.values():
            hint = did_you_mean(column, ignored).replace("Did you mean", "Is it")
            raise FileError(path, f"the header lacks the column {column!r}.{hint}", header.line)
    return by_index, tuple(ignored)


def _refuse_shifted(path: Path, header: _Record, body: Sequence[_Record], separator: str) -> None:
    """Refuse rows with too many cells, since a stray separator moves every later cell under the wrong heading."""
    fix = f"If a cell holds {separator!r}, put that cell in quotes."
    width = max(len(header.cells), min((len(record.cells) for record in body), default=0))
    for line, cells in body:
        for index, cell in enumerate(cells):
            if cell and index and not (index < len(header.cells) and header.cells[index]):
                raise FileError(path, f"{quoted(cell)} is under no heading. {fix}", line)
        if len(cells) > width:
            raise FileError(path, f"this row has {len(cells)} cells, and the header {len(header.cells)}. {fix}", line)


def _refuse_total(path: Path, rows: Sequence[Row]) -> None:
    for row in rows[-1:]:
        texts = [cell for cell in row.cells.values() if re.search(r"[^\W\d]", cell)]
        if len(rows) > 1 and len(texts) == 1 and _TOTAL.fullmatch(texts[0]):
            raise FileError(path, "this looks like a row of totals, not of data. Remove it.", row.line)
