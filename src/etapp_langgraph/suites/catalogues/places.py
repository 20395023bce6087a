"""Builds each city's accommodations and attractions from shared templates, with local names and prices."""

from functools import cache
from itertools import cycle

from etapp_langgraph.schema.catalogue import Accommodation, Attraction
from etapp_langgraph.suites.catalogues.cities import city_facts
from etapp_langgraph.suites.catalogues.data_files import items, optional_int, read_table
from etapp_langgraph.suites.catalogues.seeded_random import SeededRandom


@cache
def accommodations_in(city: str) -> tuple[Accommodation, ...]:
    facts, rng = city_facts(city), SeededRandom("accommodations", city)
    districts, streets = cycle(rng.shuffled(facts.districts)), cycle(rng.shuffled(facts.streets))
    return tuple(
        Accommodation(
            name=rng.pick(items(concept["names"])).format(district=next(districts), street=next(streets)),
            city=city,
            room_type=concept["room_type"],
            price=round(float(concept["price"]) * facts.price_level * rng.between(0.94, 1.06)),
            minimum_nights=int(concept["minimum_nights"]),
            rating=round(float(concept["rating"]) + rng.between(-0.25, 0.25), 1),
            maximum_occupancy=int(concept["sleeps"]),
            house_rules=items(concept["house_rules"]),
            features=items(concept["features"]),
        )
        for concept in rng.shuffled(read_table("accommodations"))
    )


@cache
def attractions_in(city: str) -> tuple[Attraction, ...]:
    facts, rng = city_facts(city), SeededRandom("attractions", city)
    names = next(row for row in read_table("attraction_names") if row["city"] == city)
    return tuple(
        Attraction(
            name=names[concept["kind"]],
            city=city,
            kind=concept["kind"],
            outdoor=concept["setting"] == "outdoor",
            price=round(float(concept["price"]) * facts.price_level * rng.between(0.85, 1.15)),
            interests=items(concept["interests"]),
            features=items(concept["features"]),
            minimum_age=optional_int(concept["minimum_age"]),
            hours=concept["hours"],
            address=f"{rng.whole(10, 1900)} {rng.pick(facts.streets)}",
        )
        for concept in rng.shuffled(read_table("attractions"))
    )
