"""Writes a sheet on which people score episodes without seeing any verdict, and reads it back."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from etapp_langgraph.errors import EtappError, FileError, did_you_mean
from etapp_langgraph.eval.judge.prompt import relevant_preferences
from etapp_langgraph.results.output_files import write_csv
from etapp_langgraph.results.run_index import JUDGE_TOP, IndexEntry, RunIndex
from etapp_langgraph.runner.sampling import spread_sample
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.seeded import shuffled
from etapp_langgraph.suites.spelling import as_key
from etapp_langgraph.suites.tabular import Row, Sheet, read_sheet

Key = tuple[str, int, str]
"""A case id, a trial and a dimension."""

# Excel holds 32,767 characters in a cell.
_CELL_CHARS = 32_000
_BLANKS = {"", "-", "–", "—", "n/a", "na", "#n/a", "nan", "none", "null"}
_OUT_OF_FIVE = re.compile(r"\s*(?:/|out of)\s*5$", re.IGNORECASE)
_SHOWN = ("request", "situation", "profile", "preferences", "calls", "answer", "key_points", "comment")
_ALIASES = {"case": "case_id", "id": "case_id", "annotator": "rater", "reviewer": "rater"}


@dataclass(frozen=True)
class Ratings:
    scores: dict[Key, float]
    """The mean, where several people scored an episode."""
    raters: int
    blank_rows: int
    unread_columns: tuple[str, ...]
    """Headings that somebody added, and that may hold scores."""


def write_sheet(run_index: RunIndex, path: Path, *, limit: int | None = None, seed: int = 0) -> int:
    """Write what a judge sees, with empty score columns and nothing from any verdict. Returns the number of rows."""
    if run_index.manifest.benchmark != "etapp":
        raise EtappError(
            f"{run_index.run.path} is a {run_index.manifest.benchmark} run, which no judge scores from 0 to 5."
        )
    if path.exists():
        raise FileError(path, "already exists, and may hold somebody's scores. Choose another name.")
    finished = run_index.finished
    if not finished:
        raise EtappError(f"{run_index.run.path} has no finished episode to score.")
    chosen = spread_sample(finished, limit, seed, lambda entry: (entry.case.task_id, entry.case.persona))
    # Shuffled, so that neither tiredness nor the previous row favours a task.
    chosen = shuffled(chosen, str(seed), lambda entry: f"{entry.case.case_id}:{entry.trial}")
    write_csv(path, list(_row(run_index, chosen[0])), (_row(run_index, entry) for entry in chosen))
    return len(chosen)


def read_ratings(run_index: RunIndex, paths: Sequence[Path]) -> Ratings:
    """Read people's scores. Each file is taken as one rater's, unless it has a `rater` column."""
    entries = {(entry.case.case_id.casefold(), entry.trial): entry for entry in run_index.entries}
    given: dict[Key, dict[tuple[Path, str], tuple[float, int]]] = defaultdict(dict)
    unread: dict[str, None] = {}
    blank_rows = 0
    for path in paths:
        sheet, filled = _open(path, run_index), 0
        for row in sheet.rows:
            if not (scores := dict(_scores(sheet, row, run_index.dimensions))):
                continue
            filled += 1
            entry, rater = (
                _entry(sheet, row, run_index, entries),
                (path.resolve(), row.cells.get("rater", "").casefold()),
            )
            for dimension, score in scores.items():
                by_rater = given[entry.case.case_id, entry.trial, dimension]
                earlier, line = by_rater.setdefault(rater, (score, row.line))
                if earlier != score:
                    cause = f"{dimension} of {entry.case.case_id} is {score:g} here and {earlier:g} on line {line}."
                    raise FileError(path, f"{cause} Remove one, or tell people apart in a `rater` column.", row.line)
        if not filled:
            raise FileError(path, f"no score is filled in. Give 0 to 5 under {', '.join(run_index.dimensions)}.")
        blank_rows += len(sheet.rows) - filled
        unread |= {heading: None for heading in sheet.ignored if as_key(heading) not in _SHOWN}
    means = {key: fmean(score for score, _ in by_rater.values()) for key, by_rater in given.items()}
    raters = {rater for by_rater in given.values() for rater in by_rater}
    return Ratings(means, len(raters), blank_rows, tuple(unread))


def _row(run_index: RunIndex, entry: IndexEntry) -> JsonDict:
    card, episode = run_index.card(entry.case), run_index.episode(entry)
    preferences = relevant_preferences(card, episode)
    share = _CELL_CHARS // max(1, len(episode.tool_calls)) - 1
    calls = (f"{n}. {c.name}({_plain(c.args)}) -> {c.result}" for n, c in enumerate(episode.tool_calls, 1))
    evidence = {
        "request": card.request,
        "situation": _lines(card.situation),
        "profile": _lines(card.profile),
        "preferences": _lines(preferences),
        "calls": "\n".join(_shortened(call, share) for call in calls) or "No tool was called.",
        "answer": episode.answer,
        "key_points": "\n".join(f"{point.dimension}: {point.text}" for point in card.key_points),
    }
    return (
        {"case_id": card.case_id, "trial": entry.trial}
        | {name: _shortened(text, _CELL_CHARS) for name, text in evidence.items()}
        | {f"{dimension} (0-5)": None for dimension in run_index.dimensions}
        | {"comment": None, "transcript_id": _transcript_id(episode)}
    )


def _plain(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _lines(facts: JsonDict) -> str:
    return "\n".join(f"{name}: {_plain(value)}" for name, value in facts.items())


def _shortened(text: str, most: int) -> str:
    ending = " [cut to fit a cell]"
    return text if len(text) <= most else text[: max(0, most - len(ending))] + ending


def _transcript_id(episode: Episode) -> str:
    """A hash of the episode. It starts with a letter, so that no spreadsheet takes it for a number or a date."""
    content = [episode.case_id, episode.answer, [[call.name, call.args] for call in episode.tool_calls]]
    return "t" + hashlib.sha256(json.dumps(content).encode()).hexdigest()[:10]


def _open(path: Path, run_index: RunIndex) -> Sheet:
    aliases = dict(_ALIASES)
    for dimension in run_index.dimensions:
        for name in (dimension, dimension.replace("ization", "isation")):
            aliases |= {f"{name}{ending}": dimension for ending in ("", " (0-5)", " score")}
    columns = ("case_id", "trial", "rater", "transcript_id", *run_index.dimensions)
    required = ("case_id", "trial") if run_index.manifest.trials > 1 else ("case_id",)
    sheet = read_sheet(path, columns, required=required, aliases=aliases)
    if not set(sheet.columns) & set(run_index.dimensions):
        raise FileError(path, f"the header has none of {', '.join(run_index.dimensions)}.", sheet.header_line)
    return sheet


def _scores(sheet: Sheet, row: Row, dimensions: Sequence[str]) -> Iterator[tuple[str, float]]:
    for dimension in dimensions:
        text = row.cells.get(dimension, "").removeprefix("'")
        if text.casefold() in _BLANKS:
            continue
        try:
            score = float(sheet.spelling.number(_OUT_OF_FIVE.sub("", text)))
        except ValueError:
            score = -1
        if not 0 <= score <= JUDGE_TOP:
            cause = f"{dimension} is {text[:40]!r}. Give a number from 0 to 5, or leave the cell empty."
            raise FileError(sheet.path, cause, row.line)
        yield dimension, score


def _entry(sheet: Sheet, row: Row, run_index: RunIndex, entries: dict[tuple[str, int], IndexEntry]) -> IndexEntry:
    case_id = row.cells["case_id"].removeprefix("'")
    trial = row.cells.get("trial", "").removeprefix("'") or ("0" if run_index.manifest.trials == 1 else "")
    try:
        entry = entries.get((case_id.casefold(), int(sheet.spelling.number(trial, whole=True))))
    except ValueError:
        raise FileError(sheet.path, f"the trial is {trial[:40]!r}, not a whole number.", row.line) from None
    if entry is None:
        known = any(case == case_id.casefold() for case, _ in entries)
        cause = f"the run has no case {case_id[:80]!r}.{did_you_mean(case_id, run_index.cases)}"
        raise FileError(
            sheet.path, f"{case_id} has no trial {trial}; trials count from 0." if known else cause, row.line
        )
    stated = row.cells.get("transcript_id", "").removeprefix("'").casefold()
    if stated and stated != _transcript_id(run_index.episode(entry)):
        cause = (
            f"this row shows another transcript of {case_id} than the run holds. Was the sheet made from another run?"
        )
        raise FileError(sheet.path, cause, row.line)
    return entry
