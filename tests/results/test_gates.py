import pytest

from etapp_langgraph.errors import EtappError
from etapp_langgraph.results.gates import Gate, check_gates, parse_gates
from tests.support.runs import CRASH, ERROR, UNPLAYED, UNSCORED, make_run, noisy


def passed(run, **gates):
    return [result.passed for result in check_gates(run, **gates)]


def test_gates_name_their_scorer():
    texts = ["Personalization = 0.6", "judge.proactivity=3", "gpt-4.1.procedure=4.5"]
    assert parse_gates(texts, judges=["local", "gpt-4.1"]) == (
        Gate("checks", "personalization", 0.6),
        Gate("local", "proactivity", 3),
        Gate("gpt-4.1", "procedure", 4.5),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.6", "Write proactivity=0.6"),
        ("procedure=nan", "Cannot read"),
        ("procedure=", "Cannot read"),
        ("personalisation=0.6", "Did you mean 'personalization'"),
        ("procedure=3", "write judge.procedure=3"),
        ("procedure=-1", "from 0 to 1"),
        ("judge.procedure=3", "no model judge"),
    ],
)
def test_bad_gates_say_what_to_write(text, message):
    with pytest.raises(EtappError, match=message):
        parse_gates([text], judges=[])


def test_thresholds(tmp_path):
    run = make_run(tmp_path, 0.7, judges={"j": 3})
    gates = ["procedure=0.7", "procedure=0.71", "judge.procedure=3", "j.procedure=3.1"]
    assert passed(run, fail_under=gates) == [True, False, True, False]


def test_a_near_miss_does_not_read_as_the_threshold(tmp_path):
    assert check_gates(make_run(tmp_path, 0.59996), fail_under=["procedure=0.6"])[0].message == "0.59996 is under 0.6"


@pytest.mark.parametrize("gap", [ERROR, UNSCORED, UNPLAYED])
def test_gaps_count_as_the_worst_score(tmp_path, gap):
    run = make_run(tmp_path / "run", lambda task, _, trial: gap if task < 4 and trial else 1.0, trials=2)
    assert run.summary["checks"]["procedure"]["mean"] == 1
    assert passed(run, fail_under=["procedure=0.8", "procedure=0.81"]) == [True, False]
    assert passed(run, baseline=make_run(tmp_path / "saved", trials=2).path) == [False] * 3


@pytest.mark.parametrize("checks", [ERROR, (None, 1.0, 1.0)])
def test_a_dimension_with_no_score_fails_even_a_gate_of_zero(tmp_path, checks):
    assert passed(make_run(tmp_path, checks), fail_under=["procedure=0"]) == [False]


def test_regression_passes_noise_and_fails_a_real_drop(tmp_path):
    size = {"tasks": 50, "personas": 8}
    saved = make_run(tmp_path / "saved", noisy(1), **size).path
    assert passed(make_run(tmp_path / "again", noisy(3), **size), baseline=saved) == [True] * 3
    assert passed(make_run(tmp_path / "worse", noisy(3, skill=0.3), **size), baseline=saved) == [False] * 3


def test_a_small_drop_is_noise_unless_max_drop_is_set(tmp_path):
    saved = make_run(tmp_path / "saved").path
    run = make_run(tmp_path / "run", lambda task, *_: (1.0 if task else 0.5, 1.0, 1.0))
    assert passed(run, baseline=saved) == [True] * 3
    assert "set --max-drop 0" in check_gates(run, baseline=saved)[0].message
    assert passed(run, baseline=saved, max_drop=0) == [False, True, True]
    assert passed(run, baseline=saved, max_drop=0.05) == [True] * 3
    assert passed(run, baseline=saved, max_drop=0.04)[0] is False


def test_a_baselines_gaps_never_help(tmp_path):
    saved = make_run(tmp_path / "saved", lambda task, *_: ERROR if task < 5 else 0.5).path
    assert passed(make_run(tmp_path / "run", 0.5), baseline=saved) == [False] * 3


def test_regression_skips_only_what_neither_run_can_measure(tmp_path):
    saved = make_run(tmp_path / "saved", (None, 1.0, 1.0), judges={"j": 3}).path
    results = check_gates(make_run(tmp_path / "run", (None, 1.0, 1.0), judges={"j": UNSCORED}), baseline=saved)
    assert {result.name: result.passed for result in results} == {
        "checks.personalization": True,
        "checks.proactivity": True,
        "j.procedure": False,
        "j.personalization": False,
        "j.proactivity": False,
    }


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ({"fingerprint": "beef"}, "suites differ"),
        ({"tasks": 9}, "case sets differ"),
        ({"judges": {"j": 3}}, "judges differ"),
        ({"dimensions": ("app",), "benchmark": "other"}, "benchmarks differ"),
        ({"checks": ERROR}, "no scored episode"),
    ],
)
def test_regression_refuses_runs_that_are_not_comparable(tmp_path, saved, message):
    with pytest.raises(EtappError, match=message):
        check_gates(make_run(tmp_path / "run"), baseline=make_run(tmp_path / "saved", **saved).path)


