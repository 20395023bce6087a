from datetime import date, timedelta
from itertools import permutations
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etapp_langgraph.suites.catalogues import bundled_catalogues
from etapp_langgraph.suites.catalogues.vocabulary import Cabin, City

flights = bundled_catalogues().flights
ROUTES = list(permutations(get_args(City), 2))
DAY = date(2024, 9, 10)


def direct_economy(origin, destination):
    return next(row for row in flights(origin, destination, DAY) if row.cabin == "economy" and not row.stops)


def test_every_route_offers_every_cabin_and_time_of_day():
    for origin, destination in ROUTES:
        offers = flights(origin, destination, DAY)
        assert len(offers) == 8
        assert {row.stops for row in offers} == {0, 1}
        assert {row.cabin for row in offers if not row.stops} == set(get_args(Cabin))
        for first, last in ((6, 11), (12, 16), (18, 20)):
            within = [row for row in offers if first <= row.departure_time.hour <= last]
            assert any(row.cabin == "economy" and not row.stops for row in within)
            assert any(row.cabin != "economy" for row in within)


def test_no_two_flights_of_a_day_share_a_number():
    numbers = [row.flight_number[3:] for route in ROUTES for row in flights(*route, DAY)]
    assert len(set(numbers)) == len(numbers)
    assert {len(number) for number in numbers} == {4}


@given(st.sampled_from(ROUTES), st.dates(max_value=date.max - timedelta(days=1)))
def test_any_date_has_flights_in_order_with_fares_that_follow_the_cabin(route, day):
    offers = flights(*route, day)
    assert {(row.origin_city, row.destination_city, row.departure_time.date()) for row in offers} == {(*route, day)}
    assert [row.departure_time for row in offers] == sorted(row.departure_time for row in offers)
    assert all(row.arrival_time > row.departure_time for row in offers)
    economy, premium, business = ([row.price for row in offers if row.cabin == cabin] for cabin in get_args(Cabin))
    assert max(economy) < min(premium)
    assert max(premium) < min(business)


@pytest.mark.parametrize(
    ("origin", "destination", "miles", "minutes", "clock_change"),
    [
        ("New York", "Los Angeles", 2450, 370, -3),
        ("Los Angeles", "New York", 2450, 325, 3),
        ("Chicago", "Denver", 920, 165, -1),
        ("Boston", "New York", 190, 75, 0),
    ],
)
def test_distances_durations_and_clocks_are_realistic(origin, destination, miles, minutes, clock_change):
    row = direct_economy(origin, destination)
    assert row.distance_miles == pytest.approx(miles, rel=0.02)
    assert row.duration_minutes == pytest.approx(minutes, abs=15)
    assert row.arrival_time - row.departure_time == timedelta(minutes=row.duration_minutes, hours=clock_change)


def test_fares_follow_distance_and_change_by_day_while_the_timetable_stays():
    assert direct_economy("Miami", "Seattle").price > 2 * direct_economy("Boston", "New York").price
    today, tomorrow = (flights("Miami", "Seattle", DAY + timedelta(days=days)) for days in (0, 1))
    assert [row.flight_number for row in today] == [row.flight_number for row in tomorrow]
    assert [row.price for row in today] != [row.price for row in tomorrow]


@pytest.mark.parametrize(
    ("origin", "destination", "day"),
    [("Boston", "Boston", DAY), ("Boston", "Paris", DAY), ("Paris", "Boston", DAY), ("Seattle", "Boston", date.max)],
)
def test_an_impossible_trip_has_no_flights(origin, destination, day):
    assert flights(origin, destination, day) == ()
