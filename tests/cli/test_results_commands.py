"""etapp report, compare and agreement."""

import json

import pytest
from typer.testing import CliRunner

from etapp_langgraph.cli.main import app
from etapp_langgraph.errors import EtappError
from tests.support.runs import ERROR, make_run, noisy
from tests.support.server import ScriptedServer


def etapp(*words):
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


def test_report_rebuilds_and_exports(tmp_path):
    summary = make_run(tmp_path, noisy(1)).summary
    (tmp_path / "summary.json").write_text("{dama")
    files = {"--csv": "e.csv", "--points-csv": "p.csv", "--markdown": "r.md"}
    result = etapp("report", tmp_path, "--json", *(f"{flag}={tmp_path / name}" for flag, name in files.items()))
    assert (result.exit_code, json.loads(result.stdout)) == (0, summary)
    assert [len((tmp_path / name).read_text().splitlines()) for name in ("e.csv", "p.csv")] == [21, 61]
    assert (tmp_path / "r.md").read_text() == etapp("report", tmp_path, "--markdown", "-").stdout
    assert "Most-missed" in (tmp_path / "report.html").read_text()


def test_the_terminal_shows_judges_side_by_side_and_text_as_text(tmp_path):
    episode = lambda task, *_: {} if task else {"error": "[/bold] \x1b[2Jboom"}  # noqa: E731
    make_run(tmp_path, lambda task, *_: 0.0 if task else ERROR, judges={"one": 2, "two": 4}, episode=episode)
    shown = etapp("report", tmp_path).stdout
    row = next(line for line in shown.splitlines() if line.startswith("Procedure"))
    assert [word for word in row.split() if word.endswith(".00")] == ["0.00", "2.00", "4.00"]
    assert "2 failed: [/bold] \ufffd[2Jboom" in shown
    assert "1. Minds procedure in task 1" in shown


@pytest.mark.parametrize(("threshold", "code"), [(0.5, 0), (0.6, 1)])
def test_a_failed_gate_exits_with_1(tmp_path, threshold, code):
    make_run(tmp_path, 0.5)
    result = etapp("report", tmp_path, "--fail-under", f"procedure={threshold}")
    assert result.exit_code == code
    assert ("Gate FAILED: checks.procedure 0.500 is under 0.6" in result.stderr) == bool(code)


def test_compare_prints_its_conclusion_and_writes_beside_the_runs(tmp_path):
    make_run(tmp_path / "old", 0.0)
    make_run(tmp_path / "new", 1.0)
    assert "beyond noise: new is better than old" in etapp("compare", tmp_path / "old", tmp_path / "new").stdout
    printed = json.loads(etapp("compare", tmp_path / "old", tmp_path / "new", "--json").stdout)
    assert printed == json.loads((tmp_path / "compare-old-vs-new/compare.json").read_text())


@pytest.mark.parametrize(("reply", "code", "ties"), [('"tie"', 0, 4), ("null", 3, 0)])
def test_compare_with_a_judge_over_http(tmp_path, reply, code, ties):
    runs = [make_run(tmp_path / name, tasks=2, dimensions=("app",), benchmark="toolspectrum").path for name in "ab"]
    with ScriptedServer(lambda request: f'{{"reason": "Alike.", "overall": {reply}}}') as server:
        result = etapp("compare", *runs, "--judge", "openai:judge", "--judge-base-url", server.url, "--json")
    assert result.exit_code == code
    assert json.loads(result.stdout)["pairs"][0]["win_rates"]["criteria"]["overall"]["ties"] == ties


def test_agreement_from_sheet_to_plot(tmp_path):
    make_run(tmp_path, judges={"j": 3})
    sheet = tmp_path / "sheet.csv"
    assert "with 5 of the run's 20 episodes" in etapp("agreement", tmp_path, "--sheet", sheet, "--limit", 5).stdout
    sheet.write_bytes(sheet.read_bytes().replace(b',"","","",""', b",2,2,2,"))
    assert "+1.00 to +1.00" in etapp("agreement", tmp_path, "--scores", sheet).stdout
    assert "Bland-Altman" in (tmp_path / "agreement.html").read_text()


def test_a_terminal_without_unicode_still_gets_the_scores(tmp_path):
    make_run(tmp_path, notes=["Zoë"])
    shown = CliRunner(charset="ascii").invoke(app, ["report", str(tmp_path)], catch_exceptions=False).stdout
    assert "Checks (0-1)" in shown and "Zo?" in shown


@pytest.mark.parametrize(
    ("gate", "message"),
    [
        (["--fail-under", "other.procedure=3"], "no judge 'other'"),
        (["--max-drop", "0.1"], "needs --baseline"),
        (["--baseline", "unjudged"], "The judges differ"),
        (["--baseline", "run"], "this run itself"),
    ],
)
def test_a_gate_that_cannot_work_is_refused_before_the_judge_is_paid(tmp_path, monkeypatch, gate, message):
    monkeypatch.chdir(tmp_path)
    for name in ("run", "unjudged"):
        make_run(tmp_path / name, tasks=1)
    with ScriptedServer(lambda request: "{}") as server, pytest.raises(EtappError, match=message):
        etapp("judge", "run", "--judge", "openai:paid", "--judge-base-url", server.url, *gate)
    assert not server.requests
