import json
import re
from collections import Counter

import pytest

from etapp_langgraph.sandbox import BUILTIN_APIS
from etapp_langgraph.sandbox.search import folded
from etapp_langgraph.suites.release import load_release
from tests.support.small_world import data


@pytest.fixture(scope="module")
def suite(etapp_release):
    return load_release(etapp_release)


def test_no_row_is_lost(suite):
    counts = Counter()
    for persona in suite.personas:
        counts.update({table: len(rows) for table, rows in persona.history if table != "tables"})
    assert counts == {
        "events": 343, "alarms": 299, "emails": 1488, "health": 3456,
        "health_summaries": 144, "workouts": 178, "favorites": 1442, "cart": 78,
    }  # fmt: skip
    catalogues = suite.catalogues
    assert sum(map(len, catalogues.accommodations.values())) == 5068
    assert sum(map(len, catalogues.attractions.values())) == 5302
    assert (len(catalogues.news), len(catalogues.weather_cities)) == (40, 7)


def test_every_case_and_key_point_is_there(suite):
    assert (len(suite.personas), len(suite.tasks), len(suite.cases)) == (16, 50, 800)
    points = [point for task in suite.tasks for point in task.key_points]
    assert Counter(point.dimension for point in points) == {"personalization": 159, "proactivity": 160}
    assert {tool for task in suite.tasks for tool in task.tools} == set(BUILTIN_APIS)


def test_each_key_point_that_names_a_tool_checks_an_offered_one(suite):
    for task in suite.tasks:
        for point in task.key_points:
            checks = [check for _, check in point.check.walk()] if point.check else []
            checked = {tool for check in checks if check.called for tool in check.called.tools}
            assert len(checked) == len(set(re.findall(r"[a-z]+(?:_[a-z]+)+", point.text)))
            assert checked <= set(task.tools)


def test_what_each_users_preferences_ask_for_can_be_done(suite):
    for persona in suite.personas:
        box = suite.sandbox(persona)
        own = [f"{track.title} - {track.artist}" for track in persona.history.favorites]
        for name in {*own, *persona.preferences["music"]["MusicPreferences"]["FrequentlyPlayedTracks"]}:
            assert folded(name).startswith(folded(data(box, "play_music", music_name=name)["track"]["title"]))
        for item in persona.history.cart:
            data(box, "add_product_to_cart", product_id=item.product_id, product_name=item.product_name)
        home = persona.preferences["smart_home_devices"]["SmartHomePreferences"]
        temperature, humidity = home["TemperatureAndHumidityPreferences"].values()
        data(box, "set_temperature_and_humidity_in_home", temperature=temperature, humidity=humidity)
        data(box, "control_bathtub_in_home", temperature=home["BathtubPreferences"]["PreferredTemperature"])
        light = home["LightingPreferences"]
        data(
            box,
            "control_light_in_home",
            color=light["PreferredLightColor"],
            brightness=light["PreferredBrightnessLevels"],
        )


def test_every_users_city_and_every_cases_date_are_served(suite):
    for persona in suite.personas:
        for now in {task.now.replace(hour=19) for task in suite.tasks}:
            box = suite.sandbox(persona, now)
            for tool in ("find_restaurants", "find_attractions"):
                assert data(box, tool, city=persona.city)
            assert data(box, "get_today_weather", location=persona.city)["date"] == str(now.date())
            assert data(box, "search_heat_news")
            trip = {"origin_city": persona.city, "destination_city": "Philadelphia", "departure_date": "today"}
            assert json.loads(box.call("find_flight", trip).result)["status"] == "success"
