import pickle
from datetime import date
from pathlib import Path

import pytest

from etapp_langgraph.errors import FileError
from etapp_langgraph.suites.release import is_release, load_release
from etapp_langgraph.suites.release.catalogues import PRODUCTS, RESTAURANTS, SONGS
from etapp_langgraph.suites.release.flights import FLIGHTS
from etapp_langgraph.suites.release.instructions import derived_check
from tests.support import small_release as small
from tests.support.small_release import write
from tests.support.small_world import data, refusal

FLIGHT_HEADER = (
    "Flight Number,Price,DepTime,ArrTime,ActualElapsedTime,FlightDate,OriginCityName,DestCityName,Distance\n"
)


@pytest.fixture
def clone(tmp_path):
    return small.write_release(tmp_path)


def failure(clone):
    with pytest.raises(FileError) as caught:
        load_release(clone)
    return caught.value.path.relative_to(clone).as_posix(), caught.value.line, caught.value.cause


def test_irregular_rows_are_read_as_meant(clone):
    history = load_release(clone).personas[0].history
    assert [alarm.message for alarm in history.alarms] == ["Feed the newt.", 'Say "hi"', ""]
    assert [(event.id, bool(event.reminder)) for event in history.events] == [
        (2031031100001, True),
        (2031031200002, False),
    ]
    assert [(mail.status, mail.content, mail.attachments) for mail in history.emails] == [
        ("Sent", "Is it on?", ("/kiln.png",)),
        ("Received", "Hot.\nVery.", ()),
    ]
    assert history.health_summaries[0].activity == {"total_steps": 77}
    details = history.workouts[0].details
    assert (details["heart_rate_curve"], details["pose_count"], details["distance"]) == ("Wavy", "Arms", 2.5)
    assert (history.favorites[0].title, history.cart[0].price) == ("1066", 20.5)


def test_shared_files_keep_rows_with_gaps(clone):
    catalogues = load_release(clone).catalogues
    loft, shed = catalogues.accommodations["Boston"]
    assert (loft.name, loft.house_rules, shed.price) == ("Loft by the weir", ("No drums", "No geese"), None)
    assert catalogues.attractions["Boston"][0].details == {"latitude": 42.5, "longitude": -71.25}
    assert catalogues.weather("Boston", date(2031, 3, 12)).sunset == "17:45"


def test_instructions_become_tasks_and_their_dollars_stay_text(clone):
    case = load_release(clone).cases[0]
    assert (case.id, case.request) == ("etapp-00/odile-varga", "Spend $5 or $budget on a song.")
    assert (str(case.task.now), case.task.tools) == ("2031-03-12 07:45:00", ("play_music",))
    assert [(point.dimension, bool(point.check)) for point in case.task.key_points] == [
        ("personalization", True),
        ("proactivity", False),
    ]


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("Try 'add_alarm', then add_alarm again.", [("add_alarm",)]),
        ("Try 'add_alarms'.", [("add_alarm",)]),
        ("Try 'add_alarm' or send_email''.", [("add_alarm", "send_email")]),
        ("Try 'add_alarm' and 'send_email'.", [("add_alarm",), ("send_email",)]),
        (
            "Try add_alarm at six or seven, and send_email or play_music.",
            [("add_alarm",), ("send_email", "play_music")],
        ),
        ("Play music, and mind the user_profile.", []),
    ],
)
def test_named_tools_are_all_needed_unless_joined_by_or(text, groups):
    check = derived_check(text)
    assert [part.called.tools for part in (check.all or [check] if check else [])] == groups


def test_stand_ins_are_named_and_serve_the_users_own_things(clone):
    write(clone, SONGS, "version https://git-lfs.example/spec/v1\nsize 5\n")
    suite = load_release(clone)
    assert "products, flights, music, restaurants, Wikipedia" in suite.notes[0]
    box = suite.sandbox("Odile Varga")
    assert data(box, "play_music", music_name="Gravel Waltz")["track"]["artist"] == "Ida Quill"
    assert data(box, "add_product_to_cart", product_id="OLD1", product_name="Clay apron")["item"]["quantity"] == 3
    assert data(box, "find_restaurants", city="Boston")


