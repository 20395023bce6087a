from datetime import date, datetime, timedelta
from statistics import mean
from typing import get_args

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from etapp_langgraph.suites.catalogues import bundled_catalogues
from etapp_langgraph.suites.catalogues.vocabulary import City

weather = bundled_catalogues().weather
CITIES = get_args(City)


def month_in(city, month):
    return [weather(city, date(year, month, day)) for year in (2025, 2026) for day in range(1, 29)]


@given(st.sampled_from(CITIES), st.dates())
@example("Denver", date.min)
@example("Miami", date.max)
def test_the_hours_agree_with_the_day(city, day):
    forecast = weather(city, day)
    hours = forecast.hours
    assert (forecast.city, forecast.date) == (city, day)
    assert [hour.hour for hour in hours] == list(range(24))
    assert forecast.min_temp_c == min(hour.temp_c for hour in hours) < hours[15].temp_c == forecast.max_temp_c
    assert forecast.chance_of_rain == max(hour.chance_of_rain for hour in hours)
    assert all(15 <= hour.humidity <= 100 for hour in hours)
    assert "04:00" < forecast.sunrise < "08:30" < "16:00" < forecast.sunset < "21:30"
    if forecast.precipitation_mm:
        assert forecast.chance_of_rain >= 70
        assert all(hour.chance_of_rain >= 60 for hour in hours[7:20])
        assert forecast.condition in {hour.condition for hour in hours}
    else:
        assert forecast.chance_of_rain <= 15
        assert {hour.condition for hour in hours} <= {forecast.condition, "Clear"}


def test_the_suites_days_are_wet_and_dry_for_every_city_and_on_every_date():
    wet = [[weather(city, date(2024, 9, day)).chance_of_rain > 50 for day in range(1, 13)] for city in CITIES]
    assert all(2 <= sum(days) <= 7 for days in wet)
    assert all(2 <= sum(cities) <= 7 for cities in zip(*wet, strict=True))


def test_cities_keep_their_climates():
    assert mean(day.max_temp_c for day in month_in("Minneapolis", 1)) == pytest.approx(-5, abs=3)
    assert mean(day.max_temp_c for day in month_in("Austin", 8)) == pytest.approx(36, abs=3)
    assert "Snow" in {day.condition for day in month_in("Minneapolis", 1)}
    assert "Snow" not in {day.condition for day in month_in("Miami", 1)}
    assert not any(day.precipitation_mm for day in month_in("Los Angeles", 7))
    assert sum(day.precipitation_mm > 0 for day in month_in("Seattle", 12)) > 25
    assert max(day.uv for day in month_in("Seattle", 12)) <= 2 < 10 <= max(day.uv for day in month_in("Miami", 6))


@pytest.mark.parametrize(
    ("city", "day", "sunrise", "sunset"),
    [("New York", date(2024, 6, 21), "05:25", "20:31"), ("Seattle", date(2024, 12, 21), "07:55", "16:20")],
)
def test_the_sun_keeps_real_hours(city, day, sunrise, sunset):
    forecast = weather(city, day)
    for found, real in ((forecast.sunrise, sunrise), (forecast.sunset, sunset)):
        assert abs(datetime.strptime(found, "%H:%M") - datetime.strptime(real, "%H:%M")) <= timedelta(minutes=4)


def test_the_clocks_change_on_the_right_sundays():
    days = (date(2024, 3, 9), date(2024, 3, 10), date(2024, 11, 2), date(2024, 11, 3))
    assert [weather("Chicago", day).sunrise[:2] for day in days] == ["06", "07", "07", "06"]


def test_an_unknown_city_has_no_weather():
    assert weather("Paris", date(2024, 9, 1)) is None
