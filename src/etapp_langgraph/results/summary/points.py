"""Key points across a run, and which of them an agent misses most."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

from etapp_langgraph.results.run_index import MET, IndexEntry, PointMark, RunIndex
from etapp_langgraph.schema.base import JsonDict

EXAMPLES = 3
VARIES = "[varies]"
# A word, a time, an amount or a sign, with the space before it.
_TOKEN = re.compile(r"\s*(?:\w+(?:[-:.'’@]\w+)*|\S)")
_RUN_OF_VARIES = re.compile(r"\[varies\](?:[\s,-]*\[varies\])+")


@dataclass
class Point:
    dimension: str
    text: str
    """The key point's text. `VARIES` stands for each part that differs between its cases."""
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

    A task's key point is one group even if its text varies by persona. Key points with one and the same text in
    several tasks are merged.
    """
    slots: dict[Hashable, Point] = defaultdict(lambda: Point("", ""))
    for entry in run_index.entries:
        for mark in entry.marks(scorer):
            place = (entry.case.task_id, mark.key_point) if run_index.has_personas else mark.text
            slot = slots[mark.dimension, place]
            slot.entries.append(entry)
            slot.marks.append(mark)
    points: dict[Hashable, Point] = {}
    for key, slot in slots.items():
        dimension, texts = slot.marks[0].dimension, dict.fromkeys(mark.text for mark in slot.marks)
        text = shared_wording(texts)
        point = points.setdefault(key if len(texts) > 1 else (dimension, text), Point(dimension, text))
        point.entries += slot.entries
        point.marks += slot.marks
    return list(points.values())


def shared_wording(texts: Iterable[str]) -> str:
    """What several texts have in common: "Orders [varies]." for "Orders Soup." and "Orders Green Curry."."""
    first, *others = texts
    shared = _TOKEN.findall(first)
    for text in others:
        tokens, kept = _TOKEN.findall(text), []
        for kind, start, end, other, _ in SequenceMatcher(None, shared, tokens, autojunk=False).get_opcodes():
            if kind == "equal":
                kept += shared[start:end]
            else:
                replaced = shared[start] if end > start else tokens[other]
                kept.append(" " * replaced[0].isspace() + VARIES)
        shared = kept
    return _RUN_OF_VARIES.sub(VARIES, "".join(shared)) if others else first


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
