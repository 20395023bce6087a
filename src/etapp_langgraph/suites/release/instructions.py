"""The release's instructions as tasks, with a check for each key point that names a tool."""

import json
import re
from difflib import get_close_matches
from typing import Any

from etapp_langgraph.errors import FileError, did_you_mean
from etapp_langgraph.sandbox import BUILTIN_APIS
from etapp_langgraph.sandbox.times import read_timestamp
from etapp_langgraph.schema.base import Dimension
from etapp_langgraph.schema.checks import Check
from etapp_langgraph.schema.task import KeyPoint, Task
from etapp_langgraph.schema.values import escape
from etapp_langgraph.suites.content import content_of
from etapp_langgraph.suites.release.files import Clone, reading

INSTRUCTIONS = "data/instruction/instruction.json"

_KEY_POINTS: dict[str, Dimension] = {
    "keypoint for personal": "personalization",
    "keypoint for proactive": "proactivity",
}
_SNAKE_CASE = re.compile(r"[a-z]+(?:_[a-z]+)+")
_OR = re.compile(r"\W*(?:and/)?or\W*")


def read_tasks(clone: Clone) -> tuple[Task, ...]:
    instructions, text = clone.json(INSTRUCTIONS)
    if not isinstance(instructions, list) or not instructions or not all(isinstance(i, dict) for i in instructions):
        raise FileError(clone.root / INSTRUCTIONS, "it must be a list of objects, one for each instruction.", 1)
    tasks = []
    for number, (instruction, line) in enumerate(zip(instructions, _first_lines(text, len(instructions)), strict=True)):
        with reading(clone.root / INSTRUCTIONS, line, f"instruction {number}"):
            tasks.append(_task(number, instruction))
    clone.record([content_of(task) for task in tasks])
    return tuple(tasks)


def derived_check(text: str) -> Check | None:
    """A check that every tool named in the text was called. For names joined only by "or", any one is enough."""
    groups: list[list[str]] = []
    end = 0
    for word in _SNAKE_CASE.finditer(text):
        for tool in get_close_matches(word[0], BUILTIN_APIS, n=1, cutoff=0.9):  # the release misspells three
            if groups and _OR.fullmatch(text[end : word.start()]):
                groups[-1].append(tool)
            else:
                groups.append([tool])
            end = word.end()
    checks = [{"called": {"tools": tools}} for tools in dict.fromkeys(map(tuple, groups))]
    if not checks:
        return None
    return Check.model_validate(checks[0] if len(checks) == 1 else {"all": checks})


def _task(number: int, instruction: dict[str, Any]) -> Task:
    tools = tuple(dict.fromkeys(_texts(instruction, "available_tools_name")))
    for tool in tools:
        if tool not in BUILTIN_APIS:
            raise ValueError(f"there is no tool {tool!r}.{did_you_mean(tool, BUILTIN_APIS)}")
    try:
        now = read_timestamp(str(instruction["timestamp"]))
    except ValueError:
        raise ValueError(f"timestamp is {instruction['timestamp']!r}, not a time written YYYY-MM-DD HH:MM:SS") from None
    return Task(
        id=f"etapp-{number:02}",
        request=_literal(instruction["query"], "query"),
        now=now,
        location=_literal(instruction["location"], "location"),
        tools=tools,
        key_points=tuple(
            KeyPoint(dimension=dimension, text=_literal(text, key), check=derived_check(text))
            for key, dimension in _KEY_POINTS.items()
            for text in _texts(instruction, key)
        ),
    )


def _texts(instruction: dict[str, Any], key: str) -> list[str]:
    texts = instruction[key]
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise ValueError(f"{key!r} must be a list of texts")
    return texts


def _literal(text: Any, key: str) -> str:
    """Escape dollar signs, which in the release's texts never start a reference."""
    if not isinstance(text, str) or not text.strip():
        raise ValueError(f"{key!r} needs a text, not {json.dumps(text)}")
    return escape(text)


def _first_lines(text: str, count: int) -> list[int]:
    """The line on which each object of a JSON list starts."""
    lines, end = [], 0
    for _ in range(count):
        start = text.index("{", end)
        lines.append(text.count("\n", 0, start) + 1)
        end = json.JSONDecoder().raw_decode(text, start)[1]
    return lines
