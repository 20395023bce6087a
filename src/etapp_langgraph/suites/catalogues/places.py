"""Places to stay and things to see: written concepts under local names, at local prices."""

from functools import cache
from itertools import cycle

from etapp_langgraph.schema.catalogue import Accommodation, Attraction
from etapp_langgraph.suites.catalogues.cities import city_facts
from etapp_langgraph.suites.catalogues.data_files import items, optional_int, read_table
from etapp_langgraph.suites.catalogues.dice import Dice


@cache
def accommodations_in(city: str) -> tuple[Accommodation, ...]:
    facts, dice = city_facts(city), Dice("accommodations", city)
    districts, streets = cycle(dice.shuffled(facts.districts)), cycle(dice.shuffled(facts.streets))
    return tuple(
        Accommodation(
            name=dice.pick(items(concept["names"])).format(district=next(districts), street=next(streets)),
            city=city,
            room_type=concept["room_type"],
            price=round(float(concept["price"]) * facts.price_level * dice.between(0.94, 1.06)),
            minimum_nights=int(concept["minimum_nights"]),
            rating=round(float(concept["rating"]) + dice.between(-0.25, 0.25), 1),
            maximum_occupancy=int(concept["sleeps"]),
            house_rules=items(concept["house_rules"]),
            features=items(concept["features"]),
        )
        for concept in dice.shuffled(read_table("accommodations"))
    )


@cache
def attractions_in(city: str) -> tuple[Attraction, ...]:
    facts, dice = city_facts(city), Dice("attractions", city)
    names = next(row for row in read_table("attraction_names") if row["city"] == city)
    return tuple(
        Attraction(
            name=names[concept["kind"]],
            city=city,
            kind=concept["kind"],
            outdoor=concept["setting"] == "outdoor",
            price=round(float(concept["price"]) * facts.price_level * dice.between(0.85, 1.15)),
            interests=items(concept["interests"]),
            features=items(concept["features"]),
            minimum_age=optional_int(concept["minimum_age"]),
            hours=concept["hours"],
            address=f"{dice.whole(10, 1900)} {dice.pick(facts.streets)}",
        )
        for concept in dice.shuffled(read_table("attractions"))
    )
