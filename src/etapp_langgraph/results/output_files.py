"""Writing CSV and text files at a path that the user chose."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from etapp_langgraph.errors import FileError
from etapp_langgraph.runs.run import CASES, EPISODES, MANIFEST, SUMMARY, VERDICTS
from etapp_langgraph.schema.base import JsonDict

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def write_csv(path: Path, columns: Sequence[str], records: Iterable[JsonDict]) -> None:
    """Write a CSV file with the BOM that Excel needs.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    with writing_to(path), path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        # Quoting all text keeps "a;=1" in one cell where the list separator is a semicolon.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(_formula_safe, columns))
        writer.writerows([_formula_safe(record.get(name)) for name in columns] for record in records)


def write_text(path: Path, text: str) -> None:
    with writing_to(path):
        path.write_text(text, encoding="utf-8", errors="replace")


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Create the file's folder, refuse to overwrite a run's own files, and turn an OSError into a FileError."""
    if path.name in (MANIFEST, CASES, EPISODES, VERDICTS, SUMMARY) and (path.parent / MANIFEST).exists():
        raise FileError(path, "this file belongs to a run. Choose another name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise FileError(path, f"cannot be written ({error.strerror})") from None


def _formula_safe(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
