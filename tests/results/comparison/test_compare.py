import json

import pytest

from etapp_langgraph import evaluate
from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.compare import compare
from etapp_langgraph.results.comparison.wording import markdown, runs_table
from etapp_langgraph.schema.episode import Usage
from tests.support.models import ScriptedModel
from tests.support.runs import CRASH, ERROR, UNSCORED, make_run, noisy


def only_pair(tmp_path, first, second, **options):
    (pair,) = compare(make_run(tmp_path / "a", first, **options), make_run(tmp_path / "b", second, **options))["pairs"]
    return pair


def test_a_real_difference_is_called_one(tmp_path):
    pair = only_pair(tmp_path, noisy(1), 1.0, tasks=30, personas=4)
    assert pair["beyond_noise"]
    assert pair["conclusion"] == (
        "A real difference, beyond noise: b is better than a on Procedure, Personalization and Proactivity."
    )


def test_runs_of_one_noisy_agent_are_no_difference(tmp_path):
    runs = [make_run(tmp_path / str(seed), noisy(seed), tasks=30, personas=4) for seed in range(4)]
    pairs = compare(*runs, all_pairs=True)["pairs"]
    assert len(pairs) == 6
    assert all(pair["conclusion"].startswith("No difference beyond noise") for pair in pairs)


def test_gains_and_losses_are_both_named(tmp_path):
    pair = only_pair(tmp_path, 0.5, (1.0, 0.5, 0.0))
    assert pair["conclusion"].endswith("b is better than a on Procedure, and worse than a on Proactivity.")


def test_many_personas_on_a_few_tasks_prove_nothing(tmp_path):
    pair = only_pair(tmp_path, 0.0, 1.0, tasks=3, personas=16)
    difference = pair["differences"]["checks"]["procedure"]
    assert not pair["beyond_noise"] and "too few tasks (3 tasks)" in pair["conclusion"]
    assert difference["mean"] == 1 and difference["ci"][0] < 0


def test_identical_runs(tmp_path):
    run = make_run(tmp_path / "a", noisy(1))
    assert (
        compare(run, run.path)["pairs"][0]["conclusion"]
        == "No difference: a (2) and a score the same on 20 paired cases."
    )


def test_cases_that_are_scored_on_different_dimensions_all_count_as_paired(tmp_path):
    def scores(task, *_):
        return (1.0, None, None) if task == 0 else (None, 0.5, None)

    assert only_pair(tmp_path, scores, scores)["conclusion"].endswith("score the same on 20 paired cases.")


def test_only_what_both_scored_is_paired(tmp_path):
    pair = only_pair(
        tmp_path,
        lambda task, *_: {0: ERROR, 1: 0.0}.get(task, 0.5),
        lambda task, *_: {0: 1.0, 1: UNSCORED}.get(task, 0.5),
    )
    difference = pair["differences"]["checks"]["procedure"]
    assert [difference[n] for n in ("mean", "before", "after", "cases", "left_out")] == [0, 0.5, 0.5, 16, 4]
    assert [warning.partition(".")[0] for warning in pair["warnings"]] == [
        "Left out of a's 20 episodes: 2 failed",
        "Left out of b's 20 episodes: 2 unscored",
    ]


def test_warns_of_other_suites_cases_and_judges(tmp_path):
    first = make_run(tmp_path / "a", judges={"one": 3})
    second = make_run(tmp_path / "b", judges={"two": 5}, tasks=8, fingerprint="beef")
    (pair,) = compare(first, second)["pairs"]
    assert [w.partition(":")[0] for w in pair["warnings"]] == [
        "The suites differ",
        "The case sets differ",
        "The judges differ",
    ]
    assert list(pair["differences"]) == ["checks"]


def test_no_shared_case_is_not_called_no_difference(tmp_path):
    assert only_pair(tmp_path, ERROR, 1.0)["conclusion"].startswith("Nothing to compare")


def test_cases_and_key_points_that_moved(tmp_path):
    after = {(2, 0): (1.0, 1.0, 1.0), (2, 1): (0.0, 1.0, 1.0), (5, 1): (0.0, 0.0, 0.0)}
    pair = only_pair(tmp_path, (0.0, 0.0, 1.0), lambda task, persona, _: after.get((task, persona), (0.0, 0.0, 1.0)))
    assert [case["case_id"] for case in pair["cases"]["better"]] == ["task-2/user-0", "task-2/user-1"]
    assert pair["cases"]["worse"] == [{"case_id": "task-5/user-1", "change": pytest.approx(-1 / 3)}]
    best, (worst,) = pair["key_points"]["better"][0], pair["key_points"]["worse"]
    assert (best["text"], best["before"], best["after"]) == ("Minds personalization in task 2", 0, 1)
    assert (worst["text"], worst["cases"]) == ("Minds proactivity in task 5", {"task-5/user-1": 2})


