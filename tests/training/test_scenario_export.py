"""Scenarios as training data."""

import json

import pytest

from etapp_langgraph import EtappError, evaluate
from etapp_langgraph.training.export import ExportOptions, export
from tests.support.models import calling
from tests.support.scenarios import FILE, JUN, agent_of


def rows_of(sources, out, **options):
    record = export(sources, out, ExportOptions(suite=FILE, splits=["all"], **options))
    return record, (out / "train.jsonl").read_text().splitlines()


def test_the_references_teach_asking_silence_and_only_the_checked_conversations(tmp_path):
    record, rows = rows_of(["reference"], tmp_path)
    assert (len(record.cases), record.skipped) == (14, {})
    taught = " ".join(row for row in rows)
    assert all(text in taught for text in ("What time?", "At 6:10.", "SILENT", "delete_event_in_calendar"))
    assert "Noted." not in taught
    assert all("sleeps best" in row for row in rows if "for the night" in row)


def test_a_run_is_replayed_with_the_users_answers(tmp_path):
    alarm = calling("add_alarm", {"alarm_time": "2024-09-10 06:10", "message": "Up"}, id="alarm")
    agent = agent_of([calling("ask_user", {"question": "What time?"}), alarm, "Done."])
    run = evaluate(agent, suite=FILE, tasks="wake", personas=JUN, out=tmp_path / "run")
    _, (row,) = rows_of([run.path], tmp_path / "data")
    assert [message["role"] for message in json.loads(row)["messages"]][2:] == [*["assistant", "tool"] * 2, "assistant"]


def test_an_answer_from_a_memory_that_the_prompt_lacks_is_not_taught(tmp_path):
    run = evaluate("reference", suite=FILE, tasks="remember", out=tmp_path / "run")
    with pytest.raises(EtappError, match="a memory that the prompt does not show"):
        rows_of([run.path], tmp_path / "data")