def test_catalogues_that_are_present_are_used(clone):
    write(
        clone,
        PRODUCTS,
        "asin,product_title,product_price,currency,product_star_rating,extra\n"
        'A1,"Kiln, large","$1,299.50",USD,4.5,x\nA2,Kiln gloves,See options,,,x\n',
    )
    write(clone, SONGS, "title,annotation_count,artist_names\nEcho,2,Minor\nEcho,30,Major\n")
    write(clone, RESTAURANTS, ',Name,Average Cost,Cuisines,Aggregate Rating,City\n0,Pot,12,"Tea, Pie",3.5,Salem\n')
    write(
        clone,
        FLIGHTS,
        FLIGHT_HEADER + "F2,80,23:30,01:00,1 hours 30 minutes,2031-03-12,Boston,Salem,200.0\n"
        "F1,90,10:00,09:50,50 minutes,2031-03-12,Boston,Salem,200.0\n"
        "F3,70,,,,2031-03-12,Boston,Salem,200.0\nF4,70,10:00,11:00,,2031-03-13,Boston,Salem,\n",
    )
    suite = load_release(clone)
    box = suite.sandbox("Odile Varga")
    assert "for: Wikipedia." in suite.notes[0]
    assert suite.notes[1].endswith("arrival time: 1.")
    found = {row["product_id"]: row for row in data(box, "search_products_in_shopping_manager", query="kilns")}
    assert (found["A1"]["price"], found["A2"]["details"]) == (1299.5, {"product_price": "See options"})
    assert data(box, "add_product_to_cart", product_id="A2", product_name="gloves")["item"]["quantity"] == 2
    assert data(box, "play_music", music_name="echo")["track"]["artist"] == "Major"
    assert data(box, "find_restaurants", city="salem")[0]["cuisines"] == ["Tea", "Pie"]
    assert "no list of restaurants" in refusal(box, "find_restaurants", city="Boston")
    flights = data(box, "find_flight", destination_city="Salem, MA", departure_date="today")
    assert [(flight["flight_number"], flight["arrival_time"]) for flight in flights] == [
        ("F1", "2031-03-12 09:50:00"),
        ("F2", "2031-03-13 01:00:00"),
    ]


