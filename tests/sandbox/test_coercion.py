import json
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etapp_langgraph.sandbox import BUILTIN_APIS
from tests.support.small_world import VALID_CALLS, refusal, small_sandbox

TOOL_OF = {
    "volume_level": "play_music",
    "music_name": "play_music",
    "temperature": "set_temperature_and_humidity_in_home",
    "humidity": "set_temperature_and_humidity_in_home",
    "open": "control_curtains_in_home",
    "alarm_time": "add_alarm",
    "departure_date": "find_flight",
    "city": "find_restaurants",
    "query": "search_products_in_shopping_manager",
    "category": "search_news_by_category",
    "action": "control_light_in_home",
    "location": "control_light_in_home",
    "color": "control_light_in_home",
    "brightness": "control_light_in_home",
    "receiver": "send_email",
    "quantity": "add_product_to_cart",
    "event_id": "delete_event_in_calendar",
    "water_level": "control_bathtub_in_home",
}

EVENING = "2031-03-12 19:30:00"
PLAIN = [
    ("volume_level", 30, ["30", 30.0, "30.0", " 30 ", "30%", "30 percent"]),
    ("music_name", "1999", [1999, ["1999"], " 1999\n"]),
    ("temperature", 20, ["20", "20°C", "20 °c", "20℃", "20C", "20 degrees", "20 degrees Celsius", "68°F", "68 F"]),
    ("temperature", 22.2, ["72°F", "72 degrees fahrenheit", "22.2"]),
    ("humidity", 40, ["40%", "40 %", "40"]),
    ("open", True, ["True", "true", "TRUE", "yes", "open", 1, "1"]),
    ("open", False, ["False", "no", "Closed", 0]),
    ("alarm_time", EVENING, ["2031-03-12T19:30:00", "2031-03-12 19:30", "2031-3-12 7:30 pm", "2031/03/12 7:30PM"]),
    ("alarm_time", EVENING, ["2031-03-12T19:30:00Z", "2031-03-12T19:30:00.000Z", "2031-03-12T19:30:00-04:00"]),
    ("alarm_time", EVENING, ["7:30 pm", "19:30", "today at 7:30 p.m.", datetime(2031, 3, 12, 19, 30)]),
    ("alarm_time", EVENING, ["March 12, 2031 at 7:30 PM", "Wed, 12 Mar 2031 19:30:00", "2031-03-12T19:30-04:00"]),
    ("alarm_time", "2031-03-13 07:00:00", ["2031-03-13 7:00:00", "tomorrow 7am"]),
    ("alarm_time", "2031-03-13 00:00:00", ["2031-03-13", "2031-03-12 24:00:00", "2031-03-13 12:00 am"]),
    ("alarm_time", "2031-03-12 12:00:00", ["12 pm", "noon"]),
    ("departure_date", "2031-03-13", ["2031-3-13", "2031-03-13 08:00:00", "2031-03-13T24:00", "Tomorrow"]),
    ("city", "New York", ["new york", "New York, NY", "NYC", "New York City", "NEW_YORK", "New York, New York, USA"]),
    ("city", "Boston", ["boston", "Boston MA", "Boston, Massachusetts"]),
    ("query", ["tea", "mug"], ['["tea", "mug"]', "['tea', 'mug']", ("tea", "mug")]),
    ("query", ["tea, green"], ["tea, green"]),
    ("category", "sport", ["sports", "Sport", "SPORTS"]),
    ("category", "technology", ["Tech"]),
    ("action", "on", ["ON", True, "turn_on"]),
    ("location", "living room", ["Living Room", "living_room", "livingroom"]),
    ("location", "residence", ["all", "Whole house"]),
    ("color", "white-yellow", ["White Yellow", "white_yellow", "yellow-white"]),
    ("brightness", 2, ["2", "Medium"]),
    ("receiver", "a@x.org, b@y.org", [["a@x.org", "b@y.org"], "a@x.org;b@y.org", '["a@x.org", "Bo <b@y.org>"]']),
    ("event_id", 2031031200001, ["2031031200001", 2031031200001.0]),
]
NOT_PLAIN = {
    "volume_level": [900, -1, 30.5, "loud", "25-35", True, None, "20°C", [30], "NaN", "3,0"],
    "music_name": ["", "  ", None, ["a", "b"], {"title": "a"}, True],
    "temperature": [900, 72, "900 °C", "20%", "20 K", "20~22°C", "warm"],
    "water_level": [0.5, 101, "half"],
    "open": ["maybe", 2, "", None],
    "alarm_time": [
        "banana", "03/04/2031 08:00", "2031-02-30 08:00", "2031-03-12 25:00", "2031-03-12 7", "19:30 am", "7",
        "9999-12-31 23:59:59", "Monday, March 12, 2031", "8:00-09:00", "tomorrowish", 1931126400,
    ],
    "departure_date": ["19:30", "next week", "2031-03"],
    "query": [[], '["tea", "mu', [["a", "b"]], [""]],
    "category": ["culture", "hot", 3],
    "color": ["blue"],
    "brightness": [0, 4, "2%"],
    "receiver": ["Ines", "", "a@x.org and Bo", "a@b"],
    "quantity": [-3, 0, 1.5, "2%"],
}  # fmt: skip


