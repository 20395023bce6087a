import json

import pytest

from etapp_langgraph.errors import FileError
from etapp_langgraph.results.summary import lift, summarize, wording, write_summary
from etapp_langgraph.schema.episode import ToolCall, Usage
from etapp_langgraph.schema.run import Price
from etapp_langgraph.schema.verdict import Mark
from tests.support.runs import ERROR, UNPLAYED, UNSCORED, make_run, noisy

PRICES = {"agent": Price(input=2, output=10), "judge": Price(input=1, output=1)}


def test_the_contracts_fields(tmp_path):
    summary = make_run(tmp_path, (1.0, 0.5, 0.0)).summary
    assert (summary["episodes"], summary["errors"], summary["judge"], summary["complete"]) == (20, 0, None, True)
    assert {name: score["mean"] for name, score in summary["checks"].items()} == {
        "procedure": 1,
        "personalization": 0.5,
        "proactivity": 0,
    }
    assert summary["checks"]["procedure"].keys() >= {"mean", "ci", "n", "unscored"}


def test_errors_unscored_and_unplayed_are_neither_zeros_nor_passes(tmp_path):
    checks = {0: ERROR, 1: UNPLAYED}
    judge = lambda task, *_: UNSCORED if task == 2 else 4  # noqa: E731
    summary = make_run(tmp_path, lambda task, *_: checks.get(task, 0.5), judges={"j": judge}).summary
    assert [summary[n] for n in ("planned", "episodes", "errors", "unscored", "scored")] == [20, 18, 2, 2, 14]
    assert not summary["complete"]
    assert [summary["checks"]["procedure"][n] for n in ("mean", "n", "unscored")] == [0.5, 16, 0]
    assert [summary["judge"]["procedure"][n] for n in ("mean", "n", "unscored")] == [4, 14, 2]
    assert summary["unscored_reasons"] == {"j: no valid verdict": 2}
    assert summary["error_reasons"] == {"the server is down": 2}


def test_an_episode_with_no_verdict_yet_is_unscored(tmp_path):
    run = make_run(tmp_path)
    (tmp_path / "verdicts.jsonl").unlink()
    score = summarize(run)["checks"]["procedure"]
    assert [score[n] for n in ("mean", "ci", "n", "unscored")] == [None, None, 0, 20]
    assert wording.score_text(score) == "no score"


def test_nothing_to_measure_is_not_unscored(tmp_path):
    summary = make_run(tmp_path, (None, 1.0, 1.0)).summary
    score = summary["checks"]["procedure"]
    assert [score[n] for n in ("mean", "ci", "n", "unscored", "not_applicable")] == [None, None, 0, 0, 20]
    assert summary["unscored"] == 0
    assert wording.score_text(score) == "nothing to measure"


def test_trials_are_averaged_within_a_case(tmp_path):
    outcomes = {0: [1.0, 1.0, 1.0], 1: [0.0, ERROR, ERROR]}
    run = make_run(tmp_path, lambda task, _, trial: outcomes[task][trial], tasks=2, personas=1, trials=3)
    assert [run.summary["checks"]["procedure"][n] for n in ("mean", "n", "cases")] == [0.5, 4, 2]


def test_pass_k_needs_every_check_and_every_trial(tmp_path):
    outcomes = {0: [1.0, 1.0, 1.0], 1: [1.0, 1.0, (1.0, 0.5, 1.0)], 2: [1.0, 1.0, ERROR]}
    run = make_run(tmp_path, lambda task, _, trial: outcomes[task][trial], tasks=3, personas=1, trials=3)
    assert [rate["mean"] for rate in run.summary["pass_k"].values()] == pytest.approx([5 / 6, 2 / 3, 1 / 2])
    assert run.summary["pass_k"]["3"]["cases"] == 2


def test_the_file_is_the_same_in_any_order_and_folder(tmp_path):
    options = {"judges": {"a": lambda t, p, k: (t * p + k) % 6 * 0.7, "b": 3}, "trials": 2, "personas": 4}
    for seed in (1, 2):
        make_run(tmp_path / str(seed), noisy(0), shuffle=seed, created=str(seed), **options)
    assert (tmp_path / "1/episodes.jsonl").read_bytes() != (tmp_path / "2/episodes.jsonl").read_bytes()
    assert (tmp_path / "1/summary.json").read_bytes() == (tmp_path / "2/summary.json").read_bytes()


def test_the_first_judge_is_the_judge(tmp_path):
    summary = make_run(tmp_path, judges={"z": 2, "a": 4}).summary
    assert summary["judge"]["proactivity"]["mean"] == 2
    assert summary["judges"]["a"]["proactivity"]["mean"] == 4


def test_groups_overlap(tmp_path):
    groups = make_run(tmp_path, lambda task, *_: float(task % 2)).summary["groups"]["tool category"]
    means = {label: (g["cases"], g["scores"]["checks"]["procedure"]["mean"]) for label, g in groups.items()}
    assert means == {"music": (20, 0.5), "weather": (10, 1.0)}


