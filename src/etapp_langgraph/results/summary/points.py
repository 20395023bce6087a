"""Key points across a run, and which of them an agent misses most."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

from etapp_langgraph.results.run_index import MET, IndexEntry, PointMark, RunIndex
from etapp_langgraph.schema.base import JsonDict

EXAMPLES = 3


@dataclass
class Point:
    dimension: str
    text: str
    """The key point's text. If it varies by persona, this is the text from the first case that missed it."""
    entries: list[IndexEntry] = field(default_factory=list)
    marks: list[PointMark] = field(default_factory=list)
    """One for each of `entries`."""

    @cached_property
    def missed(self) -> int:
        """The number of misses. A partly met key point counts as missed."""
        return sum(mark.mark < MET for mark in self.marks)

    @property
    def misses(self) -> list[tuple[IndexEntry, PointMark]]:
        return [(entry, mark) for entry, mark in zip(self.entries, self.marks, strict=True) if mark.mark < MET]

    def examples(self) -> list[IndexEntry]:
        """Misses in different cases, and where possible in different tasks and for different personas."""
        waiting = list({entry.case.case_id: entry for entry, _ in reversed(self.misses)}.values())
        chosen: list[IndexEntry] = []

        def likeness(entry: IndexEntry) -> tuple[int, ...]:
            same_task = sum(entry.case.task_id == other.case.task_id for other in chosen)
            return same_task, sum(entry.case.persona == other.case.persona for other in chosen), entry.case.line

        while waiting and len(chosen) < EXAMPLES:
            chosen.append(min(waiting, key=likeness))
            waiting.remove(chosen[-1])
        return chosen

    def as_json(self) -> JsonDict:
        examples = self.examples()
        return {
            "dimension": self.dimension,
            "text": self.text,
            "missed": self.missed,
            "of": len(self.marks),
            "tasks": len({entry.case.task_id for entry, _ in self.misses}),
            "request": examples[0].case.request,
            "examples": [entry.case.case_id for entry in examples],
        }


def marked_points(run_index: RunIndex, scorer: str) -> list[Point]:
    """Group a scorer's marks by key point.

    A task's key point is one group even if its text varies by persona, and key points with the same text in several
    tasks are merged.
    """
    slots: dict[Hashable, Point] = defaultdict(lambda: Point("", ""))
    for entry in run_index.entries:
        for mark in entry.marks(scorer):
            place = (entry.case.task_id, mark.key_point) if run_index.has_personas else mark.text
            slot = slots[mark.dimension, place]
            slot.entries.append(entry)
            slot.marks.append(mark)
    points: dict[tuple[str, str], Point] = {}
    for slot in slots.values():
        named = next((mark for mark in slot.marks if mark.mark < MET), slot.marks[0])
        point = points.setdefault((named.dimension, named.text), Point(named.dimension, named.text))
        point.entries += slot.entries
        point.marks += slot.marks
    return list(points.values())


def missed_points(run_index: RunIndex, scorer: str, most: int) -> list[Point]:
    """The most missed key points. Ties are common, and are broken so that tasks and dimensions alternate."""
    waiting = [point for point in marked_points(run_index, scorer) if point.missed]
    tasks: Counter[str] = Counter()
    dimensions: Counter[str] = Counter()

    def rank(position: int) -> tuple[int, ...]:
        point = waiting[position]
        return -point.missed, len(point.marks), tasks[point.entries[0].case.task_id], dimensions[point.dimension]

    chosen: list[Point] = []
    while waiting and len(chosen) < most:
        chosen.append(waiting.pop(min(range(len(waiting)), key=rank)))
        tasks[chosen[-1].entries[0].case.task_id] += 1
        dimensions[chosen[-1].dimension] += 1
    return chosen
