"""The data for a page's case browser. A row is one trial of one case, with its episode from each run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from etapp_langgraph.results.endings import ABNORMAL_ENDINGS
from etapp_langgraph.results.pages.failures import failure_kinds
from etapp_langgraph.results.pages.shell import CHUNK_ROWS, pack, pack_chunks
from etapp_langgraph.results.run_index import MET, CaseFacts, IndexEntry, RunIndex, top_score
from etapp_langgraph.results.tables import dimension_label
from etapp_langgraph.schema.base import JsonDict

_UNSHOWN = {"preference_tools", "fingerprint"}


class BrowserRow(NamedTuple):
    case: CaseFacts
    trial: int
    entries: tuple[IndexEntry | None, ...]


@dataclass(frozen=True)
class FilterOption:
    """One choice of a filter. Links name it as #cases?FILTER=VALUE."""

    value: str
    label: str
    rows: Sequence[int]
    points: dict[int, int] | None = None
    """By row, the position of the key point that the option is about, which the case view highlights."""

    @classmethod
    def about_point(cls, value: str, label: str, points: dict[int, int]) -> "FilterOption":
        return cls(value, label, sorted(points), points)


class Browser:
    def __init__(self, run_indexes: dict[str, RunIndex]) -> None:
        self.run_indexes = run_indexes
        played = [{(e.case.case_id, e.trial): e for e in run_index.entries} for run_index in run_indexes.values()]
        cases = {key: entry.case for entries in reversed(played) for key, entry in entries.items()}
        keys = dict.fromkeys(key for entries in played for key in entries)
        self.rows = [BrowserRow(cases[key], key[1], tuple(entries.get(key) for entries in played)) for key in keys]
        self._positions = {key: position for position, key in enumerate(keys)}
        self.remarks: dict[tuple[str, int], list[str]] = defaultdict(list)
        """Sentences to show above the transcripts, by case id and trial."""
        self._filters: list[JsonDict] = []
        self._has_personas = all(run_index.has_personas for run_index in run_indexes.values())

    def position(self, entry: IndexEntry) -> int:
        return self._positions[entry.case.case_id, entry.trial]

    def add_filter(self, name: str, label: str, options: Iterable[FilterOption]) -> None:
        if kept := [vars(option) for option in options if option.rows]:
            self._filters.append({"name": name, "label": label, "options": kept})

    def add_labels(self, name: str, label: str, labels: Iterable[Iterable[str]]) -> None:
        """A filter from each row's labels."""
        members = defaultdict(list)
        for position, row_labels in enumerate(labels):
            for text in dict.fromkeys(row_labels):
                members[text].append(position)
        self.add_filter(name, label, (FilterOption(text, text, members[text]) for text in sorted(members)))

    def add_case_filters(self) -> None:
        self.add_filter("dimension", "Dimension", map(self._missed_in, self._dimensions))
        cases = [row.case for row in self.rows]
        if self._has_personas:
            self.add_labels("task", "Task", ([case.task_id] for case in cases))
            self.add_labels("persona", "Persona", ([case.persona] for case in cases))
        for grouping in dict.fromkeys(grouping for case in cases for grouping, _ in case.groups):
            labels = (dict(case.groups).get(grouping, ()) for case in cases)
            self.add_labels(f"by {grouping}", grouping.capitalize(), labels)

    @property
    def _dimensions(self) -> list[str]:
        return list(dict.fromkeys(name for run_index in self.run_indexes.values() for name in run_index.dimensions))

    def _missed_in(self, dimension: str) -> FilterOption:
        """The rows in which any run lost points in a dimension, each with the first key point that it missed there."""
        rows, points = [], {}
        for position, row in enumerate(self.rows):
            scorings = [s for entry in row.entries if entry for s in entry.scorings.values() if s.scores is not None]
            missed = [m.key_point for s in scorings for m in s.marks if m.dimension == dimension and m.mark < MET]
            if missed:
                points[position] = missed[0]
            if missed or (dimension == "procedure" and any(scoring.misreports for scoring in scorings)):
                rows.append(position)
        return FilterOption(dimension, f"Missed in {dimension_label(dimension)}", rows, points)

    def packed(self) -> JsonDict:
        """The template's `index` and `chunks`."""
        run_indexes = list(self.run_indexes.values())
        scorers = list(dict.fromkeys(scorer for run_index in run_indexes for scorer in run_index.scorers))
        requests = {text: n for n, text in enumerate(dict.fromkeys(row.case.request for row in self.rows))}
        index = {
            "runs": list(self.run_indexes),
            "hasPersonas": self._has_personas,
            "trials": max(run_index.manifest.trials for run_index in run_indexes),
            "dimensions": [{"name": name, "label": dimension_label(name)} for name in self._dimensions],
            "endings": {name: ending._asdict() for name, ending in ABNORMAL_ENDINGS.items()},
            "scorers": [{"name": name, "top": top_score(name)} for name in scorers],
            "requests": list(requests),
            "rows": (
                [case.case_id, trial, case.task_id, case.persona, requests[case.request], _results(entries, scorers)]
                for case, trial, entries in self.rows
            ),
            "filters": self._filters,
            "chunkRows": CHUNK_ROWS,
        }
        return {"index": pack(index), "chunks": pack_chunks(self._details())}

    def _details(self) -> Iterator[JsonDict]:
        for row in self.rows:
            sides = list(zip(self.run_indexes.values(), row.entries, strict=True))
            cards = [run_index.card(entry.case) for run_index, entry in sides if entry]
            yield {
                # An older run has no reference solution, which a newer one of the same case can supply.
                "card": next((card for card in cards if card.reference), cards[0]).model_dump(exclude=_UNSHOWN),
                "remarks": self.remarks.get((row.case.case_id, row.trial), []),
                "sides": [
                    entry
                    and {
                        "episode": run_index.episode(entry),
                        "ending": entry.ending,
                        "failures": failure_kinds(entry),
                        "verdicts": run_index.verdicts(entry),
                    }
                    for run_index, entry in sides
                ],
            }


def _results(entries: Iterable[IndexEntry | None], scorers: Sequence[str]) -> list[object]:
    """For each run, its scores by scorer in the order of its dimensions, or the reason that it has none."""
    return [
        "not played" if entry is None else "failed" if entry.error is not None else [entry.scores(s) for s in scorers]
        for entry in entries
    ]
