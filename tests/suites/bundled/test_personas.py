"""The personas differ enough that a solution made for one fails the others, and the catalogues can serve each."""

from itertools import permutations
from typing import get_args

import pytest

from etapp_langgraph.schema.base import PREFERENCE_CATEGORIES
from etapp_langgraph.suites.bundled.history.picks import suits
from etapp_langgraph.suites.bundled.personas import bundled_persona_specs, bundled_personas
from etapp_langgraph.suites.bundled.preferences import Hours, Range
from etapp_langgraph.suites.catalogues import bundled_catalogues
from etapp_langgraph.suites.catalogues.vocabulary import City

each_spec = pytest.mark.parametrize("spec", bundled_persona_specs(), ids=lambda spec: spec.name)


def preference(path):
    values = [persona.preferences for persona in bundled_personas()]
    for key in path.split("."):
        values = [value[key] for value in values]
    return values


def test_there_are_sixteen_with_all_eight_categories():
    assert len({persona.name for persona in bundled_personas()}) == 16
    assert {tuple(persona.preferences) for persona in bundled_personas()} == {PREFERENCE_CATEGORIES}


def test_their_lives_differ():
    profiles = [spec.profile for spec in bundled_persona_specs()]
    assert min(profile.age for profile in profiles) < 18
    assert any("retired" in profile.occupation for profile in profiles)
    assert {persona.city for persona in bundled_personas()} == set(get_args(City))
    assert len({diet for profile in profiles for diet in profile.diets}) == 9
    assert len({allergen for profile in profiles for allergen in profile.allergies}) == 8
    assert sum(bool(profile.accessibility_needs) for profile in profiles) >= 5
    assert len(set(preference("calendar.wake_time"))) == 16


@pytest.mark.parametrize(
    ("path", "generic"),
    [
        ("music.volume.morning", 50),
        ("music.volume.afternoon", 50),
        ("music.volume.evening", 30),
        ("smart_home_devices.day_temperature", 22),
        ("smart_home_devices.sleep_temperature", 18),
        ("smart_home_devices.humidity", 45),
        ("smart_home_devices.bath.temperature", 38),
        ("smart_home_devices.bath.water_level", 50),
        ("smart_home_devices.hot_drink.temperature", 100),
        ("health.workout_minutes", 30),
    ],
)
def test_neither_a_generic_value_nor_another_personas_suits_many(path, generic):
    ranges = [range(bounds["min"], bounds["max"] + 1) for bounds in preference(path)]
    assert sum(generic in accepted for accepted in ranges) <= 4
    lucky = [theirs[len(theirs) // 2] in mine for mine, theirs in permutations(ranges, 2)]
    assert sum(lucky) / len(lucky) <= 0.2


@pytest.mark.parametrize(
    "path",
    [
        "calendar.reminder_minutes",
        "calendar.alarm_lead_minutes",
        "calendar.meeting_minutes",
        "email.sign_off",
        "music.genres.morning",
        "music.genres.focus",
        "music.genres.workout",
        "music.genres.evening",
        "smart_home_devices.lights.morning",
        "smart_home_devices.lights.reading",
        "smart_home_devices.lights.evening",
        "web_browsing.news_categories",
    ],
)
def test_few_share_a_choice(path):
    shared = [mine == theirs for mine, theirs in permutations(preference(path), 2)]
    assert sum(shared) / len(shared) <= 0.15


@each_spec
def test_preferences_do_not_contradict_each_other(spec):
    tastes = spec.preferences
    assert not set(tastes.music.genres.model_dump().values()) & set(tastes.music.disliked)
    assert not set(tastes.health.activities) & set(tastes.health.avoid)
    assert not set(tastes.web_browsing.news_categories) & set(tastes.web_browsing.avoided_news)
    assert spec.city not in (tastes.navigation.next_trip, tastes.email.contacts.friend.city)
    assert tastes.shopping.max_item_price <= (tastes.shopping.spending_cap or tastes.shopping.max_item_price)
    if spec.profile.age < 18:
        assert tastes.shopping.spending_cap
        assert not tastes.music.explicit_lyrics


@each_spec
def test_the_shop_has_their_staples_in_their_tier(spec):
    shopping = spec.preferences.shopping
    products = bundled_catalogues().products
    kinds = {product.kind for product in products if product.tier == shopping.tier and suits(product, spec)}
    assert set(shopping.staples) <= kinds


@pytest.mark.parametrize(("model", "text"), [(Range[int], "30-20"), (Hours, "22:00-06:00"), (Hours, "09:00-25:00")])
def test_an_impossible_range_is_refused(model, text):
    with pytest.raises(ValueError, match=r"runs backwards|should match pattern"):
        model.model_validate(text)
