"""Formats tables and numbers, so that the terminal, Markdown and the HTML pages all show the same figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from etapp_langgraph.schema.base import JsonDict

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*<>|~&$]|(?<!\w)_|_(?!\w)|\[(?![-+\d., ]*\])|(?<=\])[(\[]")
_LINKIFIED = re.compile(r"(?<=[@#])(?=\w)|(?<=:)(?=//)|(?<=www)(?=\.)", re.IGNORECASE)
_ABBREVIATED = {"api": "API", "rp": "Required parameters (RP)", "op": "Optional parameters (OP)"}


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
    """Format a mean with its interval, such as "0.52 [0.47, 0.58]"."""
    if estimate["mean"] is None:
        return cell(None)
    mean, *ends = (number(value, signed=signed) for value in (estimate["mean"], *(estimate["ci"] or ())))
    return f"{mean} [{', '.join(ends)}]" if ends else mean


def number(value: float, *, signed: bool = False) -> str:
    return f"{value:{'+' if signed else ''}z.2f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def dimension_label(dimension: str) -> str:
    """A dimension's name for display, with ToolSpectrum's abbreviations spelled out."""
    return _ABBREVIATED.get(dimension) or dimension.replace("_", " ").capitalize()


def printable(text: str) -> str:
    """Replace the control characters that could move a terminal's cursor or reorder the text."""
    return _CONTROL.sub("\ufffd", text)


def markdown_text(text: str) -> str:
    """Escape text as one line of Markdown, so that it forms no markup, link or mention."""
    escaped = _MARKUP.sub(lambda found: "\\" + found[0], printable(" ".join(text.split())))
    return _LINKIFIED.sub("&#8203;", escaped)
