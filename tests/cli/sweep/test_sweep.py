import json
from collections import Counter

import pytest
from typer.testing import CliRunner

from etapp_langgraph import EtappError, evaluate, load_model, load_run
from etapp_langgraph.cli.main import app
from tests.support.assistant import respond, saved
from tests.support.server import Fault, ScriptedServer

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


@pytest.fixture
def server():
    with ScriptedServer(respond) as running:
        yield running


def sweep(*args):
    return CliRunner().invoke(app, ["sweep", *map(str, args)], catch_exceptions=False)


def two_models(server, *more):
    return ["--model", "openai:a", "--model", "openai:b", "--base-url", server.url, "--out", "out", "--json", *more]


def from_file(tmp_path, text, *more):
    (tmp_path / "sweep.yaml").write_text(text)
    return sweep("sweep.yaml", *more)


def names(result):
    return [run["name"] for run in json.loads(result.stdout)["runs"]]


def tokens(folder):
    runs = [load_run(path.parent) for path in folder.rglob("run.json")]
    return [episode.usage.input_tokens + episode.usage.output_tokens for run in runs for episode in run.episodes()]


def test_each_combination_is_the_run_that_eval_makes_and_all_are_compared(server, tmp_path):
    grid = ["--agent", "baseline", "--agent", "fc", "--preferences", "all", "--preferences", "none"]
    done = sweep(*two_models(server, *grid, "--limit", 2, "--trials", 2))
    model = load_model("openai:b", base_url=server.url)
    alone = evaluate("fc", model=model, preferences="none", limit=2, trials=2, out="alone")

    result = json.loads(done.stdout)
    expected = [f"{agent}_given_{mode}" for agent in ("baseline", "fc_a", "fc_b") for mode in ("all", "none")]
    assert (done.exit_code, names(done)) == (0, expected)
    assert result["runs"][-1]["summary"] == alone.summary
    assert saved(tmp_path / "out" / expected[-1], "episodes") == saved(alone.path, "episodes")
    assert [pair["after"] for pair in result["comparison"]["pairs"]] == expected[1:]
    assert result["comparison"] == json.loads((tmp_path / "out" / "compare.json").read_text())


def test_a_sweep_that_grows_pays_only_for_its_new_runs(server):
    first = sweep("--model", "openai:a", "--base-url", server.url, "--limit", 2, "--out", "out")
    assert first.exit_code == 0 and "Report: out/fc_a_given_needed" in first.stdout
    server.requests.clear()
    estimate = json.loads(sweep(*two_models(server, "--limit", 2, "--dry-run")).stdout)
    assert [run["episodes"] for run in estimate["runs"]] == [0, 2] and not server.requests

    assert sweep(*two_models(server, "--limit", 2)).exit_code == 0
    assert Counter(request["model"] for request in server.requests) == {"b": 2 * 3}


def test_one_cap_covers_the_whole_sweep_over_its_resumptions(server, tmp_path):
    command = two_models(server, "--model", "openai:c", "--limit", 6)
    sweep(*command, "--out", "whole")
    spent = tokens(tmp_path / "whole")
    cap = sum(spent) // 2

    capped = sweep(*command, "--max-tokens", cap)
    assert capped.exit_code == 3
    assert [run["finished"] for run in json.loads(capped.stdout)["runs"]] == [True, False, False]
    assert cap <= sum(tokens(tmp_path / "out")) <= cap + 2 * max(spent)
    assert not (tmp_path / "out" / "fc_c_given_needed").exists()
    server.requests.clear()
    assert sweep(*command, "--max-tokens", cap).exit_code == 3 and not server.requests
    assert sweep(*command, "--max-tokens", cap * 3).exit_code == 0
    assert (tmp_path / "out" / "compare.json").read_text() == (tmp_path / "whole" / "compare.json").read_text()


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--agent", "fc", "--agent", "raect"], "Did you mean 'react'"),
        (["--setting", "given", "--setting", "gven"], "gven"),
        (["--model", "gpt-4o"], "not a model spec"),
        (["--model", "openai:A"], "share the folder"),
        (["--agent", "idle"], "this sweep has none of them"),
        (["--fail-under", "manners=1"], "manners"),
    ],
)
def test_a_mistake_in_any_run_stops_the_sweep_before_the_first(server, tmp_path, more, cause):
    with pytest.raises(EtappError, match=cause):
        sweep(*two_models(server, "--limit", 1, *more))
    assert not server.requests and not (tmp_path / "out").exists()


