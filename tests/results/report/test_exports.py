import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from etapp_langgraph.errors import FileError
from etapp_langgraph.results.output_files import write_csv
from etapp_langgraph.results.report import markdown, records, write_records
from etapp_langgraph.results.tables import markdown_text, printable
from etapp_langgraph.schema.episode import Usage
from tests.support.runs import ERROR, UNSCORED, make_run


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_records_are_flat_and_missing_values_are_none(tmp_path):
    run = make_run(
        tmp_path,
        lambda task, *_: (0.5, 0.5, ERROR)[task],
        judges={"first": lambda task, *_: (4, UNSCORED)[task], "second": 2},
        episode={"usage": Usage(requests=1, input_tokens=None)},
        tasks=3,
        personas=1,
        shuffle=1,
    )
    found = records(run.path)
    names = ("checks_procedure", "judge_procedure", "second_procedure", "unscored", "error", "input_tokens")
    assert [[record[name] for name in names] for record in found] == [
        [0.5, 4, 2, None, None, None],
        [0.5, None, 2, "first: no valid verdict", None, None],
        [None, None, None, None, "the server is down", None],
    ]
    assert found[1]["answer"] == "Answer to task-1/user-0."
    assert all(isinstance(value, str | int | float | None) for record in found for value in record.values())


def test_records_per_key_point(tmp_path):
    found = records(make_run(tmp_path, (1.0, 0.0, None), tasks=1, personas=1), per="key_point")
    assert [(r["judge"], r["dimension"], r["mark"], r["reason"]) for r in found] == [
        ("checks", "procedure", 2, "Reason 0"),
        ("checks", "personalization", 0, "Reason 1"),
    ]


def test_one_csv_holds_runs_with_different_columns(tmp_path):
    runs = [make_run(tmp_path / "a", tasks=1), make_run(tmp_path / "b", tasks=1, judges={"j": 3})]
    write_records(tmp_path / "all.csv", runs)
    assert [row["judge_procedure"] for row in read_csv(tmp_path / "all.csv")] == ["", "", "3.0", "3.0"]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " \n=1", "＝1"])
def test_csv_formulas_are_neutralised_and_numbers_are_not(tmp_path, text):
    write_csv(tmp_path / "out.csv", ["text", "number"], [{"text": text, "number": -0.5}])
    assert read_csv(tmp_path / "out.csv") == [{"text": f"'{text}", "number": "-0.5"}]


def test_an_export_never_overwrites_a_runs_records(tmp_path):
    run = make_run(tmp_path)
    with pytest.raises(FileError, match="belongs to a run"):
        write_records(tmp_path / "episodes.jsonl", [run])
    assert len(list(run.episodes())) == 20


def test_markdown_has_scores_gaps_and_misses(tmp_path):
    text = markdown(make_run(tmp_path, lambda task, *_: (1.0, 0.0, None) if task else ERROR, notes=["An upper bound."]))
    assert "| Proactivity | nothing to measure |" in text
    assert "18 scored, 0 unscored, 2 failed" in text and "An upper bound." in text
    assert "| Minds personalization in task 1 | Personalization | 2 of 2 | task-1/user-0 |" in text


@given(st.lists(st.sampled_from([*"\\`*_<>|~&[]()!#@:/ \nab1\x1b", "&lt;", "http://x.y", "<b>"])).map("".join))
def test_text_renders_as_itself_in_a_markdown_table(text):
    tokens = (
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(f"| h |\n| - |\n| {markdown_text(text)} |")
    )
    children = [token for token in tokens if token.type == "inline"][1].children
    assert {child.type for child in children} <= {"text"}
    assert "".join(child.content for child in children).replace("\u200b", "") == printable(" ".join(text.split()))


def test_records_say_whose_scores_the_judge_columns_hold(tmp_path):
    runs = [make_run(tmp_path / name, tasks=1, personas=1, judges={name: 3}) for name in ("kind", "harsh")]
    write_records(tmp_path / "all.csv", runs)
    assert [row["judge"] for row in read_csv(tmp_path / "all.csv")] == ["kind", "harsh"]


def test_an_episode_that_no_scorer_reached_is_recorded_as_unscored(tmp_path):
    run = make_run(tmp_path, tasks=1, personas=1)
    (tmp_path / "verdicts.jsonl").write_text("")
    assert [record["unscored"] for record in records(run)] == ["checks: not scored yet"]