def validated(name, sent):
    tool = TOOL_OF[name]
    return BUILTIN_APIS[tool].validate(VALID_CALLS[tool] | {name: sent}, small_sandbox().world)[name]


@pytest.mark.parametrize(("name", "meant", "sent"), [(name, meant, s) for name, meant, forms in PLAIN for s in forms])
def test_a_plain_meaning_is_accepted(name, meant, sent):
    value = validated(name, sent)
    assert (value, type(value)) == (meant, type(meant))


@pytest.mark.parametrize(("name", "sent"), [(name, sent) for name, forms in NOT_PLAIN.items() for sent in forms])
def test_anything_else_names_the_value_and_what_is_accepted(box, name, sent):
    message = refusal(box, TOOL_OF[name], **{name: sent})
    assert message.startswith(f"{name} cannot be {json.dumps(sent, ensure_ascii=False, separators=(',', ':'))}")
    assert "It takes" in message
    assert (box.calls[0].failure, box.calls[0].args[name]) == ("invalid_arguments", sent)


def test_one_message_names_every_mistake(box):
    assert json.loads(box.call("play_music", {"music": "x", "volume_level": 900}).result)["message"] == (
        "There is no argument \"music\". Did you mean 'music_name'? play_music takes music_name, volume_level. "
        "music_name is missing. It takes text that is not empty (a title, or Title - Artist). "
        "volume_level cannot be 900. It takes a whole number from 0 to 100."
    )


@pytest.mark.parametrize("nothing", [None, "", "None", "null"])
def test_an_optional_value_can_be_left_out_in_words(box, nothing):
    call = box.call("boil_water_in_home", {"temperature": 90, "keep_temperature": nothing})
    assert (call.ok, call.args) == (True, {"temperature": 90})


def test_the_arguments_may_be_json_text(box):
    assert box.call("control_curtains_in_home", '{"open": true}').args == {"open": True}
    assert box.call("view_today_alarms", "").ok
    assert box.call("control_curtains_in_home", '{"open": tr').args == {"input": '{"open": tr'}


def test_text_is_never_run_as_code(box, tmp_path):
    target = tmp_path / "made"
    refusal(box, "search_products_in_shopping_manager", query=f"[open({str(target)!r}, 'w')]")
    assert not target.exists()


@given(st.integers(0, 100), st.sampled_from(["{}", "{}%", " {} ", "{}.0", "{:03}", "{} percent"]))
def test_every_spelling_of_a_volume_is_that_volume(volume, form):
    assert validated("volume_level", form.format(volume)) == volume


@given(
    st.datetimes(datetime(1900, 1, 1), datetime(2200, 12, 31)).map(lambda t: t.replace(second=0, microsecond=0)),
    st.sampled_from(
        ["%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d %H:%M", "%Y-%m-%d %I:%M %p", "%A, %B %d, %Y %I:%M%p", "%d %b %Y %X"]
    ),
)
def test_every_spelling_of_a_time_is_that_time(moment, form):
    assert validated("alarm_time", moment.strftime(form)) == str(moment)


@given(st.lists(st.text(min_size=1).map(str.strip).filter(bool), min_size=1), st.sampled_from([json.dumps, repr]))
def test_a_list_survives_being_sent_as_text(items, spell):
    assert validated("query", spell(items)) == items
