"""Tables as data, so that the terminal, Markdown, CSV and the pages all show the same figures."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from etapp_langgraph.errors import FileError
from etapp_langgraph.runs.run import CASES, EPISODES, MANIFEST, SUMMARY, VERDICTS
from etapp_langgraph.schema.base import JsonDict

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*<>|~&$]|(?<!\w)_|_(?!\w)|\[(?![-+\d., ]*\])|(?<=\])[(\[]")
_LINKIFIED = re.compile(r"(?<=[@#])(?=\w)|(?<=:)(?=//)|(?<=www)(?=\.)", re.IGNORECASE)
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    @classmethod
    def from_json(cls, table: JsonDict) -> "Table":
        rows = [[cell(value) for value in row] for row in table["rows"]]
        return cls(table["title"], table["columns"], rows, table.get("note") or "")

    def markdown(self) -> str:
        rows = [[markdown_text(text) for text in row] for row in (self.columns, *self.rows)]
        rows.insert(1, ["---"] * len(self.columns))
        grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        return "\n\n".join(filter(None, [f"### {markdown_text(self.title)}", grid, markdown_text(self.note)]))


def cell(value: object) -> str:
    if value is None:
        return "–"
    return f"{value:.2f}" if isinstance(value, float) else str(value)


def with_interval(estimate: JsonDict, *, signed: bool = False) -> str:
    """Such as "0.52 [0.47, 0.58]"."""
    if estimate["mean"] is None:
        return cell(None)
    mean, *ends = (number(value, signed=signed) for value in (estimate["mean"], *(estimate["ci"] or ())))
    return f"{mean} [{', '.join(ends)}]" if ends else mean


def number(value: float, *, signed: bool = False) -> str:
    return f"{value:{'+' if signed else ''}z.2f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def dimension_label(dimension: str) -> str:
    """ToolSpectrum's short dimensions are abbreviations."""
    return dimension.upper() if len(dimension) <= 3 else dimension.replace("_", " ").capitalize()


def printable(text: str) -> str:
    """Without the characters that move a terminal's cursor or reorder what is shown."""
    return _CONTROL.sub("\ufffd", text)


def markdown_text(text: str) -> str:
    """One line that renders as itself: no markup, link or mention."""
    escaped = _MARKUP.sub(lambda found: "\\" + found[0], printable(" ".join(text.split())))
    return _LINKIFIED.sub("&#8203;", escaped)


def write_csv(path: Path, columns: Sequence[str], records: Iterable[JsonDict]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Excel needs the BOM."""
    with writing_to(path), path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        # Quoting all text keeps "a;=1" in one cell where the list separator is a semicolon.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(_inert, columns))
        writer.writerows([_inert(record.get(name)) for name in columns] for record in records)


def write_text(path: Path, text: str) -> None:
    with writing_to(path):
        path.write_text(text, encoding="utf-8", errors="replace")


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Make the file's folder, keep a run's own records from being overwritten, and name the file in any fault."""
    if path.name in (MANIFEST, CASES, EPISODES, VERDICTS, SUMMARY) and (path.parent / MANIFEST).exists():
        raise FileError(path, "this file belongs to a run. Choose another name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise FileError(path, f"cannot be written ({error.strerror})") from None


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
