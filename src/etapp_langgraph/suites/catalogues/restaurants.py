"""Builds each city's restaurants from shared templates, with their own names, prices, ratings and features."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle
from typing import get_args

from etapp_langgraph.schema.catalogue import Restaurant
from etapp_langgraph.suites.catalogues.cities import city_facts
from etapp_langgraph.suites.catalogues.data_files import Row, items, read_table
from etapp_langgraph.suites.catalogues.diets import with_implied_diets
from etapp_langgraph.suites.catalogues.seeded_random import SeededRandom
from etapp_langgraph.suites.catalogues.vocabulary import Allergen, Diet, Tier

_SPLITTING_FEATURES = ("step-free", "quiet", "child-friendly")
_OUTDOOR_SEATING_SHARE = 0.25
_MAX_DRAWS = 2000


@cache
def restaurants_in(city: str) -> tuple[Restaurant, ...]:
    rng = SeededRandom("restaurants", city)
    stems = {row["cuisine"]: cycle(rng.shuffled(items(row["stems"]))) for row in read_table("restaurant_names")}
    restaurants = [
        _restaurant(city, concept, next(stems[concept["cuisine"]]), features)
        for tier in get_args(Tier)
        for concept, features in _with_features([row for row in read_table("restaurants") if row["tier"] == tier], rng)
    ]
    # Shuffled, so that always taking the first row does not favour any persona.
    return tuple(rng.shuffled(restaurants))


def _restaurant(city: str, concept: Row, stem: str, features: tuple[str, ...]) -> Restaurant:
    rng = SeededRandom("restaurant", city, concept["names"])
    # Meals differ less between cities than rooms do, and the tiers must not run into each other.
    price_level = 1 + (city_facts(city).price_level - 1) / 4
    return Restaurant(
        name=rng.pick(items(concept["names"])).format(stem),
        city=city,
        cuisines=(concept["cuisine"],),
        average_cost=round(float(concept["cost"]) * price_level * rng.between(0.94, 1.06)),
        rating=round(rng.between(3.8, 4.9), 1),
        diets=with_implied_diets(items(concept["diets"])),
        allergens=items(concept["allergens"]),
        features=(*features, "outdoor seating") if rng.chance(_OUTDOOR_SEATING_SHARE) else features,
        hours=concept["hours"],
    )


def _with_features(concepts: Sequence[Row], rng: SeededRandom) -> Iterator[tuple[Row, tuple[str, ...]]]:
    holders = {feature: _holders(feature, concepts, rng) for feature in _SPLITTING_FEATURES}
    for index, concept in enumerate(concepts):
        drawn = (feature for feature in _SPLITTING_FEATURES if index in holders[feature])
        yield concept, tuple(dict.fromkeys((*drawn, *items(concept["always"]))))


def _holders(feature: str, concepts: Sequence[Row], rng: SeededRandom) -> set[int]:
    """Which concepts have a feature.

    Drawn until every diet has a restaurant without it, and one with it that is free of any one allergen.
    """
    menus = [with_implied_diets(items(concept["diets"])) for concept in concepts]
    by_diet = [{index for index, menu in enumerate(menus) if diet in menu} for diet in get_args(Diet)]
    by_allergen = [
        {index for index, concept in enumerate(concepts) if allergen in items(concept["allergens"])}
        for allergen in get_args(Allergen)
    ]
    safe_choices = [serving - unsafe for serving in by_diet for unsafe in by_allergen]
    always = {index for index, concept in enumerate(concepts) if feature in items(concept["always"])}
    possible = [index for index, concept in enumerate(concepts) if feature not in items(concept["never"])]
    for _ in range(_MAX_DRAWS):
        holders = always | {index for index in possible if rng.chance(0.45)}
        if all(serving - holders for serving in by_diet) and all(safe & holders for safe in safe_choices):
            return holders
    raise ValueError(f"restaurants.csv leaves some diet no choice about {feature!r} in the tier {concepts[0]['tier']}")
