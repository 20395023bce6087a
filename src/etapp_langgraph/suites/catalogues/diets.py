"""What one diet label says about the others."""

from collections.abc import Iterable
from typing import get_args

from etapp_langgraph.suites.catalogues.vocabulary import Diet


def with_implied_diets(written: Iterable[str]) -> tuple[str, ...]:
    """In the vocabulary's order. Vegan food suits a vegetarian, and vegetarian food a pescatarian."""
    diets = set(written)
    if "vegan" in diets:
        diets.add("vegetarian")
    if "vegetarian" in diets:
        diets.add("pescatarian")
    return tuple(sorted(diets, key=get_args(Diet).index))
