"""Finding what is irregular in the release. Nothing found here removes a case."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any

from etapp_langgraph.spectrum.data import AppCall, AppParameter, Fault, SpectrumCase, Toolset
from etapp_langgraph.spectrum.matching import allowed_values, is_blank, same_value

_PYTHON_TYPES = {"string": str, "integer": int, "number": int | float, "boolean": bool, "array": list, "object": dict}


class Kind(Enum):
    TEXT_BOOLEAN = ('Gold booleans written as "True" or "False"', "Equal to true and false.")
    NOT_OFFERED = ("Gold parameters that the split's toolset lacks", "Not scored: no model is shown them.")
    LEFT_OUT = ("Optional parameters that the gold call leaves out", "Setting one counts as an extra parameter.")
    REQUIRED_LEFT_OUT = (
        "Required parameters that gold leaves out or empty",
        "Setting one counts as an extra parameter.",
    )
    WRONG_TYPE = ("Gold values of another type than declared", "Compared by value; a list of one equals its item.")
    NOT_LISTED = ("Gold values outside the listed values", "Scored as written; tools do not enforce the lists.")
    DUPLICATE = ("Exact duplicates of an earlier case", "Scored, in the same cluster as the earlier case.")
    CONTRADICTION = ("Cases that repeat an earlier one with another gold call", "Scored as written.")
    UNKNOWN_CALL = ("Gold calls to an app or API that the toolset lacks", "Scored as written.")
    UNKNOWN_TYPE = ("Parameters with a misspelt or missing type", "Read as strings.")
    CONTRARY_TYPE = ("Numeric parameters whose listed values are not numbers", "Read as strings.")
    UNKNOWN_APP = ("Apps with no known domain", 'Placed in the domain "other".')


Finding = tuple[Kind, str]


def as_faults(findings: Sequence[Finding]) -> tuple[Fault, ...]:
    places = defaultdict(list)
    for kind, place in findings:
        places[kind].append(place)
    return tuple(
        Fault(what=kind.value[0], handling=kind.value[1], places=tuple(places[kind])) for kind in Kind if kind in places
    )


def case_findings(cases: Sequence[SpectrumCase], toolset: Toolset) -> Iterator[Finding]:
    earlier: dict[str, list[AppCall | None]] = defaultdict(list)
    for case in cases:
        golds = earlier[json.dumps([case.instruction, case.profile, case.environment], sort_keys=True)]
        if golds:
            yield Kind.DUPLICATE if case.gold in golds else Kind.CONTRADICTION, case.id
        golds.append(case.gold)
        if case.gold is None:
            continue
        api = toolset.api(case.gold.app, case.gold.api)
        if api is None:
            yield Kind.UNKNOWN_CALL, case.id
            continue
        parameters = {parameter.name: parameter for parameter in api.parameters}
        for name in parameters | case.gold.params:
            for kind in _value_faults(parameters.get(name), case.gold.params.get(name)):
                yield kind, f"{case.id}: {name}"


def _value_faults(parameter: AppParameter | None, value: Any) -> Iterator[Kind]:
    text_boolean = value in ("True", "False")
    if text_boolean:
        yield Kind.TEXT_BOOLEAN
    if parameter is None:
        yield Kind.NOT_OFFERED
    elif is_blank(value):
        yield Kind.REQUIRED_LEFT_OUT if parameter.source == "request" else Kind.LEFT_OUT
    elif not text_boolean:
        if not isinstance(value, _PYTHON_TYPES[parameter.type]):
            yield Kind.WRONG_TYPE
        allowed, items = allowed_values(parameter), value if isinstance(value, list) else [value]
        if allowed and not all(any(same_value(item, choice) for choice in allowed) for item in items):
            yield Kind.NOT_LISTED
