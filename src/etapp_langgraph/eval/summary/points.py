"""Which key points an agent misses most."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from etapp_langgraph.eval.ledger import MET, Entry, Ledger, PointMark
from etapp_langgraph.schema.base import JsonDict

EXAMPLES = 3


@dataclass
class MissedPoint:
    dimension: str
    text: str
    """As worded for the first example, where the wording depends on the persona."""
    marked: int = 0
    misses: list[tuple[Entry, int]] = field(default_factory=list)
    """Each episode that did not fully meet it, with the key point's position there."""

    def as_json(self) -> JsonDict:
        cases = list(dict.fromkeys(entry.case for entry, _ in self.misses))
        return {
            "dimension": self.dimension,
            "text": self.text,
            "missed": len(self.misses),
            "of": self.marked,
            "tasks": len({case.task_id for case in cases}),
            "request": cases[0].request,
            "examples": [case.case_id for case in cases[:EXAMPLES]],
        }


def missed_points(ledger: Ledger, scorer: str) -> list[MissedPoint]:
    """Most missed first. A key point that several tasks word alike counts as one."""
    slots: dict[tuple[str, int, str], list[tuple[Entry, PointMark]]] = defaultdict(list)
    for entry in ledger.entries:
        for mark in entry.marks(scorer):
            slots[entry.case.task_id, mark.key_point, mark.dimension].append((entry, mark))
    points: dict[tuple[str, str], MissedPoint] = {}
    for (_, position, dimension), marked in slots.items():
        misses = [(entry, mark) for entry, mark in marked if mark.mark < MET]
        text = (misses or marked)[0][1].text
        point = points.setdefault((dimension, text), MissedPoint(dimension, text))
        point.marked += len(marked)
        point.misses += [(entry, position) for entry, _ in misses]
    return _ranked([point for point in points.values() if point.misses])


def _ranked(points: list[MissedPoint]) -> list[MissedPoint]:
    """Many points tie (each missed for every persona), so ties take turns by task and by dimension."""
    ranks = []
    seen_in_task: Counter[object] = Counter()
    seen_in_dimension: Counter[object] = Counter()
    for point in points:
        tie = (-len(point.misses), point.marked)
        ranks.append((tie, seen_in_dimension[tie, point.dimension], point))
        seen_in_dimension[tie, point.dimension] += 1
    spread = []
    for tie, _, point in sorted(ranks, key=lambda rank: rank[:2]):
        task = point.misses[0][0].case.task_id
        spread.append((tie, seen_in_task[tie, task], point))
        seen_in_task[tie, task] += 1
    return [point for *_, point in sorted(spread, key=lambda rank: rank[:2])]
