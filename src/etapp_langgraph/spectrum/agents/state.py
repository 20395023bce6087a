"""The state that every built-in ToolSpectrum graph shares."""

import operator
from typing import Annotated, Any, TypedDict

from langchain_core.messages import AnyMessage
from langgraph.graph.state import CompiledStateGraph

from etapp_langgraph.schema.base import JsonDict


class SpectrumInput(TypedDict):
    """All that a graph learns of a case. A withheld or absent side is empty."""

    request: str
    profile: JsonDict
    environment: JsonDict


class SpectrumState(SpectrumInput, total=False):
    shown: list[str]
    """The functions that are left to choose from."""
    messages: Annotated[list[AnyMessage], operator.add]
    """Every request and reply, one step after the other."""
    calls: list[JsonDict]
    problem: str | None


SpectrumGraph = CompiledStateGraph[SpectrumState, None, SpectrumInput, Any]
