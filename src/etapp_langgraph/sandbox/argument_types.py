"""Annotations for the arguments that have a unit or a vocabulary."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from etapp_langgraph.sandbox.cities import canonical_city
from etapp_langgraph.sandbox.coercion import NotPlain, coerce, read_quantity
from etapp_langgraph.sandbox.parameter import Reads
from etapp_langgraph.sandbox.search import folded
from etapp_langgraph.sandbox.world import World


def synonyms(meanings: Mapping[str, Any]) -> Reads:
    """An annotation that accepts other words for a parameter's values. The keys must be in lower case."""
    return Reads(lambda value, _: meanings.get(folded(str(value)), value) if isinstance(value, str | bool) else value)


def _celsius(value: Any, _: World | None) -> float:
    number, unit = read_quantity(value)
    if unit == "percent":
        raise ValueError(value)
    return round((number - 32) / 1.8, 1) if unit == "fahrenheit" else number


def _percent(value: Any, _: World | None) -> float:
    number, unit = read_quantity(value)
    if unit not in ("", "percent"):
        raise ValueError(value)
    if not unit and 0 < number < 1:
        raise NotPlain("it could be a fraction or a percentage")
    return number


def _unitless(value: Any, _: World | None) -> float:
    number, unit = read_quantity(value)
    if unit:
        raise ValueError(value)
    return number


def _city(value: Any, world: World | None) -> str:
    name: str = coerce(value, {"type": "string"})
    return canonical_city(name, world.catalogues) if world else name


UNITLESS = Reads(_unitless)
PERCENT = Reads(_percent)

Text = Annotated[str, Field(min_length=1)]
City = Annotated[Text, Reads(_city)]
Celsius = Annotated[float, Reads(_celsius), "°C"]
Percent = Annotated[float, PERCENT, "%"]
