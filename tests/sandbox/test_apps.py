import json

import pytest

from etapp_langgraph.sandbox import BUILTIN_APIS
from tests.support.small_world import ME, PERSONA, VALID_CALLS, data, refusal, small_sandbox


def column(rows, key):
    return [row[key] for row in rows]


@pytest.mark.parametrize("name", BUILTIN_APIS)
def test_every_tool_gives_data_and_writes_only_if_declared_to(box, name):
    assert data(box, name)
    assert bool(box.changes()) == BUILTIN_APIS[name].writes
    assert box.calls[0].args == VALID_CALLS.get(name, {})


def test_today_includes_an_event_that_began_yesterday(box):
    assert column(data(box, "view_today_events_in_calendar"), "title") == ["Night shift", "Dentist", "Late film"]


def test_a_range_includes_its_last_day_but_not_an_event_that_ended_at_its_first_midnight(box):
    found = data(box, "view_events_in_calendar_by_providing_time_range", start_time="2031-03-13")
    assert column(found, "title") == ["Pottery"]


def test_an_added_event_is_read_back_and_its_id_is_never_reused(box):
    added = data(box, "add_event_in_calendar", start_time="2031-03-12 15:00", end_time="2031-03-12 16:00")["event"]
    assert added in data(box, "view_today_events_in_calendar")
    data(box, "delete_event_in_calendar", event_id=added["id"])
    assert added not in data(box, "view_today_events_in_calendar")
    assert (added["id"], data(box, "add_event_in_calendar")["event"]["id"]) == (5, 6)


@pytest.mark.parametrize(
    ("tool", "args", "expected"),
    [
        ("add_event_in_calendar", {"start_time": "2031-03-12 14:59"}, '"Dentist" (id 2, 2031-03-12 14:00:00'),
        ("add_event_in_calendar", {"end_time": "2031-03-13 15:00"}, "is before start_time"),
        ("add_event_in_calendar", {"start_time": "2030-03-13 9:00", "end_time": "2030-03-13 9:30"}, "has passed"),
        ("add_event_in_calendar", {"reminder": "2031-03-14 09:00"}, "after the event"),
        ("view_events_in_calendar_by_providing_time_range", {"end_time": "2031-03-01"}, "is before start_time"),
        ("delete_event_in_calendar", {"event_id": 99}, "No event has the id 99"),
        ("add_alarm", {"alarm_time": "9:00 am"}, "It is now 2031-03-12 10:00:00"),
        ("get_recent_health_and_mood_summary", {"time": "tomorrow"}, "in the future"),
        ("play_music", {"music_name": "Lanturn Road"}, 'Nearest: "Lantern Road - The Tin Herons"'),
        ("play_music", {"music_name": "Lantern Road - Somebody Else"}, "No track"),
        ("play_music", {"music_name": ".*"}, "No track"),
        ("find_attractions", {"city": "Bostn"}, "Did you mean 'Boston'?"),
        ("get_today_weather", {"location": "Home"}, "Cities: Boston, New York."),
        ("get_today_weather", {"location": "Boston, UK"}, "no weather"),
        ("get_future_weather", {"end_time": "2032-01-01"}, "up to 30 days"),
        ("get_future_weather", {"start_time": "2031-04-01", "end_time": "2031-04-02"}, "no forecast"),
        ("find_flight", {"destination_city": "boston"}, "two different cities"),
        ("find_flight", {"departure_date": "2031-03-11"}, "has passed"),
        ("add_product_to_cart", {"product_id": "P99"}, 'No product has the id "P99"'),
        ("add_product_to_cart", {"product_name": "Socks"}, 'P3 is "Berry Oat Bites", not "Socks"'),
        ("add_product_to_cart", {"product_id": "P1", "product_name": "Wren 13 Laptop"}, 'P1 is "Oak Laptop Stand"'),
        ("set_temperature_and_humidity_in_home", {"temperature": None}, "or both"),
    ],
)
def test_refusals_say_why(box, tool, args, expected):
    assert expected in refusal(box, tool, **args)
    assert box.calls[0].failure == "refused"


def test_alarms_are_todays_in_order(box):
    data(box, "add_alarm", alarm_time="11:00")
    assert column(data(box, "view_today_alarms"), "message") == ["Bed", "Leave"]


def test_mail_stamped_now_is_visible_and_later_mail_is_not(box):
    assert column(data(box, "get_today_emails_until_now"), "id") == [3, 2]
    assert column(data(box, "search_email_by_sender_and_receiver", address="Ines MORO"), "id") == [3, 1]
    assert data(box, "search_email_by_content", query="cracked") == []


def test_mail_search_ranks_subjects_first_and_ignores_case_and_plurals(box):
    assert column(data(box, "search_email_by_content", query="KILNS"), "id") == [1, 2]


def test_sent_mail_shows_in_every_read(box):
    sent = data(box, "send_email", receiver="Bo <bo@example.net>", attachments="notes.pdf")["email"]
    assert (sent["sender"], sent["status"], sent["attachments"]) == (ME, "Sent", ["notes.pdf"])
    assert data(box, "get_today_emails_until_now")[0] == sent
    assert data(box, "search_email_by_content", query="dumpling") == [sent]
    assert data(box, "search_email_by_sender_and_receiver", address="Bo <BO@example.net>") == [sent]


def test_health_shows_only_what_is_over(box):
    assert column(data(box, "get_current_health_and_mood_status"), "steps") == [1000]
    assert column(data(box, "get_recent_health_and_mood_summary"), "date") == ["2031-03-11", "2031-03-10"]
    assert column(data(box, "get_user_recent_workout_records"), "activity_type") == ["Rowing"]


