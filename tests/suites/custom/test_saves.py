"""Untidy saves give the same suite as clean ones, and any change of meaning changes the fingerprint."""

import json

import pytest
import yaml

from etapp_langgraph.agents.scripts import reference_script, script_episode
from etapp_langgraph.eval.checks import check_episode
from tests.support.suites import SUITE, edited, with_history

AS_JSON = yaml.safe_load(SUITE)
SAME = {
    "bom and crlf": SUITE.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": SUITE.encode("utf-16"),
    "cp1252": SUITE.encode("cp1252"),
    "no-break space": edited("request: ", "request:\xa0"),
    "markers and comments": f"---\n# Mine\n{SUITE}\n---\n",
    "key case": edited("key_points", "Key Points").replace("personas", "PERSONAS").replace("  music:", "  Music:"),
    "name case": edited("play_music", "Play_Music").replace("between", "Between").replace("Seattle", "seattle, WA"),
    "flag case": edited("true", "TRUE"),
    "whole number with a point": edited("34", "34.0"),
    "range as text": edited("{min: 15, max: 25}", "15-25"),
    "month names": edited("2024-09-14", "14 Sep 2024"),
    "day first": edited("2024-09-14", "14/09/2024").replace("2024-09-13 ", "13/9/2024 "),
    "stated date order": edited("2024-09-14", "9/14/24") + "date_order: month-first\n",
    "defaults spelt out": edited("    tools: [play", "    location: Home\n    tags:\n    tools: [play"),
    "another name": SUITE + "name: renamed\nversion: 2\n",
    "aliases": edited("{min: 15, max: 25}", "{<<: {min: 1, max: 25}, min: 15}")
    .replace("[play_music]", "[&play play_music]")
    .replace("tools: play_music", "tools: *play"),
    "flat key points": edited("      procedure: [Plays something.]\n      personalization:\n", "").replace(
        "        - text:",
        "        - {dimension: Procedure, text: Plays something.}\n"
        "        - dimension: personalization\n          text:",
    ),
}


@pytest.mark.parametrize("save", SAME)
def test_an_untidy_save_has_the_same_fingerprint(load, save):
    assert load(SAME[save]).fingerprint == load(SUITE).fingerprint


@pytest.mark.parametrize("layout", [{}, {"indent": "\t", "sort_keys": True}, {"ensure_ascii": False}])
def test_json_is_the_same_suite(load, layout):
    assert load(json.dumps(AS_JSON, **layout), name="suite.JSON").fingerprint == load(SUITE).fingerprint


@pytest.mark.parametrize(
    "table",
    [
        "title,start_time,end_time\nClass,2024-09-14 08:30,2024-09-14 11:00\n",
        "\ufeffMy week;;;\r\n\r\nEnd Time;Start Time;TITLE;Reminder\r\n14.09.2024 11:00;14.09.2024 8:30;Class;None\r\n",
        "id\ttitle\tstart_time\tend_time\tColour\n1.0\tClass\t9/14/2024 8:30 AM\t9/14/2024 11:00 AM\tred\n",
    ],
)
def test_a_csv_history_is_the_same_suite(load, table):
    suite = load(with_history("events", r"data\Events.csv"), {"data/events.csv": table})
    assert suite.fingerprint == load(SUITE).fingerprint
    assert ("Colour" in table) == any("no use for the columns Colour" in note for note in suite.notes)


def test_personas_and_tasks_may_have_files_of_their_own(load):
    files = {"people/zoe.yaml": yaml.safe_dump(AS_JSON["personas"][0]), "tasks.json": json.dumps(AS_JSON["tasks"])}
    suite = load("now: 2024-09-13 18:00\npersonas: [people/zoe.yaml]\ntasks: tasks.json\n", files)
    assert suite.fingerprint == load(SUITE).fingerprint


def test_every_change_of_meaning_has_its_own_fingerprint(load):
    suites = [
        SUITE,
        edited("max: 25", "max: 26"),
        edited("age: 34", "age: 35"),
        edited("08:30", "08:31"),
        edited("18:00", "19:00"),
        edited("some music", "a song"),
        edited("Plays something", "Plays jazz"),
        edited("{between: $preferences.music.volume}", "20"),
        edited("[play_music]", "[play_music, send_email]"),
        SUITE + "reuse: {catalogues: [songs]}\n",
        SUITE + "catalogues: {songs: [{title: Mine, artist: Me}]}\n",
        SUITE + "catalogues: {songs: [{title: Mine, artist: You}]}\n",
    ]
    assert len({load(suite).fingerprint for suite in suites}) == len(suites)


