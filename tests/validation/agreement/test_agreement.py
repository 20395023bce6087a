import csv

import pytest

from etapp_langgraph.errors import EtappError, FileError
from etapp_langgraph.results.run_index import RunIndex
from etapp_langgraph.schema.episode import ToolCall
from etapp_langgraph.validation.agreement.measure import measure_agreement
from etapp_langgraph.validation.agreement.page import write_agreement_page
from etapp_langgraph.validation.agreement.sheet import read_ratings, write_sheet
from tests.support.runs import ERROR, UNSCORED, make_run


def judged(task, *_):
    return task % 6


@pytest.fixture
def run_index(tmp_path):
    return RunIndex(make_run(tmp_path / "run", judges={"j": judged}, episode={"answer": '=1+1, "so"\n;two lines'}))


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def filled_sheet(run_index, path, score, *, encoding="utf-8", **dialect):
    write_sheet(run_index, path)
    rows = rows_of(path)
    for row in rows:
        row.update({name: score(int(row["case_id"][5])) for name in row if name.endswith("(0-5)")})
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def typed(tmp_path, text):
    (tmp_path / "typed.csv").write_text(text)
    return [tmp_path / "typed.csv"]


def test_the_sheet_is_the_same_whatever_the_judges_said(tmp_path):
    for name, score in (("low", 0), ("high", 1)):
        run_index = RunIndex(make_run(tmp_path / name, float(score), judges={name: 5 * score}))
        assert write_sheet(run_index, tmp_path / f"{name}.csv", limit=10) == 10
    assert (tmp_path / "low.csv").read_bytes() == (tmp_path / "high.csv").read_bytes()
    rows = rows_of(tmp_path / "low.csv")
    assert len({row["request"] for row in rows}) == 10
    assert {row["procedure (0-5)"] for row in rows} == {""}


def test_a_sheet_is_never_overwritten(tmp_path, run_index):
    with pytest.raises(FileError, match="already exists"):
        write_sheet(run_index, filled_sheet(run_index, tmp_path / "sheet.csv", str))


def test_cells_fit_a_spreadsheet_and_keep_every_call(tmp_path):
    calls = [ToolCall(name=f"tool_{n}", args={}, ok=True, result="x" * 8000) for n in range(10)]
    write_sheet(RunIndex(make_run(tmp_path, tasks=1, episode={"tool_calls": calls})), tmp_path / "sheet.csv")
    shown = rows_of(tmp_path / "sheet.csv")[0]["calls"]
    assert len(shown) < 32_767 and "10. tool_9" in shown


@pytest.mark.parametrize(
    ("spelling", "dialect"),
    [
        ("{}.5", {}),
        ("{},5", {"delimiter": ";", "encoding": "cp1252"}),
        (" {}.50 ", {"delimiter": "\t", "encoding": "utf-16"}),
        ("{}.5/5", {"encoding": "utf-8-sig", "lineterminator": "\n"}),
    ],
)
def test_a_sheet_is_read_as_spreadsheets_save_it(tmp_path, run_index, spelling, dialect):
    sheet = filled_sheet(run_index, tmp_path / "sheet.csv", lambda task: spelling.format(task // 2), **dialect)
    scores = read_ratings(run_index, [sheet]).scores
    assert len(scores) == 60
    assert all(score == int(case[5]) // 2 + 0.5 for (case, _, _), score in scores.items())


def test_people_who_match_the_judge(tmp_path, run_index):
    sheet = filled_sheet(run_index, tmp_path / "sheet.csv", lambda task: judged(task) if task else "")
    found = measure_agreement(run_index, sheets=[sheet])
    pooled = found["dimensions"]["pooled"]
    assert [pooled[n] for n in ("n", "mean_difference", "limits", "within_one")] == [54, 0, [0, 0], 1]
    assert (pooled["weighted_kappa"], pooled["spearman"]) == pytest.approx((1, 1))
    assert found["notes"] == ["Skipped: 2 rows with no score."]


def test_several_raters_are_averaged(tmp_path, run_index):
    text = "Case,Rater,Personalisation\nTASK-1/user-0,Ann,2\ntask-1/user-0,Bo,5\ntask-1/user-0,Bo,5\n"
    ratings = read_ratings(run_index, typed(tmp_path, text))
    assert (ratings.scores, ratings.raters) == ({("task-1/user-0", 0, "personalization"): 3.5}, 2)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("task-1/user-0,0,7", r"line 2: procedure is '7'"),
        ("task-1/user-0,0,04-May", r"line 2: procedure is '04-May'"),
        ("task-1/user-0,0,3/10", r"line 2: procedure is '3/10'"),
        ("task-1/usr-0,0,3", "no case 'task-1/usr-0'. Did you mean"),
        ("task-1/user-0,1,3", "has no trial 1"),
        ("task-1/user-0,0,3\ntask-1/user-0,0,4", "line 3: .* 4 here and 3 on line 2"),
        ("task-1/user-0,0,", "no score is filled in"),
    ],
)
def test_what_cannot_be_read_names_its_line(tmp_path, run_index, rows, message):
    with pytest.raises(FileError, match=message):
        read_ratings(run_index, typed(tmp_path, f"case_id,trial,procedure\n{rows}\n"))


def test_another_runs_sheet_is_refused(tmp_path, run_index):
    other = filled_sheet(RunIndex(make_run(tmp_path / "other")), tmp_path / "sheet.csv", judged)
    with pytest.raises(FileError, match="another run"):
        read_ratings(run_index, [other])


def test_a_second_judge(tmp_path):
    judges = {"kind": lambda task, *_: task % 4 + 2, "harsh": lambda task, *_: task % 4 if task else UNSCORED}
    run_index = RunIndex(make_run(tmp_path, lambda task, *_: ERROR if task == 9 else 1.0, judges=judges))
    found = measure_agreement(run_index)
    procedure = found["dimensions"]["procedure"]
    assert (found["judge"], found["against"]) == ("kind", "harsh")
    assert [procedure[n] for n in ("n", "mean_difference", "within_one")] == [16, 2, 0]
    assert procedure["points"] == [[1, 2, 4], [2, 2, 4], [3, 2, 4], [4, 2, 4]]
    assert found["notes"] == ["Left out: 6 scores from kind where harsh has none."]
    assert write_agreement_page(tmp_path / "page.html", found).read_text().count("<circle") == 16


def test_checks_are_put_on_the_judges_scale(tmp_path):
    run_index = RunIndex(make_run(tmp_path, 0.6, judges={"j": 3}))
    assert measure_agreement(run_index, against="checks")["dimensions"]["pooled"]["mean_difference"] == 0


def test_one_judge_alone_is_told_what_to_do(run_index):
    with pytest.raises(EtappError, match="--sheet FILE"):
        measure_agreement(run_index)


def test_columns_that_may_hold_scores_are_never_dropped_in_silence(tmp_path, run_index):
    sheets = typed(tmp_path, "case_id,procedure,Procedure (Bob),Proactivity rating\ntask-1/user-0,1,5,4\n")
    (note,) = measure_agreement(run_index, sheets=sheets)["notes"]
    assert note.startswith("Columns not read: Procedure (Bob), Proactivity rating.")
    assert measure_agreement(run_index, sheets=[filled_sheet(run_index, tmp_path / "sheet.csv", judged)])["notes"] == []


def test_nobody_is_asked_to_score_a_run_that_no_judge_can(tmp_path):
    with pytest.raises(EtappError, match="spectrum run"):
        write_sheet(RunIndex(make_run(tmp_path, benchmark="spectrum")), tmp_path / "sheet.csv")