def test_flights_of_other_dates_are_noted_and_damaged_ones_are_named(clone):
    write(clone, FLIGHTS, FLIGHT_HEADER + "F1,90,10:00,11:00,60,2022-03-12,Boston,Salem,200\n")
    assert "no flight on the tasks' dates" in load_release(clone).notes[1]
    write(clone, FLIGHTS, FLIGHT_HEADER + "F1,90,soon,11:00,60,2022-03-12,Boston,Salem,200\n")
    assert failure(clone) == (FLIGHTS, 2, "'soon' is not a time written HH:MM.")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("My events\n\n" + text.replace("start_time", "Start Time") + "\n,,,,,\n").encode(),
        lambda text: text.replace(",", ";").replace("; ", ", ").encode(),
    ],
)
def test_a_file_saved_another_way_gives_the_same_suite(clone, save):
    before = load_release(clone)
    write(clone, small.EVENTS, save(small.TABLES[small.EVENTS]))
    after = load_release(clone)
    assert (after.personas, after.fingerprint) == (before.personas, before.fingerprint)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (small.EMAILS, b"Hot", b"Cold"),
        (small.LODGING, b"80.0", b"81.0"),
        (small.PREFERENCES, b"Gravel", b"Pebble"),
        (small.INSTRUCTIONS, b"kind", b"curt"),
        (small.WEATHER, b"Hazy", b"Rain"),
    ],
)
def test_the_fingerprint_follows_the_content(clone, name, old, new):
    before = load_release(clone).fingerprint
    write(clone, name, (clone / name).read_bytes().replace(old, new))
    assert load_release(clone).fingerprint != before


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "cause"),
    [
        (small.EVENTS, b"2031-03-11 18:00:00", b"11/03/2031 18:00", 4, "start_time is '11/03/2031 18:00'"),
        (small.EVENTS, b"2031031100001", b"2.03103E+12", 4, "id is '2.03103E+12'"),
        (small.EVENTS, b"2031-03-12 15", b"2031-03-12 13", 2, "before start_time"),
        (small.EVENTS, "é".encode(), b"\xe9", 4, "not UTF-8"),
        (small.EVENTS, b",None", b"", 2, "5 cells, and the header 6"),
        (small.EVENTS, b'left"', b"left", 2, "quotes are unbalanced"),
        (small.EVENTS, b"end_time", b"finish", 1, "lacks end_time"),
        (small.EMAILS, b"Unread", b"Skimmed", 2, "read_status cannot be 'Skimmed'"),
        (small.SUMMARIES, b"{'total_steps': 77}", b"print(77)", 2, "activity is 'print(77)'"),
        (small.SUMMARIES, b"77", b"b'77'", 2, "bytes"),
        (small.CART, b"USD", b"EUR", 2, "product_price is 'EUR 20.50'"),
        (small.LODGING, b"Shed,,", b"Shed,free,", 4, "price is 'free'"),
        (small.INSTRUCTIONS, b'"Again."', b"Again", 19, "not valid JSON"),
        (small.INSTRUCTIONS, b'"query": "Again."', b'"ask": ""', 17, "instruction 1: the key 'query' is missing"),
        (small.INSTRUCTIONS, b'"play_music",', b'"play_musik",', 2, "Did you mean 'play_music'"),
        (small.PROFILES, b"Location", b"Place", 2, "the key 'Location' is missing"),
        (small.WEATHER, b"astro", b"ostra", None, "Boston on 2031-03-12: the key 'astro' is missing"),
    ],
)
def test_damage_is_reported_with_file_and_line(clone, name, old, new, line, cause):
    write(clone, name, (clone / name).read_bytes().replace(old, new))
    found = failure(clone)
    assert found[:2] == (name, line)
    assert cause in found[2]


@pytest.mark.parametrize("name", [*small.TABLES, *small.DOCUMENTS, *small.PICKLES])
def test_a_missing_or_empty_file_is_named(clone, name):
    write(clone, name, "")
    assert failure(clone)[0] == name
    (clone / name).unlink()
    assert is_release(clone)
    assert failure(clone) == (name, None, "the file is missing. Every clone of the ETAPP repository has it.")


def test_another_folder_is_no_release(tmp_path):
    assert not is_release(tmp_path)
    assert "not a clone" in failure(tmp_path)[2]


def test_a_pickle_cannot_run_code(clone):
    class Touch:
        def __reduce__(self):
            return Path.touch, (clone / "touched",)

    write(clone, small.NEWS, pickle.dumps(Touch()))
    assert "loading code is refused" in failure(clone)[2]
    assert not (clone / "touched").exists()


def test_a_pickle_must_be_plain_data_of_the_right_shape(clone):
    cycle, shared = [], [0]
    cycle.append(cycle)
    for _ in range(10):
        shared = [shared] * 10
    for content, cause in [
        ([{1, 2}], "set value"),
        ([b"x"], "bytes value"),
        (cycle, "contains itself"),
        (shared, "over 2,000,000 values"),
        (["hot"], "not shaped like"),
        ([], "no records"),
    ]:
        write(clone, small.NEWS, pickle.dumps(content))
        assert cause in failure(clone)[2]


def test_the_unnamed_index_may_be_the_last_column_but_a_catalogue_needs_rows(clone):
    header = small.TABLES[small.LODGING].splitlines()[0].lstrip(",") + ",\n"
    write(clone, small.LODGING, header + "Hut,Shed,9,,,,1,Boston,0\n")
    assert load_release(clone).catalogues.accommodations["Boston"][0].price == 9
    write(clone, small.LODGING, header)
    assert failure(clone) == (small.LODGING, None, "it holds no records.")