@pytest.mark.parametrize("tool", ["get_recent_health_and_mood_summary", "get_user_recent_workout_records"])
def test_an_empty_period_says_how_to_see_more(box, tool):
    result = json.loads(box.call(tool, {"time": "now"}).result)
    assert result["data"] == []
    assert "earlier time" in result["note"]


@pytest.mark.parametrize(
    ("name", "artist"),
    [
        ("lantern road", "The Tin Herons"),
        ("Lantern Road - Kip Marlow", "Kip Marlow"),
        ('"Lantern Road" by Tin Herons', "The Tin Herons"),
        ("Kip Marlow – Lantern Road", "Kip Marlow"),
        ("Down by the Weir - Live", "Zoë & Max"),
        ("Down by the Weir - Live - Zoe and Max", "Zoë & Max"),
        ("Why (Not)?", "Velvet Abacus"),
    ],
)
def test_a_track_is_found_however_it_is_named(box, name, artist):
    assert data(box, "play_music", music_name=name)["track"]["artist"] == artist


def test_playback_holds_the_last_track(box):
    data(box, "play_music")
    data(box, "play_music", music_name="Why (Not)?", volume_level=0)
    [change] = box.changes()
    assert (change.kind, change.row["energy"], change.row["favorite"]) == ("added", "calm", False)
    assert change.row["volume_level"] == 0


def test_flights_that_have_left_are_not_offered(box):
    assert column(data(box, "find_flight"), "flight_number") == ["Z7", "Z19"]
    assert column(data(box, "find_flight", departure_date="today"), "flight_number") == ["Z19"]


def test_results_keep_false_and_zero_but_no_empty_field(box):
    assert data(box, "find_attractions") == [{"name": "Reed Marsh", "city": "Boston", "outdoor": False, "price": 0}]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("LAPTOPS", ["P2", "P1"]),
        ("vegan", ["P3"]),
        ("berries", ["P3"]),
        ("knives", ["P4"]),
        ("something to cook with", ["P4"]),
        (["laptop", "snacks"], ["P2", "P3", "P1"]),
        ("zxqv for the", []),
    ],
)
def test_product_search(box, query, ids):
    assert column(data(box, "search_products_in_shopping_manager", query=query), "product_id") == ids


def test_the_cart_gains_new_products_and_more_of_old_ones(box):
    data(box, "add_product_to_cart", product_id="p3", product_name="oat bites")
    data(box, "add_product_to_cart", product_id="OLD1", product_name="Clay apron")
    cart = data(box, "view_cart_in_shopping_manager")
    assert [(item["product_name"], item["price"], item["quantity"]) for item in cart] == [
        ("Clay apron", 20, 3),
        ("Berry Oat Bites", 4, 2),
    ]


def test_residence_means_every_light_and_a_light_remembers_its_look(box):
    data(box, "control_light_in_home", brightness=3, color="yellow")
    data(box, "control_light_in_home", action="off")
    data(box, "control_light_in_home", location="residence")
    lights = {row["location"]: (row["lit"], row["brightness"]) for row in box.rows("home") if row["device"] == "light"}
    assert lights.pop("kitchen") == (True, 3)
    assert list(lights.values()) == [(True, 1)] * 4


def test_a_drained_bath_is_not_refilled_to_level_zero(box):
    data(box, "control_bathtub_in_home")
    assert data(box, "control_bathtub_in_home", fill=False)["state"]["water_level"] == 0
    refilled = data(box, "control_bathtub_in_home", water_level=None, temperature=None)["state"]
    assert refilled == {"device": "bathtub", "filled": True, "keep_temperature": False}


@pytest.mark.parametrize(("city", "expected"), [("Boston", 12), ("new york, NY", 19), ("Atlantis", 21)])
def test_the_thermostat_follows_the_personas_own_city(city, expected):
    box = small_sandbox(persona=PERSONA.model_copy(update={"city": city}))
    assert data(box, "get_home_temperature_and_humidity", at_time=None)["temperature"] == expected


def test_the_thermostat_reads_what_was_set_but_the_past_stays(box):
    data(box, "set_temperature_and_humidity_in_home")
    assert data(box, "get_home_temperature_and_humidity") == {
        "at_time": "2031-03-12 10:00:00",
        "temperature": 20,
        "humidity": 53,
    }
    assert data(box, "get_home_temperature_and_humidity", at_time="2031-03-12 04:00")["temperature"] == 9


def test_todays_weather_says_when_it_rains(box):
    spells = [(spell["time"], spell["chance_of_rain"]) for spell in data(box, "get_today_weather")["hours"]]
    assert spells == [("00:00-15:00", 0), ("15:00-18:00", 90), ("18:00-24:00", 0)]


def test_the_forecast_gives_every_day_and_says_where_it_ends(box):
    assert column(data(box, "get_future_weather", end_time="2031-03-20"), "date") == [
        f"2031-03-{day}" for day in (13, 14, 15)
    ]
    assert "only 2031-03-13 to 2031-03-15" in box.calls[0].result


def test_news_ends_today(box):
    assert column(data(box, "search_news_by_category"), "title") == ["sport 12", "sport 11"]
    assert column(data(box, "search_heat_news"), "title") == ["hot 12", "hot 11"]


def test_the_encyclopedia_ranks_titles_first(box):
    assert column(data(box, "search_from_wikipedia"), "title") == ["Hiking", "Tea"]
    assert column(data(box, "search_from_wikipedia", topk="1"), "title") == ["Hiking"]
    assert data(box, "search_from_wikipedia", query="qqq") == []
