"""F1 at the four levels for one episode, from its saved calls. docs/toolspectrum.md works an example."""

import json
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Episode, ToolCall
from etapp_langgraph.schema.verdict import REFUSAL_RECALL
from etapp_langgraph.spectrum.data import AppApi, AppCall, AppParameter, Source, SpectrumCase, Toolset
from etapp_langgraph.spectrum.matching import fold_name, is_blank, meaning, same_value
from etapp_langgraph.spectrum.toolbox import DECLINE, Toolbox

LEVELS = ("app", "api", "rp", "op")

Outcome = Literal["called", "declined", "unreadable reply", "no call", "several calls"]


@dataclass(frozen=True)
class GivenAnswer:
    outcome: Outcome
    call: AppCall | None = None
    known: bool = False
    """The toolset has the API that was called."""


@dataclass(frozen=True)
class CallComparison:
    """One parameter of the gold call, of the agent's call, or of both. An absent value is None."""

    name: str
    source: Source | None
    """None for a parameter that no toolset knows."""
    gold: Any
    sent: Any
    right: bool

    @property
    def level(self) -> str:
        return "rp" if self.source == "request" else "op"


def read_answer(episode: Episode, toolbox: Toolbox) -> GivenAnswer:
    """The task is one call or a refusal. Different ones in one episode are no answer, or hedging would pay."""
    distinct = list({_identity(call, toolbox): call for call in episode.tool_calls}.values())
    if len(distinct) > 1:
        return GivenAnswer("several calls")
    if not distinct:
        return GivenAnswer("unreadable reply" if episode.format_errors else "no call")
    (only,) = distinct
    if only.name == DECLINE:
        return GivenAnswer("declined")
    app, api = toolbox.names_in(only.name)
    return GivenAnswer("called", AppCall(app=app, api=api, params=only.args), toolbox.find(only.name) is not None)


def compare_parameters(
    gold: AppCall, sent: AppCall | None, toolset: Toolset, full_toolset: Toolset
) -> list[CallComparison]:
    """The scored parameters of the gold call, in its API's order, and then those that the agent added."""
    gold_api = toolset.api(gold.app, gold.api)
    # With no API to say which are optional, all count as required.
    declared = _parameters(gold_api) if gold_api else {fold_name(name): _required(name) for name in gold.params}
    expected = {key: value for key, (_, value) in _by_folded_name(gold.params) if key in declared}
    called = _parameters(toolset.api(sent.app, sent.api)) if sent else {}
    # Parameters that only another split shows, or only the gold call has, can be neither right nor wrong.
    unscored = {fold_name(name) for name in gold.params}
    for call in filter(None, (gold, sent)):
        unscored |= _parameters(full_toolset.api(call.app, call.api)).keys()
    unscored -= declared.keys() | called.keys()

    values, added = {}, []
    for key, (name, value) in _by_folded_name(sent.params if sent else {}):
        if key in expected and key not in values:
            values[key] = value
        elif key not in unscored:
            parameter = declared.get(key) or called.get(key)
            added.append(CallComparison(name, parameter.source if parameter else None, None, value, False))
    return [
        CallComparison(
            parameter.name,
            parameter.source,
            expected[key],
            values.get(key),
            key in values and same_value(expected[key], values[key], parameter),
        )
        for key, parameter in declared.items()
        if key in expected
    ] + added


def counts(comparisons: list[CallComparison]) -> tuple[int, int, int]:
    """How many parameters are right, how many the agent sent, and how many the gold call has."""
    return (
        sum(each.right for each in comparisons),
        sum(each.sent is not None for each in comparisons),
        sum(each.gold is not None for each in comparisons),
    )


def f1(right: int, sent: int, gold: int) -> float | None:
    """None where the gold call has nothing to find, so that which cases count never depends on the agent."""
    return 2 * right / (sent + gold) if gold else None


def case_scores(case: SpectrumCase, answer: GivenAnswer, comparisons: list[CallComparison]) -> dict[str, float | None]:
    if case.gold is None:
        return dict.fromkeys(LEVELS) | {REFUSAL_RECALL: float(answer.outcome == "declined")}
    call = answer.call
    app = call is not None and call.app == case.gold.app
    api = app and call is not None and call.api == case.gold.api
    by_level = {level: f1(*counts([each for each in comparisons if each.level == level])) for level in ("rp", "op")}
    return {"app": float(app), "api": float(api), **by_level, REFUSAL_RECALL: None}


def shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _identity(call: ToolCall, toolbox: Toolbox) -> Hashable:
    if call.name == DECLINE:
        return DECLINE
    function = toolbox.find(call.name)
    parameters = _parameters(function.api if function else None)
    values = frozenset((key, meaning(value, parameters.get(key))) for key, (_, value) in _by_folded_name(call.args))
    return toolbox.names_in(call.name), values


def _by_folded_name(params: JsonDict) -> Iterator[tuple[str, tuple[str, Any]]]:
    return ((fold_name(name), (name, value)) for name, value in params.items() if not is_blank(value))


def _parameters(api: AppApi | None) -> dict[str, AppParameter]:
    return {fold_name(parameter.name): parameter for parameter in api.parameters} if api else {}


def _required(name: str) -> AppParameter:
    return AppParameter(name=name, type="string", description="", source="request")
