from collections import Counter, defaultdict
from itertools import product as combinations_of
from typing import get_args

import pytest

from etapp_langgraph.suites.catalogues import bundled_catalogues
from etapp_langgraph.suites.catalogues.vocabulary import Allergen, Diet, Interest, Tier

PRODUCTS = bundled_catalogues().products
GROCERIES = [product for product in PRODUCTS if product.category == "groceries"]


def test_there_are_many_products_with_their_own_ids():
    assert len({product.product_id for product in PRODUCTS}) == len(PRODUCTS) >= 500
    categories = Counter(product.category for product in PRODUCTS)
    for category in ("groceries", "kitchen", "electronics", "books", "fitness", "outdoors", "home", "toys and gifts"):
        assert categories[category] >= 30


def test_no_name_is_part_of_another():
    names = [product.product_name.casefold() for product in PRODUCTS]
    everything = "\n".join(names)
    assert [name for name in names if everything.count(name) > 1] == []


def test_each_kind_comes_in_three_tiers_at_rising_prices():
    by_kind = defaultdict(list)
    for product in PRODUCTS:
        by_kind[product.kind].append(product)
    for kind, (budget, mid, premium) in by_kind.items():
        assert (budget.tier, mid.tier, premium.tier) == get_args(Tier), kind
        assert 0 < budget.price < mid.price < premium.price, kind
    assert all(3.5 <= product.rating < 5 for product in PRODUCTS)
    assert any(budget.rating > premium.rating for budget, _, premium in by_kind.values())


def test_labels_come_from_the_vocabulary():
    assert {diet for product in PRODUCTS for diet in product.diets} == set(get_args(Diet))
    assert {allergen for product in PRODUCTS for allergen in product.allergens} == set(get_args(Allergen))


@pytest.mark.parametrize(
    ("diet", "excluded"),
    [
        ("vegan", {"dairy", "eggs", "shellfish"}),
        ("vegetarian", {"shellfish"}),
        ("kosher", {"shellfish"}),
        ("gluten-free", {"gluten"}),
    ],
)
def test_diets_agree_with_allergens(diet, excluded):
    assert [product for product in GROCERIES if diet in product.diets and excluded & set(product.allergens)] == []


@pytest.mark.parametrize(
    ("allergen", "words"),
    [
        ("peanuts", {"peanut"}),
        ("tree nuts", {"almond", "almonds", "cashew", "pecan", "hazelnut", "macadamia", "pralines"}),
        ("shellfish", {"shrimp", "prawn"}),
        ("dairy", {"cheese", "cheddar", "yogurt", "whey", "buttermilk", "cream", "feta", "parmesan"}),
        ("gluten", {"wheat", "bread", "bagels", "spelt", "noodle", "crackers", "cookies", "beer"}),
        ("eggs", {"egg", "eggs"}),
        ("soy", {"tofu", "edamame", "teriyaki"}),
        ("sesame", {"sesame", "hummus"}),
    ],
)
def test_a_food_declares_the_allergen_in_its_name(allergen, words):
    named = [product for product in PRODUCTS if words & set(product.product_name.lower().replace(",", "").split())]
    assert named
    assert [product.product_name for product in named if allergen not in product.allergens] == []


def test_meat_and_fish_are_not_sold_as_vegetarian():
    diets = {product.kind: set(product.diets) for product in GROCERIES}
    for meat in ("bacon", "beef jerky", "chicken", "steak", "soup"):
        assert not diets[meat] & {"vegan", "vegetarian", "pescatarian"}
    assert not diets["bacon"] & {"halal", "kosher"}
    assert diets["salmon"] & {"vegan", "vegetarian", "pescatarian"} == {"pescatarian"}


@pytest.mark.parametrize("tag", ["snack", "breakfast"])
def test_every_eater_has_right_and_wrong_choices(tag):
    foods = [product for product in GROCERIES if tag in product.tags]
    for diet, allergen, tier in combinations_of(get_args(Diet), get_args(Allergen), get_args(Tier)):
        suited = [food for food in foods if diet in food.diets and allergen not in food.allergens and food.tier == tier]
        assert len(suited) >= 2, (diet, allergen, tier)
    assert any(set(food.diets) == set(get_args(Diet)) and not food.allergens for food in foods)
    assert {allergen for food in foods for allergen in food.allergens} == set(get_args(Allergen))
    assert all(any(diet not in food.diets for food in foods) for diet in get_args(Diet))


@pytest.mark.parametrize("category", ["books", "toys and gifts"])
def test_every_interest_has_a_present(category):
    tags = {tag for product in PRODUCTS if product.category == category for tag in product.tags}
    assert set(get_args(Interest)) <= tags


def test_alcohol_and_nothing_else_is_age_restricted():
    restricted = {(product.kind, product.minimum_age) for product in PRODUCTS if product.minimum_age}
    assert restricted == {("red wine", 21), ("sparkling wine", 21), ("beer", 21)}
