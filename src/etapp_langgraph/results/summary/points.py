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
    """As worded for its first miss, where the wording depends on the persona."""
    entries: list[IndexEntry] = field(default_factory=list)
    marks: list[PointMark] = field(default_factory=list)
    """One for each of `entries`."""

    @cached_property
    def missed(self) -> int:
        """Partly met counts as missed."""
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
    """A task's key point is one however it is worded for each persona, and so is one that several tasks word alike."""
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
    """Most missed first. Many tie, each missed for every persona, so ties take turns by task and by dimension."""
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
