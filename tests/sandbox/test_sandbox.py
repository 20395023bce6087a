import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from etapp_langgraph.errors import EtappError
from etapp_langgraph.sandbox import BUILTIN_APIS, sandbox_tool
from tests.support.small_world import VALID_CALLS, data, refusal, small_sandbox


def test_nothing_carries_over_to_the_next_episode():
    def play_all():
        box = small_sandbox()
        return [box.call(name, VALID_CALLS.get(name)) for name in BUILTIN_APIS]

    assert play_all() == play_all()


def test_another_process_gives_the_same_bytes_without_importing_langchain():
    program = (
        "import sys; from tests.support.small_world import *; box = small_sandbox()\n"
        "for name in BUILTIN_APIS: print(ascii(box.call(name, VALID_CALLS.get(name)).result))\n"
        "assert 'langchain_core' not in sys.modules"
    )
    box = small_sandbox()
    there = subprocess.run(
        [sys.executable, "-c", program],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert there.stdout.splitlines() == [ascii(box.call(name, VALID_CALLS.get(name)).result) for name in BUILTIN_APIS]


def test_changes_are_net_while_each_call_keeps_its_own(box):
    added = data(box, "add_event_in_calendar")["event"]
    data(box, "delete_event_in_calendar", event_id=added["id"])
    data(box, "delete_event_in_calendar", event_id=2)
    data(box, "boil_water_in_home", temperature=80)
    data(box, "boil_water_in_home", temperature=95)
    removed, heated = box.changes()
    assert (removed.kind, removed.row["title"], removed.row["start_time"]) == (
        "removed",
        "Dentist",
        "2031-03-12 14:00:00",
    )
    assert (heated.before["temperature"], heated.row["temperature"]) == (None, 95)
    assert [call.changes[0].kind for call in box.calls] == ["added", "removed", "removed", "updated", "updated"]


def test_rows_hide_the_future(box):
    assert [len(box.rows(table)) for table in ("emails", "health", "health_summaries", "workouts")] == [3, 11, 2, 1]


def test_a_tool_that_is_not_offered_does_not_run_until_unlocked(box):
    box.restrict(["view_today_alarms"], hint="Read its doc first.")
    assert refusal(box, "add_alarm") == "add_alarm is not available. Read its doc first."
    box.unlock(["add_alarm", "view_today_alarms"])
    data(box, "add_alarm")
    assert [call.failure for call in box.calls] == ["not_offered", None]
    assert box.offered == ("view_today_alarms", "add_alarm")


def test_an_unknown_tool_gets_the_nearest_offered_name(box):
    assert "Did you mean 'play_music'?" in refusal(box, "play_musik")
    box.restrict([])
    assert refusal(box, "play_musik") == 'There is no tool "play_musik".'
    assert box.calls[0].failure == "unknown_tool"


def test_run_takes_a_tool_from_outside_whatever_is_offered(box):
    box.restrict([])
    assert box.run(BUILTIN_APIS["view_today_alarms"]).ok


def test_mistakes_in_setting_up_are_errors(box):
    with pytest.raises(EtappError, match="Did you mean 'add_alarm'"):
        box.restrict(["add_alarms"])
    with pytest.raises(EtappError, match="at least 256"):
        box.max_result_chars = 10
    with pytest.raises(EtappError, match="'soon'"):
        small_sandbox(now="soon")


def test_each_call_is_a_turn_until_turns_are_marked(box):
    for begins in (False, False, True, False, True):
        if begins:
            box.begin_turn()
        box.call("view_today_alarms")
    assert [call.turn for call in box.calls] == [0, 1, 2, 2, 3]


def test_past_the_limit_calls_fail_and_only_the_first_is_logged(box):
    box.max_calls = 2
    box.reject("add_alarm", "{oops", "Not JSON.", "invalid_arguments")
    data(box, "add_alarm")
    assert not box.over_limit
    for _ in range(3):
        assert "limit of 2" in refusal(box, "add_alarm")
    assert box.over_limit
    assert [call.failure for call in box.calls] == ["invalid_arguments", None, "limit"]
    assert len(box.changes()) == 1


def test_parallel_calls_lose_no_write(box):
    with ThreadPoolExecutor(8) as pool:
        ids = list(pool.map(lambda _: data(box, "add_alarm")["alarm"]["id"], range(200)))
    assert sorted(ids) == list(range(3, 203))
    assert len(box.calls) == len(box.changes()) == 200


def test_closing_does_not_wait_for_a_stuck_tool_and_discards_its_write():
    wrote, release = threading.Event(), threading.Event()

    @sandbox_tool(writes=True)
    def stick(world) -> str:
        """Writes, then hangs."""
        world.table("notes").add({"text": "late"})
        wrote.set()
        release.wait(30)
        return "done"

    box = small_sandbox(stick)
    with ThreadPoolExecutor(1) as pool:
        stuck = pool.submit(box.call, "stick")
        assert wrote.wait(30)
        box.close()
        assert box.changes() == box.rows("notes") == []
        release.set()
    assert not stuck.result().ok
    assert refusal(box, "add_alarm") == "The episode has ended."
    assert box.calls == box.changes() == []


@pytest.mark.parametrize("limit", [256, 1000, 8192])
def test_following_the_notes_reaches_every_row_once(box, limit):
    box.max_result_chars = limit
    names = []
    while len(names) < 300:
        text = box.call("find_accommodations", {"city": "Boston", "offset": len(names)}).result
        page = json.loads(text)
        names += [row["name"] for row in page["data"]]
        assert len(text) <= limit
        assert page.get("omitted", 0) == 300 - len(names)
        assert len(names) == 300 or f"offset={len(names)} " in page["note"]
    assert names == [f"Room {n}" for n in range(300)]
    assert "past the end" in box.call("find_accommodations", {"city": "Boston", "offset": 300}).result


def test_a_short_list_can_still_be_paged_under_a_small_limit(box):
    box.max_result_chars = 256
    assert "offset=1" in box.call("view_today_events_in_calendar").result
    assert data(box, "view_today_events_in_calendar", offset=1)[0]["title"] == "Dentist"


def test_one_huge_row_is_shortened_in_results_but_whole_in_the_world(box):
    data(box, "send_email", content="word " * 3000 + "end")
    page = json.loads(box.call("get_today_emails_until_now").result)
    assert page["data"][0]["content"].endswith("…")
    assert "Shortened" in page["note"]
    assert "offset=1" in page["note"]
    assert box.rows("emails")[-1]["content"].endswith("word end")