def test_tokens_pass_k_and_files(tmp_path):
    def run(name, tokens):
        usage = Usage(requests=1, input_tokens=tokens, output_tokens=100)
        return make_run(tmp_path / name / "run", noisy(name), trials=2, episode={"usage": usage})

    result = compare(run("all", 3900), run("needed", 2900), run("quiet", None), out=tmp_path / "out")
    assert [pair["tokens"] and pair["tokens"]["mean"] for pair in result["pairs"]] == [-1000, None]
    assert [row[0] for row in runs_table(result).rows] == ["all/run", "needed/run", "quiet/run"]
    assert json.loads((tmp_path / "out/compare.json").read_text()) == result
    text = (tmp_path / "out/compare.md").read_text()
    assert "4,000 to 3,000" in text and "-25%" in text and "pass^2" in text
    assert "| quiet/run | unknown | unknown |" in text
    assert result["pairs"][0]["conclusion"] in (tmp_path / "out/compare.html").read_text()


def test_refuses_one_run_and_other_benchmarks(tmp_path):
    run = make_run(tmp_path / "a")
    with pytest.raises(EtappError, match="at least two"):
        compare(run)
    with pytest.raises(EtappError, match="no score in common"):
        compare(run, make_run(tmp_path / "b", dimensions=("app",), benchmark="toolspectrum"))


def test_the_reference_agent_beats_the_baseline_on_the_bundled_suite(tmp_path):
    runs = [evaluate(agent, limit=20, out=tmp_path / agent) for agent in ("baseline", "reference")]
    (pair,) = compare(*runs)["pairs"]
    assert [difference["verdict"] for difference in pair["differences"]["checks"].values()] == ["better"] * 3
    assert pair["warnings"] == pair["cases"]["worse"] == []


def test_runs_of_one_benchmark_may_lack_a_dimension(tmp_path):
    dimensions = {"some": ("app",), "more": ("app", "refusal_recall")}
    runs = [make_run(tmp_path / name, dimensions=d, benchmark="toolspectrum") for name, d in dimensions.items()]
    for order in (runs, runs[::-1]):
        table = runs_table(compare(*order, out=tmp_path / "out"))
        assert table.columns[-1] == "Refusal recall"
        assert {row[0]: row[-1][:4] for row in table.rows} == {"some": "–", "more": "1.00"}


@pytest.mark.parametrize(("second", "verdict", "sign"), [(0.75, "better", 1), (0.25, "worse", -1)])
def test_the_same_change_on_every_task_is_beyond_noise(tmp_path, second, verdict, sign):
    difference = only_pair(tmp_path, 0.5, second, tasks=10)["differences"]["checks"]["procedure"]
    assert difference["verdict"] == verdict
    unseen = 1 - 0.05 ** (1 / 10)
    assert difference["ci"] == pytest.approx(sorted([sign * (0.25 - unseen * 0.5), sign * (0.25 + unseen * 0.75)]))


def test_a_dimension_with_too_few_tasks_is_not_passed_off_as_no_difference(tmp_path):
    pair = only_pair(
        tmp_path,
        lambda task, *_: (0.5, 0.5, 0.0 if task < 3 else None),
        lambda task, *_: (0.5, 0.5, 1.0 if task < 3 else None),
    )
    assert pair["conclusion"].endswith("Too few tasks to tell on Proactivity.")


def test_the_conclusion_names_a_win_rate_that_is_beyond_noise(tmp_path):
    def prefers_the_new(messages):
        text = messages[1].text
        pick = "A" if text.index("New answer") < text.index("Old answer") else "B"
        return json.dumps(dict.fromkeys(("procedure", "personalization", "proactivity", "overall"), pick))

    runs = [make_run(tmp_path / name, personas=1, episode={"answer": f"{name} answer"}) for name in ("Old", "New")]
    (pair,) = compare(*runs, judge=ScriptedModel(prefers_the_new))["pairs"]
    assert pair["conclusion"].endswith("the same on 10 paired cases. By win rate, New is better overall.")


def test_a_list_of_runs_is_refused_with_the_right_call(tmp_path):
    with pytest.raises(EtappError, match=r"compare\(\*runs\)"):
        compare([tmp_path, tmp_path])


def verdicts(pair):
    return {difference["verdict"] for difference in pair["differences"]["checks"].values()}


