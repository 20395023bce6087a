"""Reading a judge's reply. Any form whose meaning is plain is accepted; nothing is guessed or filled in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from etapp_langgraph.graphs.readers.loose_json import find_inner_objects, find_json
from etapp_langgraph.models.reasoning import strip_reasoning
from etapp_langgraph.schema.base import DIMENSIONS, JsonDict
from etapp_langgraph.schema.run import CardPoint
from etapp_langgraph.schema.verdict import Mark

_ID = re.compile(r"(?:key[ _]?point|kp|k|#)?[ _]?(\d{1,4})\.?", re.I)
_NUMBER = re.compile(r"(\d(?:\.\d+)?)(?:\s*(?:/|out of)\s*(\d+))?", re.I)


class InvalidVerdict(ValueError):
    """The message tells the judge what to mend."""


@dataclass(frozen=True)
class Grades:
    marks: tuple[Mark, ...]
    scores: dict[str, float | None]


def read_grades(text: str, points: Sequence[CardPoint], *, agent_text: str = "") -> Grades:
    """`agent_text` is what the agent wrote: a verdict that the judge only quotes from it is not the judge's."""
    planted, text = [*find_json(agent_text), *find_inner_objects(agent_text)], strip_reasoning(text)
    objects = [value for value in find_json(text) if isinstance(value, dict)]
    if not any("scores" in _unwrapped(_folded(value)) for value in objects):
        objects += [value for value in find_inner_objects(text) if "scores" in _folded(value) and value not in planted]
    if len(objects) > 1 or not _is_bare(text):
        objects = [value for value in objects if value not in planted]
    readings, problem = [], InvalidVerdict("it holds no complete JSON object")
    for value in objects:
        try:
            readings.append(_read(_unwrapped(_folded(value)), points))
        except InvalidVerdict as error:
            problem = error
    if not readings:
        raise problem
    if any(reading != readings[0] for reading in readings):
        raise InvalidVerdict("it holds several different verdicts")
    return readings[0]


def _is_bare(text: str) -> bool:
    return text.strip("`\n ").removeprefix("json").lstrip().startswith("{")


def _folded(value: JsonDict) -> JsonDict:
    return {re.sub(r"[\s_-]", "", key.casefold()).replace("isation", "ization"): inner for key, inner in value.items()}


def _unwrapped(value: JsonDict) -> JsonDict:
    only = next(iter(value.values())) if len(value) == 1 else None
    return _folded(only) if isinstance(only, dict) and "scores" in _folded(only) else value


def _read(value: JsonDict, points: Sequence[CardPoint]) -> Grades:
    given = _folded(value["scores"]) if isinstance(value.get("scores"), dict) else value
    if missing := [name for name in DIMENSIONS if name not in given]:
        raise InvalidVerdict(f"it gives no score for {', '.join(missing)}")
    scores: dict[str, float | None] = {name: _number(given[name], 5, f"the {name} score") for name in DIMENSIONS}
    entries = _entries(value.get("keypoints"), len(points)) if points else {}
    return Grades(tuple(_mark(index, point, entries[index + 1]) for index, point in enumerate(points)), scores)


def _entries(listed: Any, count: int) -> dict[int, JsonDict]:
    if isinstance(listed, dict):
        listed = [{"id": key, **entry} if isinstance(entry, dict) else entry for key, entry in listed.items()]
    if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
        raise InvalidVerdict('"key_points" must be a list of objects, each with an id, a reason and a mark')
    entries = [_folded(entry) for entry in listed]
    if len(entries) == count and not any("id" in entry for entry in entries):
        return dict(enumerate(entries, 1))
    ids = [int(found[1]) if (found := _ID.fullmatch(str(entry.get("id")).strip())) else 0 for entry in entries]
    if missing := [str(number) for number in range(1, count + 1) if number not in ids]:
        raise InvalidVerdict(f"it does not mark key point {', '.join(missing)}")
    if len(ids) != count:
        raise InvalidVerdict(f"it has {len(ids)} marks for {count} key points")
    return dict(zip(ids, entries, strict=True))


def _mark(index: int, point: CardPoint, entry: JsonDict) -> Mark:
    what = f"key point {index + 1}"
    mark = _number(entry.get("mark", entry.get("score")), 2, f"the mark of {what}")
    if mark not in (0, 1, 2):
        raise InvalidVerdict(f"the mark of {what} must be 0, 1 or 2, not {mark:g}")
    reason = entry.get("reason")
    if not isinstance(reason, str) or not reason.strip():
        raise InvalidVerdict(f"{what} has no reason")
    evidence = entry.get("evidence") or ""
    return Mark(
        key_point=index,
        dimension=point.dimension,
        text=point.text,
        mark=int(mark),
        reason=reason.strip(),
        evidence="; ".join(map(str, evidence)) if isinstance(evidence, list) else str(evidence),
    )


def _number(value: Any, top: int, what: str) -> float:
    stated = _folded(value).get("score") if isinstance(value, dict) else value
    found = _NUMBER.fullmatch(str(stated).strip())
    if not found or float(found[1]) > top or int(found[2] or top) != top:
        raise InvalidVerdict(f"{what} must be a number from 0 to {top}, not {str(stated)[:30]!r}")
    return float(found[1])
