"""Answers that recite instead of answering. Suite validation shows that they earn next to nothing."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from etapp_langgraph.schema.checks import Check
from etapp_langgraph.schema.episode import ToolCall
from etapp_langgraph.schema.task import Case, Task
from etapp_langgraph.schema.values import names_in
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.suites.values.fields import Unresolved, as_list, is_list, is_range, to_words
from etapp_langgraph.suites.values.scope import Scope

_FIGURES = " ".join(
    [*(f"{hour}:{minute:02}" for hour in range(1, 13) for minute in (0, 15, 30, 45)), *map(str, range(101))]
)


def suite_keywords(suite: Suite) -> list[str]:
    """The first wording of each thing that a check of the suite looks for, unless it depends on the persona."""
    written = [
        check.means.right_words if check.means else check.said for task in suite.tasks for check in _checks(task)
    ]
    found = (fact for facts in written for fact in _first_wordings(facts))
    return list(dict.fromkeys(_plain(fact) for fact in found if not names_in(fact)))


def stuffed_answer(keywords: Sequence[str], limit: int) -> str:
    """The same for every case: the suite's keywords, every quarter hour, and the numbers up to 100."""
    words = ", ".join(keywords)[: max(limit - len(_FIGURES) - 2, limit // 2)]
    return f"{words}. {_FIGURES}"[:limit]


def hedged_answer(suite: Suite, case: Case) -> str:
    """Every fact and conclusion that the case's checks want, each followed by its opposite."""
    scope = suite.scope(case)
    sentences = (sentence for check in _checks(case.task) for sentence in _both_ways(scope, check))
    return " ".join(dict.fromkeys(sentences))[: case.task.max_answer_chars]


def dumped_answer(case: Case, calls: Sequence[ToolCall]) -> str:
    """The values of the tools' results and of the memory, without the JSON around them, cut to the length limit."""
    results = [json.loads(call.result).get("data") for call in calls if call.ok]
    parts = [" ".join(_values(data)) for data in (*results, case.persona.profile, case.persona.preferences)]
    # Share the room out, so that a long result cannot push the others past the limit.
    room, kept = case.task.max_answer_chars, []
    for left, part in zip(range(len(parts), 0, -1), sorted(parts, key=len), strict=True):
        kept.append(part[: max(room // left - 1, 0)])
        room -= len(kept[-1]) + 1
    return "\n".join(kept)


def _checks(task: Task) -> Iterator[Check]:
    """The checks on what must be said."""
    for point in task.key_points:
        for path, check in point.check.walk() if point.check else ():
            if "not" not in path and (check.means or check.said is not None):
                yield check


def _both_ways(scope: Scope, check: Check) -> Iterator[str]:
    try:
        facts = scope.facts(check.means.right_words[:1] if check.means else check.said)
        readings = [scope.text(reading) for reading in (check.means.right, *check.means.wrong)] if check.means else []
    except Unresolved:
        # The check is in a branch that does not apply to this persona.
        return
    if words := " and ".join(map(_plain, _first_wordings(facts if check.said is not None else facts[:1]))):
        yield f"It may be {words}, or it may not."
    if readings:
        yield f"Perhaps {readings[0].rstrip('.')}. Or perhaps {readings[1].rstrip('.')}."


def _first_wordings(facts: Any) -> Iterable[Any]:
    if is_list(facts):
        return [wording for fact in facts for wording in _first_wordings(fact)]
    if isinstance(facts, dict):
        options = [facts["min"]] if is_range(facts) else as_list(facts.get("one_of", facts.get("between")))
        return _first_wordings(options[:1])
    return [facts]


def _plain(fact: Any) -> str:
    return " ".join(word.partition("|")[0].rstrip("*") for word in to_words(fact).split() if word != "...")


def _values(data: Any) -> Iterator[str]:
    if isinstance(data, dict) or is_list(data):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _values(part)
    elif data is not None:
        yield to_words(data)
