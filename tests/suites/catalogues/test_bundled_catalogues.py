import os
import pickle
import subprocess
import sys
from dataclasses import replace
from datetime import date
from typing import get_args

import pytest

from etapp_langgraph.suites import catalogues
from etapp_langgraph.suites.catalogues import bundled_catalogues, catalogues_fingerprint, data_files
from etapp_langgraph.suites.catalogues.vocabulary import City

# Scores are comparable only under one fingerprint: change this only when the content is meant to change.
FINGERPRINT = "307301feccfdaec2"


def test_the_fingerprint_is_pinned():
    assert catalogues_fingerprint() == FINGERPRINT


def test_another_process_builds_the_same_content():
    script = "from etapp_langgraph.suites.catalogues import catalogues_fingerprint as f; print(f())"
    environment = {**os.environ, "PYTHONHASHSEED": "123", "TZ": "Asia/Tokyo", "LC_ALL": "C"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == catalogues_fingerprint()


@pytest.mark.parametrize("field", ["products", "songs", "articles", "news", "restaurants", "flights", "weather"])
def test_the_fingerprint_follows_the_content(field, monkeypatch):
    real, fingerprint = bundled_catalogues(), catalogues_fingerprint()
    changed = {
        "restaurants": {**real.restaurants, "Miami": real.restaurants["Miami"][1:]},
        "flights": lambda *route: real.flights(*route)[1:],
        "weather": lambda *place: real.weather(*place).model_copy(update={"uv": 99.0}),
    }.get(field) or getattr(real, field)[1:]
    monkeypatch.setattr(catalogues, "bundled_catalogues", lambda: replace(real, **{field: changed}))
    assert catalogues_fingerprint.__wrapped__() != fingerprint


def test_every_catalogue_covers_the_twelve_cities_and_no_other():
    world = bundled_catalogues()
    for cities in (world.restaurants, world.accommodations, world.attractions, world.flight_cities):
        assert tuple(cities) == tuple(world.weather_cities) == get_args(City)
    assert len(world.restaurants) == 12
    assert "Paris" not in world.restaurants
    assert world.attractions.get("Paris") is None


def test_the_catalogues_can_be_sent_to_a_worker():
    world = bundled_catalogues()
    copy = pickle.loads(pickle.dumps(world))
    assert copy.restaurants["Austin"] == world.restaurants["Austin"]
    assert copy.weather("Austin", date(2024, 9, 3)) == world.weather("Austin", date(2024, 9, 3))


def test_a_table_row_with_a_missing_cell_is_named(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "short.csv").write_text("# a comment\ntitle|text\nTea|A drink.\nCoffee\n")
    monkeypatch.setattr(data_files, "files", lambda _: tmp_path)
    with pytest.raises(ValueError, match=r"short\.csv has 2 columns, but this row has 1: \['Coffee'\]"):
        data_files.read_table("short")
