"""Runs and suites as earlier releases stored them. The samples are scripted, and are never rewritten."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from etapp_langgraph import EtappError, compare, evaluate, judge_run, load_run, load_suite, records
from etapp_langgraph.cli.main import app
from etapp_langgraph.schema.episode import FORMAT_VERSION
from tests.support.assistant import verdict_for
from tests.support.models import ScriptedModel

SAMPLES = Path(__file__).parent
RUNS = sorted(path.parent for path in SAMPLES.glob("v*/*/run.json"))


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def holds(new, old):
    """Whether everything in `old` is still there. Later releases may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items() if key != "format_version")
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


def test_every_format_version_has_a_sample():
    assert {load_run(path).manifest.format_version for path in RUNS} == set(range(1, FORMAT_VERSION + 1))


@pytest.mark.parametrize("sample", RUNS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_run_opens_whole_and_gives_its_scores_again(sample, tmp_path):
    run = load_run(shutil.copytree(sample, tmp_path / "run"))
    for name, read in (("cases", run.cases.values()), ("episodes", run.episodes()), ("verdicts", run.verdicts())):
        assert holds([record.model_dump(mode="json") for record in read], lines(sample / f"{name}.jsonl"))
    assert holds(run.manifest.model_dump(mode="json"), json.loads((sample / "run.json").read_text()))

    stored = run.summary
    CliRunner().invoke(app, ["report", str(run.path)], catch_exceptions=False)
    assert holds(run.summary, {key: stored[key] for key in ("episodes", "errors", "checks", "judge")})
    assert (run.path / "report.html").exists()
    assert len(records(run)) == stored["episodes"]
    assert compare(sample, run.path)


def test_a_stored_run_can_be_judged_without_its_suite(tmp_path):
    judge = ScriptedModel(lambda messages: verdict_for(messages[1].text), model_name="later")
    summary = judge_run(shutil.copytree(SAMPLES / "v1" / "run", tmp_path / "run"), judge).summary
    assert [scores["procedure"]["mean"] for scores in summary["judges"].values()] == [3, 4]


def test_a_stored_suite_loads_and_its_reference_solutions_still_pass(tmp_path):
    suite = load_suite(SAMPLES / "v1" / "suite")
    assert [task.id for task in suite.tasks] == ["plan-saturday", "wind-down", "water-plants"]
    with pytest.raises(EtappError, match="there is none for plan-saturday"):
        evaluate("reference", suite=suite, out=tmp_path)
    solved = [task.id for task in suite.tasks if task.solution]
    checks = evaluate("reference", suite=suite, tasks=solved, out=tmp_path).summary["checks"]
    assert {score["mean"] for score in checks.values()} == {1}


def test_stored_scenarios_get_the_same_marks_again(tmp_path):
    run = load_run(shutil.copytree(SAMPLES / "v2" / "run", tmp_path / "run"))
    stored, again = run.summary, judge_run(run, suite=SAMPLES / "v2" / "suite.yaml").summary
    assert holds(again, {key: stored[key] for key in ("checks", "kinds", "questions", "unprompted")})


def test_a_new_run_has_the_fields_of_the_contract(tmp_path):
    evaluate("reference", limit=1, out=tmp_path)
    (episode,), (verdict,) = lines(tmp_path / "episodes.jsonl"), lines(tmp_path / "verdicts.jsonl")
    newest = SAMPLES / f"v{FORMAT_VERSION}" / "run"
    assert episode.keys() >= lines(newest / "episodes.jsonl")[0].keys()
    assert verdict.keys() >= lines(newest / "verdicts.jsonl")[0].keys()
    assert {"name", "args", "ok", "result"} <= episode["tool_calls"][0].keys()
