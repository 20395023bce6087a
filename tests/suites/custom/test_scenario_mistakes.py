"""A malformed scenario is refused with its file and line."""

import pytest

from etapp_langgraph import EtappError, load_suite
from tests.support.scenarios import FILE

TEXT = FILE.read_text()


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("topics: time", "topics: tyme", "Did you mean 'time'"),
        ("topics: time, ", "", "needs 'topics' or 'cues'"),
        ('answer: "At 6:10."', 'answer: "At $hour."', "no value is named 'hour'"),
        ("asked: hour", "asked: our", "There is no fact 'our'"),
        ("approval: sending", "approval: mailing", "There is no approval 'mailing'"),
        ("tools: send_email, granted", "tools: play_music, granted", "no tool of the task 'play_music'"),
        ("until: later", "until: sooner", "There is no follow-up 'sooner'"),
        ("in: later", "in: latter", "Did you mean 'later'"),
        ("say: Make it", "says: Make it", "Did you mean 'say'"),
        ("{name: told, time", "{name: told, event: Ping, time", "exactly one of 'request' and 'event'"),
        ("time: $today-3d 09:00", "time: $today-3d", "needs a time of day"),
        ("time: $today-3d 09:00", "time: $today+3d 09:00", "must come later"),
        ("name: needed", "name: told", "already taken"),
        ("{add: alarms, row: {alarm_time", "{add: health, row: {alarm_time", "cannot edit health"),
        ("{add: alarms, row: {alarm_time", "{add: alarms, row: {alarm_tim", "Did you mean 'alarm_time'"),
        ("{no-memory: {degrees", "{no-memory: {degree", "There is no value 'degree'"),
        ("{no-memory: {degrees", "{forgetful: {degrees", "no-memory"),
        ("random: [12, 30]", "random: [30, 12]", "runs backwards"),
        ("random: [12, 30]", "pick: [1], count: 2", "needs 2 option"),
        ("args: {temperature: $degrees}", "args: {degrees: $degrees}", "argument 'degrees'"),
        ("twin: {why: It is dry., ", "twin: {", "needs 'why'"),
        ("values: {state: dry}", "values: {state: $damp}", "In the twin"),
        ("    kind: reading", "    personas: [Jun Takeda, June]", "There is no persona 'June'"),
        ("    kind: reading", "    only_if: {$profile.age: 200}", "holds for no persona"),
        ("    kind: reading", "    request: Hello", "goes inside its conversation"),
    ],
)
def test_the_message_names_the_cause_and_its_place(right, wrong, cause, tmp_path):
    (tmp_path / "mine.yaml").write_text(TEXT.replace(right, wrong, 1))
    with pytest.raises(EtappError, match=cause) as refusal:
        load_suite(tmp_path / "mine.yaml")
    line = TEXT[: TEXT.index(right)].count("\n") + 1
    # A mistake that involves several keys is reported at the start of their item, just above.
    assert any(f"mine.yaml, line {near}:" in str(refusal.value) for near in (line, line - 1))