def test_a_run_is_not_its_own_baseline(tmp_path):
    with pytest.raises(EtappError, match="this run itself"):
        check_gates(make_run(tmp_path), baseline=tmp_path)


@pytest.mark.parametrize(("tasks", "warned"), [(6, True), (40, False)])
def test_a_regression_gate_says_when_it_has_too_few_cases_to_rely_on(tmp_path, tasks, warned):
    old = make_run(tmp_path / "old", lambda task, *_: float(task > 0), tasks=tasks, personas=1)
    new = make_run(tmp_path / "new", lambda task, *_: float(task == 0), tasks=tasks, personas=1)
    assert {"set --max-drop" in result.message for result in check_gates(new, baseline=old)} == {warned}
    assert not any(result.passed for result in check_gates(new, baseline=old))


def test_a_drop_on_one_task_fails_if_its_personas_all_show_it(tmp_path):
    run = make_run(tmp_path / "run", lambda task, *_: (float(task > 0), 1.0, 1.0), personas=8)
    assert passed(run, baseline=make_run(tmp_path / "saved", personas=8)) == [False, True, True]


def test_each_further_score_makes_the_test_stricter(tmp_path):
    def outcome(name, **judges):
        run = make_run(tmp_path / name, lambda task, *_: float(task > 6), personas=1, judges=judges)
        return passed(run, baseline=make_run(tmp_path / f"{name}-saved", personas=1, judges=judges))[0]

    # Seven cases down has p = 1/128, which is under 0.025 / 3 and over 0.025 / 6.
    assert (outcome("alone"), outcome("judged", j=3)) == (False, True)


def test_crashing_on_hard_cases_passes_no_gate(tmp_path):
    saved = make_run(tmp_path / "saved", lambda task, *_: 0.25 if task < 5 else 1.0)
    run = make_run(tmp_path / "run", lambda task, *_: CRASH if task < 5 else 1.0)
    results = check_gates(run, fail_under=["procedure=0.6"], baseline=saved)
    assert not any(result.passed for result in results)
    assert all("crashes and timeouts count as 0: 10" in result.message for result in results)


def test_a_baselines_crashes_hide_no_drop_on_its_other_cases(tmp_path):
    saved = make_run(tmp_path / "saved", lambda task, *_: CRASH if task < 5 else 1.0)
    run = make_run(tmp_path / "run", lambda task, *_: 1.0 if task < 5 else 0.5)
    assert passed(run, baseline=saved) == passed(run, baseline=saved, max_drop=0.1) == [False] * 3


def test_an_agent_that_crashes_as_often_as_before_is_no_regression(tmp_path):
    saved = make_run(tmp_path / "saved", lambda task, *_: CRASH if task < 5 else 0.5)
    assert passed(make_run(tmp_path / "run", lambda task, *_: CRASH if task > 4 else 0.5), baseline=saved) == [True] * 3


def test_every_differing_setting_is_named(tmp_path):
    saved = make_run(tmp_path / "saved", settings={"preferences": "none", "model": {"name": "a", "temperature": 0}})
    run = make_run(tmp_path / "run", trials=2, settings={"model": {"name": "a", "temperature": 0.7}})
    for result in check_gates(run, baseline=saved):
        assert result.message.endswith(
            'preferences was "none", now not set; model.temperature was 0, now 0.7; trials was 1, now 2.'
        )


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        ({"checks_version": 2}, "version 2 against 1"),
        ({"settings": {"reader": {"name": "r"}}}, "reader r against none"),
    ],
)
def test_a_baseline_with_other_checks_is_refused_with_the_remedy(tmp_path, saved, named):
    with pytest.raises(EtappError, match=f"{named}.*etapp rescore"):
        check_gates(make_run(tmp_path / "run"), baseline=make_run(tmp_path / "saved", **saved))


def test_an_edited_suite_is_gated_on_its_unchanged_cases(tmp_path):
    saved = make_run(tmp_path / "saved", card={"fingerprint": "old"}, tasks=8)

    def edited(name, checks, changed):
        def card(task, *_):
            return {"fingerprint": "new" if task < changed else "old"}

        return make_run(tmp_path / name, checks, card=card, fingerprint="beef")

    results = check_gates(edited("run", lambda task, *_: float(0 < task < 8), 1), baseline=saved, max_drop=0)
    assert all(result.passed and "on 14 cases" in result.message for result in results)
    assert results[0].note.endswith("Left out: 2 that changed (task-0); 4 only in this run (task-8, task-9).")
    assert passed(edited("worse", 0.0, 1), baseline=saved) == [False] * 3
    with pytest.raises(EtappError, match="0 cases in both"):
        check_gates(edited("other", 1.0, 10), baseline=saved)
