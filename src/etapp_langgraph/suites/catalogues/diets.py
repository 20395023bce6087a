"""Adds the diets that a diet label implies."""

from collections.abc import Iterable
from typing import get_args

from etapp_langgraph.suites.catalogues.vocabulary import Diet


def with_implied_diets(written: Iterable[str]) -> tuple[str, ...]:
    """The diets and those that they imply, in the vocabulary's order.

    Vegan food suits a vegetarian, and vegetarian food suits a pescatarian.
    """
    diets = set(written)
    if "vegan" in diets:
        diets.add("vegetarian")
    if "vegetarian" in diets:
        diets.add("pescatarian")
    return tuple(sorted(diets, key=get_args(Diet).index))
