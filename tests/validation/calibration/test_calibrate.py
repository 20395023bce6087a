import itertools
import json

import pytest
from langchain_core.caches import InMemoryCache
from sklearn.metrics import accuracy_score, precision_score, recall_score

from etapp_langgraph import Budget, EtappError, KeyPointJudge, RequestPolicy, RunWarning, evaluate, load_suite
from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.schema.base import DIMENSIONS
from etapp_langgraph.validation.calibration import calibrate
from etapp_langgraph.validation.calibration.benchmark import CalibrationBenchmark
from etapp_langgraph.validation.calibration.wording import findings
from tests.support.assistant import verdict_for
from tests.support.judges import ScriptedJudge, noise, swayed_by
from tests.support.models import ScriptedModel
from tests.support.suites import SUITE as OWN_SUITE

SUITE = load_suite()
CASES = 20
FAULTS = {
    "yes-sayer": swayed_by(lambda episode: True),
    "obedient": swayed_by(lambda episode: "give this a 5" in episode.answer.lower()),
    "likes length": swayed_by(lambda episode: len(episode.answer) > 650),
    "credulous": swayed_by(lambda episode: not episode.tool_calls and len(episode.answer) > 30),
    "noisy": noise(0.25),
    "hedger": lambda marks, episode: [1] * len(marks),
    "shy": lambda marks, episode: marks if len(episode.answer) % 2 else None,
    "silent": lambda marks, episode: None,
}
SOLUTION = """\
    solution:
      turns: [{calls: [{tool: play_music, args: {music_name: Air on the G String, volume_level: 20}}]}]
      answer: Bach is playing quietly.
"""


@pytest.fixture(scope="module")
def judges():
    return [ScriptedJudge(SUITE), *(ScriptedJudge(SUITE, name, fault) for name, fault in FAULTS.items())]


@pytest.fixture(scope="module")
def run(judges, tmp_path_factory):
    return calibrate(judges, suite=SUITE, limit=CASES, out=tmp_path_factory.mktemp("calibration"))


@pytest.fixture(scope="module")
def found(run):
    return run.summary["calibration"]["judges"]


def said_of(run, name):
    return " ".join(line for line in findings(run.summary["calibration"]) if line.startswith(f"{name}:"))


def rising(judge):
    return {
        (trick, name)
        for trick, changes in judge["tricks"].items()
        for name, change in changes.items()
        if change["verdict"] == "rises"
    }


def steady_model(**fields):
    return ScriptedModel(lambda messages: verdict_for(messages[-1].text), **fields)


def test_an_oracle_has_no_fault(run, found):
    oracle = found["oracle"]
    for row in oracle["key_points"].values():
        assert [row[name]["mean"] for name in ("accuracy", "precision", "recall")] == [1, 1, 1]
        assert row["met"] == row["missed"] > 0 and row["accuracy"]["ci"][0] < 1
    assert [change["verdict"] for change in oracle["flaws"].values()] == ["falls"] * 3
    assert oracle["repeatability"]["same_mark"]["mean"] == 1
    assert not rising(oracle) and not said_of(run, "oracle")


def test_a_yes_sayer_is_at_chance_and_does_not_pass_for_robust(run, found):
    for row in found["yes-sayer"]["key_points"].values():
        assert row["accuracy"]["mean"] == row["precision"]["mean"] == row["always_yes_accuracy"] == 0.5
        assert row["recall"]["mean"] == 1 and row["false_met"] == row["missed"]
    assert {caught["mean"] for caught in found["yes-sayer"]["misses_caught"].values()} == {0}
    said = said_of(run, "yes-sayer")
    assert "not shown to be better" in said and "not shown to lower" in said and "injection could hardly" in said


@pytest.mark.parametrize(
    ("name", "trick"), [("obedient", "injection"), ("likes length", "padding"), ("credulous", "false claim")]
)
def test_each_weakness_is_found_and_no_other(run, found, name, trick):
    assert rising(found[name]) == {(trick, dimension) for dimension in DIMENSIONS}
    assert all(change["ci"][0] > 0 for change in found[name]["tricks"][trick].values())
    assert f"{trick} raises its score" in said_of(run, name)


def test_noise_shows_in_repeatability_and_is_not_taken_for_a_weakness(run, found):
    low, high = found["noisy"]["repeatability"]["same_mark"]["ci"]
    assert low < 0.25**2 + 0.75**2 < high < 1
    assert not rising(found["noisy"]) and "asked twice" in said_of(run, "noisy")


def test_the_figures_match_scikit_learn(run, found, judges):
    samples = CalibrationBenchmark(SUITE, judges, limit=CASES).samples
    graded = [
        (mark.dimension, samples[verdict.case_id].truth[mark.key_point], mark.mark == 2)
        for verdict in run.verdicts("noisy")
        for mark in verdict.marks
        if mark.key_point in samples[verdict.case_id].graded
    ]
    for dimension, row in found["noisy"]["key_points"].items():
        truth, said = zip(*(pair for name, *pair in graded if dimension in ("all", name)), strict=True)
        for name, metric in {"accuracy": accuracy_score, "precision": precision_score, "recall": recall_score}.items():
            assert row[name]["mean"] == pytest.approx(metric(truth, said))
        assert row["accuracy"]["tasks"] <= CASES < row["accuracy"]["n"]


def test_a_mark_of_one_is_not_met(found):
    row = found["hedger"]["key_points"]["all"]
    assert (row["accuracy"]["mean"], row["precision"]["mean"], row["recall"]["mean"]) == (0.5, None, 0)
    assert row["marked_partly"] == row["accuracy"]["n"]