def test_most_missed_joins_a_points_wordings_and_its_tasks(tmp_path):
    def marks(task, persona, _):
        own = Mark(key_point=0, dimension="personalization", text=f"Volume {task}{persona}", mark=2 * task, reason="")
        shared = Mark(key_point=1, dimension="procedure", text="No stray write", mark=persona, reason="")
        return {"marks": [own, shared]}

    points = make_run(tmp_path, verdict=marks, tasks=2, personas=3).summary["most_missed"]["checks"]
    assert [(p["text"], p["missed"], p["of"], p["tasks"]) for p in points] == [
        ("No stray write", 4, 6, 2),
        ("Volume [varies]", 3, 3, 1),
    ]
    assert points[1]["examples"] == ["task-0/user-0", "task-0/user-1", "task-0/user-2"]


def test_tied_misses_come_from_different_tasks(tmp_path):
    points = make_run(tmp_path, 0.0).summary["most_missed"]["checks"][:3]
    assert len({point["request"] for point in points}) == len({point["dimension"] for point in points}) == 3


def test_retrieval_recall(tmp_path):
    hits = json.dumps({"data": [{"name": "play_music"}, {"name": "get_weather"}, {"name": "other"}]})
    episode = {
        "tool_calls": [ToolCall(name="search_tools", args={}, ok=True, result=hits)],
        "offered_tools": ["play_music", "other"],
    }
    recall = make_run(tmp_path / "r", episode=episode, settings={"setting": "retrieval"}).summary["retrieval"]
    assert (recall["found"]["mean"], recall["unlocked"]["mean"]) == (1, 0.5)
    assert make_run(tmp_path / "g", episode=episode).summary["retrieval"] is None


def usage_of(folder, *usages, **options):
    episode = lambda task, *_: {"usage": usages[task]}  # noqa: E731
    return make_run(folder, tasks=len(usages), personas=1, episode=episode, **options).summary["usage"]


def test_cache_hits_cost_nothing(tmp_path):
    half = Usage(requests=2, cached_requests=1, input_tokens=3000, output_tokens=300)
    half = half.model_copy(update={"cached_input_tokens": 1000, "cached_output_tokens": 100})
    uncounted_but_cached = Usage(requests=1, cached_requests=1, input_tokens=None, output_tokens=None)
    usage = usage_of(tmp_path, half, uncounted_but_cached, prices=PRICES)
    assert usage["cost"] == usage["agent"]["cost"] == pytest.approx((2000 * 2 + 200 * 10) / 1e6)


def test_unknown_tokens_are_not_zero(tmp_path):
    known, unknown = Usage(requests=1, input_tokens=100, output_tokens=10), Usage(requests=1, input_tokens=None)
    usage = usage_of(tmp_path, known, unknown, prices=PRICES)
    assert (usage["agent"]["input_tokens"], usage["agent"]["cost"], usage["cost"]) == (None, None, None)
    assert (usage["agent"]["input_tokens_per_episode"], usage["agent"]["episodes_without_counts"]) == (100, 1)
    assert wording.cost_text(usage) == "unknown"


def test_total_cost_needs_a_price_for_everything_paid(tmp_path):
    spent = Usage(requests=1, input_tokens=1_000_000, output_tokens=0)
    options = {"judges": {"j": 3}, "verdict": {"usage": spent}}
    assert usage_of(tmp_path / "both", spent, prices=PRICES, **options)["cost"] == 2 + 2
    assert usage_of(tmp_path / "one", spent, prices={"agent": PRICES["agent"]}, **options)["cost"] is None
    assert usage_of(tmp_path / "none", spent)["cost"] is None


def test_extras_are_added_and_never_hide_a_score(tmp_path):
    run = make_run(tmp_path)
    write_summary(run, {"spectrum": {"a": 1}, "episodes": 99})
    assert (run.summary["spectrum"], run.summary["episodes"]) == ({"a": 1}, 20)
    assert "spectrum" not in write_summary(run)


def test_lift_is_paired_and_says_what_it_left_out(tmp_path):
    own = make_run(tmp_path / "own", lambda task, *_: (task / 10, 0.5 + task / 20, 0.0))
    control = make_run(tmp_path / "control", lambda task, *_: (task / 10, task / 40, 0.0) if task else ERROR)
    found = lift(own, control)
    gain = found["checks"]["personalization"]
    assert (gain["mean"], gain["cases"], gain["left_out"]) == (pytest.approx(0.625), 18, 2)
    assert gain["beyond_noise"] and 0.5 < gain["ci"][0] < gain["mean"] < gain["ci"][1]
    assert (found["checks"]["procedure"]["mean"], found["checks"]["procedure"]["beyond_noise"]) == (0, False)
    table = next(wording.further_tables(write_summary(own, {"lift": found})))
    assert table.rows[1][-1] == "beyond noise" and "2 cases" in table.note


def test_a_score_off_the_scale_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"verdicts\.jsonl, line 1: the score 3\.0 is not between 0 and 1"):
        make_run(tmp_path, 3.0)


def test_pass_k_counts_a_missed_check_in_a_dimension_with_no_score(tmp_path):
    missed = {"key_point": 2, "dimension": "proactivity", "text": "Adds nothing", "mark": 0, "reason": "It did."}
    run = make_run(tmp_path, (1.0, 1.0, None), trials=2, verdict={"marks": [missed]})
    assert run.summary["pass_k"]["1"]["mean"] == 0
