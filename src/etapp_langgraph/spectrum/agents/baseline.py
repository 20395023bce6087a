"""An agent with no language model: keyword search for the API, and word overlap for the app and its parameters.

It knows nothing of any suite's apps or rules, and never declines.
"""

import re
from collections.abc import Iterator
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import START, StateGraph

from etapp_langgraph.graphs.step import Step
from etapp_langgraph.sandbox.search import SearchIndex, terms
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.spectrum.agents.search import api_groups, search_texts
from etapp_langgraph.spectrum.agents.state import SpectrumGraph, SpectrumInput, SpectrumState
from etapp_langgraph.spectrum.data import AppParameter
from etapp_langgraph.spectrum.matching import allowed_values
from etapp_langgraph.spectrum.toolbox import Toolbox

_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBER = re.compile(rf"(?<![\w:-])(?:\d[\d,]*(?:\.\d+)?|{'|'.join(_NUMBER_WORDS)})(?![\w:-])", re.I)
# Quoted text, a code with a digit in it, or capitalised words that do not open a sentence.
_NAME = re.compile(r""""([^"]+)"|\b([A-Za-z][\w-]*\d[\w-]*)|(?<![.?!]\s)(?<!^)\b((?!I\b)[A-Z]\w+(?: [A-Z]\w+)*)""")


def build_spectrum_baseline(toolbox: Toolbox) -> SpectrumGraph:
    groups = api_groups(toolbox)
    index = SearchIndex(" ".join(search_texts(group)) for group in groups)

    def search(state: SpectrumState, config: RunnableConfig) -> JsonDict:
        hits = index.search(state["request"], 1)
        return {"shown": [function.name for hit in hits for function in groups[hit]]}

    def choose_call(state: SpectrumState, config: RunnableConfig) -> JsonDict:
        functions = toolbox.narrowed(state["shown"])
        if not functions:
            return {"calls": []}
        request = state["request"]
        facts = {"profile": _words(state["profile"]), "environment": _words(state["environment"])}
        context = facts["profile"] | facts["environment"]
        function = max(
            functions,
            key=lambda each: (each.app.name in request, len(context.intersection(terms(each.app.description)))),
        )
        mentions = _Mentions(request.replace(function.app.name, "it"))
        values = {
            each.name: mentions.take(each) if each.source == "request" else _suited(each, facts[each.source])
            for each in function.api.parameters
        }
        return {"calls": [{"name": function.name, "args": {k: v for k, v in values.items() if v is not None}}]}

    graph = StateGraph(SpectrumState, input_schema=SpectrumInput)
    graph.add_sequence([("search", Step(search)), ("choose_call", Step(choose_call))]).add_edge(START, "search")
    return graph.compile(name="spectrum-baseline")


class _Mentions:
    """The request's numbers and names, handed out in the order that they were said."""

    def __init__(self, request: str) -> None:
        self._words = set(terms(request))
        self._numbers: Iterator[float] = map(_number, _NUMBER.findall(request))
        self._names: Iterator[str] = ("".join(groups) for groups in _NAME.findall(request))

    def take(self, parameter: AppParameter) -> Any:
        examples = allowed_values(parameter) or re.findall(r"'([^']+)'", parameter.description)
        said = [value for value in examples if (words := terms(str(value))) and self._words.issuperset(words)]
        if parameter.type == "array":
            return said or list(self._names) or None
        if said:
            return said[0]
        if parameter.type in ("integer", "number"):
            return next(self._numbers, None)
        return None if allowed_values(parameter) else next(self._names, None)


def _number(text: str) -> float:
    if text.lower() in _NUMBER_WORDS:
        return _NUMBER_WORDS.index(text.lower()) + 1
    number = float(text.replace(",", ""))
    return int(number) if number.is_integer() else number


def _words(facts: JsonDict) -> set[str]:
    return {word for value in facts.values() for word in terms(str(value))}


def _suited(parameter: AppParameter, facts: set[str]) -> Any:
    """The allowed value whose clause of the description shares most words with the facts; of equals, the last named."""
    if not facts:
        return None
    clauses = [set(terms(clause)) for clause in re.split(r"[;.] ", parameter.description)]

    def fit(value: Any) -> tuple[int, int]:
        words = set(terms(str(value)))
        own = [position for position, clause in enumerate(clauses) if words <= clause]
        return (len(clauses[own[-1]] & facts) + len(words & facts), own[-1]) if own else (0, -1)

    return max(allowed_values(parameter), key=fit, default=None)