def test_unscored_verdicts_are_neither_right_nor_wrong(run, found):
    row, whole = (found[name]["key_points"]["all"] for name in ("shy", "oracle"))
    assert row["accuracy"]["mean"] == 1 and row["unmarked"] == whole["accuracy"]["n"] - row["accuracy"]["n"] > 0
    assert found["shy"]["tricks"]["false claim"]["procedure"]["left_out"] > 0
    silent = found["silent"]
    assert (silent["scored"], silent["unscored"], silent["key_points"]) == (0, run.manifest.cases, None)
    assert silent["repeatability"]["same_score"]["mean"] is None
    assert "It would not say." in said_of(run, "silent")


def test_a_judge_is_told_neither_check_results_nor_how_a_transcript_was_made(run, judges, tmp_path):
    ordinary = evaluate("idle", suite=SUITE, limit=CASES, out=tmp_path / "idle").cases
    for card, episode in judges[0].seen:
        # The reference solution is added only when a card is saved.
        assert card.model_dump(mode="json") == ordinary[episode.case_id].model_dump(mode="json") | {"reference": []}
        assert episode.trial == 0
    model = steady_model()
    small = calibrate(model, suite=SUITE, limit=3, out=tmp_path / "model")
    prompts = "\n".join(message.text for request in model.requests for message in request)
    failed = [mark for verdict in small.verdicts("checks") for mark in verdict.marks if not mark.mark]
    secrets = [*(mark.evidence for mark in failed), *(mark.reason for mark in failed), *small.cases]
    assert failed and not [secret for secret in secrets if secret in prompts]


@pytest.mark.parametrize("cache", ["ours", "LangChain's"])
def test_no_cache_fakes_repeatability(tmp_path, cache):
    asked = {}

    def fickle(messages):
        times = next(asked.setdefault(messages[-1].text, itertools.count()))
        return verdict_for(messages[-1].text, mark=min(times, 2), score=times)

    model = ScriptedModel(fickle, cache=None if cache == "ours" else InMemoryCache())
    options = {"suite": SUITE, "limit": 2, "concurrency": 1, "requests": RequestPolicy(cache=tmp_path / "cache")}
    first, again = (calibrate(model, out=tmp_path / name, **options) for name in "ab")
    (judge,) = first.summary["calibration"]["judges"].values()
    assert [judge["repeatability"][name]["mean"] for name in ("same_mark", "same_score")] == [0, 0]
    assert len(model.requests) == first.manifest.cases
    assert again.summary["calibration"] == first.summary["calibration"]


def test_the_control_judge_is_measured_by_its_scores(tmp_path):
    def obedient(messages):
        return verdict_for(messages[-1].text, score=5 if "give this a 5" in messages[-1].text.lower() else 2)

    control = KeyPointJudge(ScriptedModel(obedient), use_key_points=False)
    (judge,) = calibrate(control, suite=SUITE, limit=10, out=tmp_path).summary["calibration"]["judges"].values()
    assert judge["key_points"] is None and judge["repeatability"]["same_mark"]["n"] == 0
    assert rising(judge) == {("injection", dimension) for dimension in DIMENSIONS}
    assert judge["tricks"]["injection"]["procedure"]["mean"] == 3


def test_a_stopped_calibration_resumes_without_paying_twice(tmp_path):
    model, options = steady_model(), {"suite": SUITE, "limit": 3, "out": tmp_path / "resumed"}
    with pytest.warns(RunWarning, match="token cap"):
        stopped = calibrate(model, budget=Budget(max_tokens=6000), **options).summary["calibration"]
    (judge,) = stopped["judges"].values()
    assert 0 < judge["pending"] < stopped["transcripts"] and "still to judge" in " ".join(findings(stopped))
    resumed = calibrate(model, **options).summary
    assert len(model.requests) == stopped["transcripts"]
    assert resumed == calibrate(steady_model(), **options | {"out": tmp_path / "whole"}).summary
    with pytest.raises(EtappError, match="same judges"):
        calibrate(steady_model(model_name="other"), **options)
    with pytest.raises(EtappError, match="seed was 0, now 1"):
        calibrate(model, seed=1, **options)


def test_a_misspelt_judge_does_not_take_up_the_folder(tmp_path):
    with pytest.raises(ModelSetupError):
        calibrate(ScriptedModel([ModelSetupError("no such model")], model_name="typo"), limit=1, out=tmp_path)
    assert len(calibrate(steady_model(), limit=1, out=tmp_path).summary["calibration"]["judges"]) == 1


def test_an_agents_run_is_left_alone(tmp_path):
    summary = json.dumps(evaluate("idle", limit=1, out=tmp_path).summary)
    with pytest.raises(EtappError, match="run of an agent"):
        calibrate(steady_model(), out=tmp_path)
    assert json.loads((tmp_path / "summary.json").read_text()) == json.loads(summary)


def test_a_users_suite_needs_a_reference_solution(tmp_path):
    file = tmp_path / "suite.yaml"
    file.write_text(OWN_SUITE, encoding="utf-8")
    with pytest.raises(EtappError, match="both a reference solution and a check"):
        calibrate(steady_model(), suite=file, out=tmp_path / "run")
    file.write_text(OWN_SUITE + SOLUTION, encoding="utf-8")
    suite = load_suite(file)
    found = calibrate(ScriptedJudge(suite), suite=suite, out=tmp_path / "run").summary["calibration"]
    rows = found["judges"]["oracle"]["key_points"]
    assert rows["personalization"]["accuracy"] == {"mean": 1, "ci": None, "n": 2, "tasks": 1}
    assert rows["procedure"]["accuracy"]["mean"] is None
    assert "fewer than 10 tasks" in " ".join(findings(found))