@pytest.mark.parametrize("survivors", [0.5, 0.6], ids=["equal", "better"])
@pytest.mark.parametrize("crashing_first", [False, True])
def test_no_verdict_stands_that_crashes_could_overturn(tmp_path, survivors, crashing_first):
    runs = [0.5, lambda task, *_: CRASH if task < 12 else survivors]
    pair = only_pair(tmp_path, *(runs[::-1] if crashing_first else runs), tasks=24)
    assert verdicts(pair) == {"depends on crashes"} and not pair["beyond_noise"]
    assert "crashed or timed out in 24 episodes" in pair["conclusion"]
    assert "No difference" not in pair["conclusion"]


def test_the_conclusion_gives_the_result_with_crashes_as_zero(tmp_path):
    pair = only_pair(tmp_path, 0.5, CRASH)
    assert pair["differences"]["checks"]["procedure"]["crashes_as_zero"]["mean"] == -0.5
    assert "With crashes counted as zero, b is worse than a on Procedure" in pair["conclusion"]


def test_crashing_only_where_the_score_was_zero_is_not_called_equal(tmp_path):
    pair = only_pair(tmp_path, lambda t, *_: float(t > 11), lambda t, *_: 1.0 if t > 11 else CRASH, tasks=24)
    assert verdicts(pair) == {"depends on crashes"}


@pytest.mark.parametrize(("second", "verdict"), [(1.0, "better"), (0.5, "within noise")])
def test_a_crash_that_changes_no_verdict_is_still_named(tmp_path, second, verdict):
    pair = only_pair(tmp_path, 0.5, lambda task, *_: second if task else CRASH, tasks=24)
    assert verdicts(pair) == {verdict}
    assert pair["conclusion"].endswith("The agent of b crashed or timed out in 2 episodes.")


def test_every_differing_setting_is_named(tmp_path):
    first = make_run(tmp_path / "a", settings={"agent": "fc", "preferences": "none", "limits": {"max_turns": 5}})
    second = make_run(tmp_path / "b", settings={"agent": "react", "preferences": "all", "limits": {"max_turns": 9}})
    result = compare(first, second)
    assert [each["name"] for each in result["pairs"][0]["settings"]] == ["agent", "preferences", "limits.max_turns"]
    for change in ('agent was "fc", now "react"', 'preferences was "none", now "all"', "max_turns was 5, now 9"):
        assert change in markdown(result)


@pytest.mark.parametrize("other", [{"checks_version": 2}, {"settings": {"reader": {"name": "local"}}}])
def test_runs_with_other_checks_get_no_verdict_from_them(tmp_path, other):
    runs = make_run(tmp_path / "a", 0.0, judges={"j": 1}), make_run(tmp_path / "b", judges={"j": 5}, **other)
    (pair,) = compare(*runs)["pairs"]
    assert verdicts(pair) == {"checks differ"} and pair["differences"]["j"]["procedure"]["verdict"] == "better"
    assert "etapp rescore" in pair["conclusion"] and "etapp rescore" in pair["warnings"][0]


def test_changed_and_added_cases_are_left_out_and_named(tmp_path):
    first = make_run(tmp_path / "a", tasks=9, card={"fingerprint": "old"})
    second = make_run(
        tmp_path / "b",
        lambda task, *_: float(0 < task < 9),
        card=lambda task, *_: {"fingerprint": "old" if task else "new"},
    )
    (pair,) = compare(first, second)["pairs"]
    assert pair["conclusion"].endswith("score the same on 16 paired cases.")
    assert pair["left_out"] == {
        "changed": ["task-0/user-0", "task-0/user-1"],
        "only_before": [],
        "only_after": ["task-9/user-0", "task-9/user-1"],
    }
    assert pair["cases"]["worse"] == pair["key_points"]["worse"] == []


def test_each_split_is_compared_apart(tmp_path):
    def card(task, *_):
        return {"groups": {"split": ("unseen-tasks" if task < 10 else "in-domain",)}}

    first = make_run(tmp_path / "a", 0.5, tasks=20, card=card)
    result = compare(first, make_run(tmp_path / "b", lambda task, *_: 0.5 if task < 10 else 1.0, tasks=20, card=card))
    assert list(result["pairs"][0]["splits"]) == ["in-domain", "unseen-tasks"]
    assert "| in-domain | Procedure | 20 | 0.50 | 1.00 | +0.50 [+0.24, +0.63] | better |" in markdown(result)
    assert "| unseen-tasks | Procedure | 20 | 0.50 | 0.50 | +0.00 [-0.26, +0.26] | within noise |" in markdown(result)