def test_a_later_folder_with_other_settings_or_a_later_bad_key_is_found_first(server, tmp_path):
    sweep("--model", "openai:b", "--base-url", server.url, "--limit", 1, "--out", "out")
    server.requests.clear()
    with pytest.raises(EtappError, match=r"fc_b_given_needed holds a run with other settings: limit was 1, now 2"):
        sweep(*two_models(server, "--limit", 2))
    with ScriptedServer(respond, models=Fault.bad_key()) as locked, pytest.raises(EtappError, match="openai:b at"):
        from_file(
            tmp_path, f"base_url: {server.url}\nmodels:\n- openai:a\n- {{model: 'openai:b', base_url: '{locked.url}'}}"
        )
    assert not server.requests


def test_gates_apply_to_every_run_and_the_table_names_each():
    done = sweep("--agent", "reference", "--agent", "idle", "--limit", 3, "--fail-under", "procedure=0.9")
    assert done.exit_code == 1
    assert (done.stderr.count("Gate passed"), done.stderr.count("Gate FAILED")) == (1, 1)
    assert "reference_given_needed" in done.stdout and "idle_given_needed" in done.stdout


def test_a_file_sets_each_model_apart_and_a_flag_overrides_it(server, tmp_path):
    text = f"""
        base-url: {server.url}
        model_options: {{seed: 7}}
        models:
          - {{model: "openai:m", name: cold, price: [1, 2]}}
          - model: openai:m
            name: warm
            options: {{temperature: 0.7, stop: [END]}}
            price: {{output: 20, input: 10}}
        Settings: ALL
        preferences: none
        limit: 1
        trials: 3
        out: out
    """
    done = from_file(tmp_path, text, "--trials", 1, "--json")

    assert names(done) == ["fc_cold_all_none", "fc_warm_all_none"]
    sent = Counter((request["temperature"], request["seed"], str(request.get("stop"))) for request in server.requests)
    assert sent == {(0, 7, "None"): 3, (0.7, 7, "['END']"): 3}
    prices = [load_run(tmp_path / "out" / name).manifest.prices["agent"] for name in names(done)]
    assert [(price.input, price.output) for price in prices] == [(1, 2), (10, 20)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("trails: 2", "Did you mean 'trials'"),
        ("trials: 0", "at least 1"),
        ("trials: 1.5", "whole number"),
        ("trials: [1, 2]", "takes one value"),
        ("settings: [given, retreival]", "Did you mean 'retrieval'"),
        ("settings: []", "lists nothing"),
        ("tasks: snack, restock", "in brackets"),
        ("tasks: [snak]", "snack"),
        ("methods: [fc]", "repeats the key on line 1"),
        ("price: cheap", "two numbers"),
        ("rpm: -1", "Requests per minute"),
        ("models: [{name: mine}]", "needs its spec"),
        ("model_options: {api_key: hunter2}", "through the environment"),
    ],
)
def test_a_mistake_in_a_file_names_its_line(tmp_path, line, cause):
    with pytest.raises(EtappError, match=rf"^sweep\.yaml, line 3: .*{cause}"):
        from_file(tmp_path, f"agents: [idle]\nlimit: 1\n{line}\n")


def test_a_models_price_is_not_taken_for_the_judges(server, tmp_path):
    text = f"model: {{model: 'openai:m', price: '1,2'}}\njudge: openai:j\nbase_url: {server.url}\n"
    with pytest.raises(EtappError, match="give judge_price"):
        from_file(tmp_path, text, "--judge-base-url", server.url, "--dry-run")
