import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from etapp_langgraph import EtappError, RunWarning, evaluate, judge_run, load_run, load_suite, rescore
from etapp_langgraph.cli.main import app
from etapp_langgraph.errors import ModelSetupError
from tests.support.assistant import verdict_for
from tests.support.models import ScriptedModel
from tests.support.readers import PARAPHRASE, RIGHT, WITH_MEANING, agent_saying, reader_choosing, suite_in
from tests.support.suites import edited

pytestmark = pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
RELEASED = Path(__file__).parents[1] / "formats" / "v1" / "run"
RELEASED_SUITE = RELEASED.with_name("suite")
AGENT = agent_saying(PARAPHRASE)


@pytest.fixture
def run(tmp_path):
    return evaluate(AGENT, suite=suite_in(tmp_path), out=tmp_path / "run")


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def proactivity(run):
    return run.summary["checks"]["proactivity"]["mean"]


def judge():
    return ScriptedModel(lambda messages: verdict_for(messages[1].text), model_name="j")


def test_todays_checks_mark_the_same_episodes_and_the_old_verdicts_are_kept(run, tmp_path):
    episodes, verdicts = ((run.path / name).read_bytes() for name in ("episodes.jsonl", "verdicts.jsonl"))
    suite = suite_in(tmp_path, edited("[complain]", "[complain, bang]", WITH_MEANING))
    marked, earlier = rescore(run), load_run(run.path / "earlier" / "1")
    assert (proactivity(earlier), proactivity(marked)) == (0, 1)
    assert (earlier.path / "verdicts.jsonl").read_bytes() == verdicts
    assert (run.path / "episodes.jsonl").read_bytes() == episodes
    fresh = evaluate(AGENT, suite=suite, out=tmp_path / "fresh")
    assert marked.summary == fresh.summary and marked.cases == fresh.cases
    assert evaluate(AGENT, suite=suite, out=run.path).summary == fresh.summary


def test_a_reader_is_never_asked_twice_for_one_run(run):
    model = reader_choosing(RIGHT)
    assert proactivity(rescore(run, reader=model)) == 1
    with pytest.warns(RunWarning, match="words alone now decide"):
        assert proactivity(rescore(run)) == 0 and "reader" not in load_run(run).manifest.settings
    assert proactivity(rescore(run, reader=model)) == 1 and len(model.requests) == 1
    assert proactivity(rescore(run, reader=reader_choosing("It says none", model_name="other"))) == 0
    assert sorted(path.name for path in (run.path / "earlier").iterdir()) == ["1", "2", "3", "4"]
    with pytest.raises(EtappError, match="rescore --reader"):
        judge_run(run)


def test_a_reader_that_cannot_answer_leaves_the_run_as_it_was(run):
    before = files(run.path)
    with pytest.raises(ModelSetupError):
        rescore(run, reader=ScriptedModel([ModelSetupError("the quota is used up")]))
    assert files(run.path) == before


def test_a_copy_is_rescored_with_out(run, tmp_path):
    before = files(run.path)
    assert proactivity(rescore(run, reader=reader_choosing(RIGHT), out=tmp_path / "copy")) == 1
    assert files(run.path) == before
    with pytest.raises(EtappError, match="already exists"):
        rescore(run, out=tmp_path / "copy")


def test_a_lifts_control_is_rescored_too(tmp_path):
    run = evaluate(AGENT, suite=suite_in(tmp_path), lift="none", out=tmp_path / "run")
    marked = rescore(run, reader=reader_choosing(RIGHT))
    assert (
        proactivity(load_run(run.path / "lift")) == 1 and marked.summary["lift"]["checks"]["proactivity"]["mean"] == 0
    )
    assert proactivity(load_run(run.path / "earlier" / "1" / "lift")) == 0


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Put some music on.", "Play jazz.", "has another request"),
        ("max: 25", "max: 18", "has other preferences"),
        ("id: wind-down", "id: relax", "has no case wind-down"),
        ("title: Class", "title: Yoga", "view_events_in_calendar_by_providing_time_range now gives another result"),
    ],
)
def test_checks_are_not_applied_to_episodes_of_another_world(tmp_path, old, new, cause):
    days = "{start_time: '2024-09-14', end_time: '2024-09-15'}"
    call = f"{{tool: view_events_in_calendar_by_providing_time_range, args: {days}}}"
    text = edited("[play_music]", "[play_music, view_events_in_calendar_by_providing_time_range]", WITH_MEANING)
    text += f"    solution: {{turns: [{{calls: [{call}]}}], answer: Done.}}\n"
    run = evaluate("reference", suite=suite_in(tmp_path, text), out=tmp_path / "run")
    before = files(run.path)
    suite_in(tmp_path, edited(old, new, text))
    with pytest.raises(EtappError, match=cause):
        rescore(run)
    assert files(run.path) == before


def test_a_judges_marks_stay_only_while_they_belong_to_the_same_key_points(run, tmp_path):
    judged = judge_run(run, judge()).summary["judge"]
    suite_in(tmp_path, f"{WITH_MEANING}        - Suggests headphones.\n")
    added = rescore(run)
    assert added.summary["judge"] == judged and "Key points were added" in added.manifest.notes[-1]
    suite_in(tmp_path, edited("Plays something.", "Plays Bach.", WITH_MEANING))
    with pytest.warns(RunWarning, match="reworded or removed"):
        assert rescore(run).summary["judge"] is None
    assert load_run(run.path / "earlier" / "2").summary["judge"] == judged


@pytest.mark.parametrize("command", ["rescore", "judge"])
def test_a_released_run_is_marked_with_todays_suite(tmp_path, command):
    folder = shutil.copytree(RELEASED, tmp_path / "run")
    assert "say where with --suite" in str(CliRunner().invoke(app, [command, str(folder)]).exception)
    printed = CliRunner().invoke(app, [command, str(folder), "--suite", str(RELEASED_SUITE)], catch_exceptions=False)
    run, stored = load_run(folder), json.loads((RELEASED / "summary.json").read_text())
    # The stored run is incomplete, and still is.
    assert printed.exit_code == 3 and run.manifest.suite.fingerprint == load_suite(RELEASED_SUITE).fingerprint
    assert run.summary["scored"] == stored["scored"] and run.summary["judge"]["procedure"]["mean"] == 3
    assert (folder / "earlier" / "1" / "verdicts.jsonl").read_bytes() == (RELEASED / "verdicts.jsonl").read_bytes()
