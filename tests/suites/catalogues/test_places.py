import json
import re
from itertools import product
from typing import get_args

import pytest

from etapp_langgraph.suites.catalogues import bundled_catalogues
from etapp_langgraph.suites.catalogues.vocabulary import Allergen, City, Cuisine, Diet, Feature, Interest

CATALOGUES = bundled_catalogues()
COST_BANDS = ((8, 18), (23, 43), (54, 145))
pytestmark = pytest.mark.parametrize("city", get_args(City))


def lists_of(city):
    return CATALOGUES.restaurants[city], CATALOGUES.accommodations[city], CATALOGUES.attractions[city]


def restaurants_by_band(city):
    restaurants = CATALOGUES.restaurants[city]
    return [[place for place in restaurants if low <= place.average_cost <= high] for low, high in COST_BANDS]


def test_lists_are_long_but_fit_one_result(city):
    for rows, least in zip(lists_of(city), (30, 15, 18), strict=True):
        assert len(rows) >= least
        assert {row.city for row in rows} == {city}
        assert {feature for row in rows for feature in row.features} <= set(get_args(Feature))
        plain = [row.model_dump(mode="json", exclude_defaults=True) for row in rows]
        assert len(json.dumps(plain, separators=(",", ":"))) <= 8100


def test_no_name_is_part_of_another(city):
    names = [row.name.casefold() for rows in lists_of(city) for row in rows]
    everything = "\n".join(names)
    assert [name for name in names if everything.count(name) > 1] == []
    assert not re.search(r"[{}\d]", everything)


def test_every_cuisine_is_served_and_every_restaurant_is_in_a_band(city):
    assert {cuisine for place in CATALOGUES.restaurants[city] for cuisine in place.cuisines} == set(get_args(Cuisine))
    assert sum(map(len, restaurants_by_band(city))) == len(CATALOGUES.restaurants[city])


def test_every_diet_has_a_real_choice_at_every_price(city):
    for band, diet in product(restaurants_by_band(city), get_args(Diet)):
        serving = [place for place in band if diet in place.diets]
        assert 3 <= len(serving) < len(band), diet
        for feature in ("step-free", "quiet", "child-friendly"):
            assert {feature in place.features for place in serving} == {True, False}, (diet, feature)
            for allergen in get_args(Allergen):
                safe = [place for place in serving if allergen not in place.allergens]
                assert any(feature in place.features for place in safe), (diet, allergen, feature)


def test_restaurant_labels_agree(city):
    restaurants = CATALOGUES.restaurants[city]
    assert {allergen for place in restaurants for allergen in place.allergens} == set(get_args(Allergen))
    excluded = {"vegan": {"dairy", "eggs", "shellfish"}, "kosher": {"shellfish"}, "gluten-free": {"gluten"}}
    for place in restaurants:
        assert not any(excluded.get(diet, set()) & set(place.allergens) for diet in place.diets), place
        assert not {"21+", "child-friendly"} <= set(place.features), place


def test_lodging_runs_from_hostel_to_luxury(city):
    stays = sorted(CATALOGUES.accommodations[city], key=lambda stay: stay.price)
    assert stays[0].room_type == "hostel bed"
    assert stays[0].price < 50 < 500 < stays[-1].price
    for feature in ("step-free", "quiet", "child-friendly", "pet-friendly", "gym", "kitchen", "workspace"):
        assert {feature in stay.features for stay in stays if stay.price <= 100} == {True, False}, feature
        assert {feature in stay.features for stay in stays if stay.price > 100} == {True, False}, feature


def test_house_rules_agree_with_features(city):
    for stay in CATALOGUES.accommodations[city]:
        rules = " ".join(stay.house_rules)
        assert ("pet-friendly" in stay.features) == ("no pets" not in rules), stay
        assert ("21+" in stay.features) == ("21 or over" in rules), stay
        assert not ("child-friendly" in stay.features and ("no children" in rules or "21" in rules)), stay
        assert 3 <= stay.rating <= 5


def test_every_interest_can_be_followed_indoors_without_steps_at_any_age(city):
    open_to_all = [
        place
        for place in CATALOGUES.attractions[city]
        if not place.outdoor and "step-free" in place.features and place.minimum_age is None
    ]
    assert {interest for place in open_to_all for interest in place.interests} == set(get_args(Interest))


@pytest.mark.parametrize("outdoor", [True, False])
def test_an_attraction_can_be_the_wrong_choice(city, outdoor):
    places = [place for place in CATALOGUES.attractions[city] if place.outdoor is outdoor]
    assert {place.price == 0 for place in places} == {True, False}
    for feature in ("step-free", "quiet", "child-friendly"):
        assert {feature in place.features for place in places} == {True, False}
    assert all(("21+" in place.features) == (place.minimum_age == 21) for place in places)