def test_scalars_keep_their_text(load):
    suite = load(
        with_history("favorites", "[{title: 1901, artist: no, music_type: 1.10}]")
        .replace("{age: 34, vegan: true}", "{country: NO, wakes: 07:30, sleeps: 22:30, zip: 02134, on: off, age: 34}")
        .replace("Put some music on.", "yes")
        .replace("id: wind-down", "id: 007")
        + "    setup: [{add: alarms, row: {alarm_time: 14 Sep 2024 7:30, message: 1901}}]\nversion: 1.10\n"
    )
    (persona,), (task,) = suite.personas, suite.tasks
    assert persona.profile == dict(country="NO", wakes="07:30", sleeps="22:30", zip="02134", on="off", age=34)  # noqa: C408
    assert dict(persona.history.favorites[0]) == {"id": 1, "title": "1901", "artist": "no", "music_type": "1.10"}
    assert (task.id, task.request, suite.version) == ("007", "yes", "1.10")
    assert task.setup[0].row == {"alarm_time": "2024-09-14 07:30:00", "message": "1901"}


def test_an_own_table_is_typed_as_the_same_rows_in_yaml(load):
    table = "Plant Name;Height;Watered;Indoor;Pot\nfern;1.234,5;13.09.2024;TRUE;007\n"
    inline = "{plants: [{plant_name: fern, height: 1234.5, watered: 2024-09-13, indoor: true, pot: 007}]}"
    from_csv = load(with_history("tables", "{plants: plants.csv}"), {"plants.csv": table})
    row = {"plant_name": "fern", "height": 1234.5, "watered": "2024-09-13", "indoor": True, "pot": "007"}
    assert from_csv.personas[0].history.tables == {"plants": (row,)}
    assert from_csv.fingerprint == load(with_history("tables", inline)).fingerprint


def test_an_own_tables_column_has_one_type(load):
    suite = load(
        with_history("tables", "{songs_heard: s.csv}"), {"s.csv": "title,plays\n1901,１２\nnull,n/a\nIntro,3\n"}
    )
    rows = suite.personas[0].history.tables["songs_heard"]
    assert rows[:2] == ({"title": "1901", "plays": 12}, {"title": "null", "plays": None})


def test_rows_are_sorted_numbered_and_completed(load):
    table = (
        "sender,receiver,subject,timestamp,attachments,read_status\n"
        ",sam@example.com,Later,2024-09-13 10:00,a.pdf; b.pdf,\n"
        "sam@example.com,,Earlier,2024-09-13 09:00,,UNREAD\n"
    )
    (persona,) = load(with_history("emails", "mail.csv"), {"mail.csv": table}).personas
    earlier, later = persona.history.emails
    assert (earlier.id, earlier.status, earlier.receiver, earlier.read_status) == (
        1,
        "Received",
        persona.email,
        "Unread",
    )
    assert (later.id, later.status, later.sender, later.attachments) == (2, "Sent", persona.email, ("a.pdf", "b.pdf"))


@pytest.mark.parametrize(("no", "ninety"), [("false", "90"), ("no", '"90"'), ('"No"', "90.0")])
@pytest.mark.parametrize(("keep", "score"), [("false", 1), ("true", 0)])
def test_a_check_means_the_same_however_flags_and_numbers_are_spelt(load, no, ninety, keep, score):
    suite = load(f"""
personas: [{{name: Ada, city: Boston}}]
tasks:
  - id: tea
    now: 2024-09-06 08:00
    request: Tea, please.
    key_points:
      procedure:
        - text: Boils once.
          check: {{called: {{tools: boil_water_in_home, where: {{temperature: {ninety}, keep_temperature: {no}}}}}}}
    solution:
      turns: [calls: [{{tool: boil_water_in_home, args: {{temperature: 90, keep_temperature: {keep}}}}}]]
      answer: Done.
""")
    (case,) = suite.cases
    episode = script_episode(suite, case, reference_script(suite, case))
    assert check_episode(suite, case, episode).scores["procedure"] == score
