import csv
import json
from collections import Counter

import pytest
from typer.testing import CliRunner

from etapp_langgraph import EtappError, compare, evaluate, load_model, load_run
from etapp_langgraph.cli.experiments import command
from etapp_langgraph.cli.main import app
from etapp_langgraph.tools.embeddings import SentenceEmbeddings
from tests.support import assistant
from tests.support.contexts import WordEmbeddings
from tests.support.server import Fault, ScriptedServer
from tests.support.small_release import write_release

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

PREFERENCES = ["--experiment", "preferences", "--limit", 3]


def respond(request):
    if assistant.is_judging(request) or request.get("tools"):
        return assistant.respond(request)
    if "You act for one user" in request["messages"][0]["content"]:
        return '{"app": "Owlbite", "api": "order_meal", "params": {"portions": 3}}'
    return "Thought: Nothing is needed.\nFinal Answer: In text."


@pytest.fixture
def server():
    with ScriptedServer(respond) as running:
        yield running


def experiments(server, *args, typed=None):
    words = ["experiments", "--model", "openai:m", "--base-url", server.url, "--out", "out", *args]
    return CliRunner().invoke(app, list(map(str, words)), input=typed, catch_exceptions=False)


def judged_by(server):
    return ["--judge", "openai:j", "--judge-base-url", server.url]


def row(result, *start):
    """The first printed row that starts with these words."""
    return next(" ".join(line.split()) for line in result.stdout.splitlines() if line.split()[: len(start)] == [*start])


def test_the_whole_job_plays_each_run_once_and_resumes_for_nothing(server, tmp_path, monkeypatch):
    monkeypatch.setenv("ETAPP_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(SentenceEmbeddings, "embed_documents", lambda _, texts: WordEmbeddings().embed_documents(texts))
    job = ["--limit", 3, "--embeddings", "bag-of-words", "--json"]
    done = experiments(server, *job, "--yes")

    runs = {run["name"]: run["summary"] for run in json.loads(done.stdout)["runs"]}
    methods = [f"{m}_{setting}_needed" for setting in ("given", "retrieval") for m in ("fc", "react", "e-react")]
    prompts = ["spectrum_flat", "spectrum_hierarchical", "spectrum_retrieval"]
    assert (done.exit_code, list(runs)) == (0, [*methods, "fc_given_all", *prompts])
    assert len(server.requests) == sum(summary["usage"]["agent"]["requests"] for summary in runs.values())
    assert done.stderr.index("Total") < done.stderr.index("Run 1 of 10")
    scores = json.loads(done.stdout)["scores"]
    assert len({record["table"] for record in scores if record["run"] == "fc_given_needed"}) == 3
    in_splits = [record for record in scores if record["split"]]
    assert {record["split"] for record in in_splits} == {"profile", "environment", "both"}
    for record in in_splits:
        split = runs[record["run"]]["spectrum"]["splits"][record["split"]]
        assert (record["mean"], record["scored"]) == (pytest.approx(split[record["dimension"]]), 1)
    alone = evaluate("fc", model=load_model("openai:m", base_url=server.url), preferences="all", limit=3, out="alone")
    assert runs["fc_given_all"] == alone.summary

    server.requests.clear()
    again = experiments(server, *job)
    assert (again.exit_code, again.stdout, server.requests) == (0, done.stdout, [])


def test_the_estimate_counts_a_shared_run_once_and_sends_nothing(server, tmp_path):
    job = ["--experiment", "Methods, preferences", "--setting", "given", "--limit", 2, "--price", "2,10"]
    estimate = json.loads(experiments(server, *job, "--dry-run", "--json").stdout)
    total = estimate["total"]
    assert (len(estimate["runs"]), total["episodes"]) == (4, 8)
    assert total["cost"] == pytest.approx((2 * total["input_tokens"] + 10 * total["output_tokens"]) / 1e6)
    assert not server.headers and not (tmp_path / "out").exists()


def test_with_no_terminal_it_spends_only_on_yes(server, tmp_path):
    with pytest.raises(EtappError, match="Add --yes"):
        experiments(server, *PREFERENCES, typed="y\n")
    assert not server.headers and not (tmp_path / "out").exists()


@pytest.mark.parametrize(("typed", "code"), [("y\n", 0), ("n\n", 3), ("\n", 3), ("", 130)])
def test_at_a_terminal_it_asks_after_the_estimate(server, monkeypatch, typed, code):
    monkeypatch.setattr(command, "_at_a_terminal", lambda: True)
    done = experiments(server, *PREFERENCES, typed=typed)
    assert done.stderr.index("Total") < done.stderr.index("requests? [y/N]")
    assert (done.exit_code, bool(server.headers)) == (code, code == 0)


def test_the_tables_give_compares_verdicts(server, tmp_path):
    def favouring_text(request):
        if not assistant.is_judging(request):
            return respond(request)
        prompt = request["messages"][1]["content"]
        verdict = json.loads(assistant.verdict_for(prompt, score=2))
        verdict["scores"]["proactivity"] = 5 if "In text." in prompt else 1
        return json.dumps(verdict)

    server.respond = favouring_text
    job = ["--experiment", "methods", "--method", "fc,react", "--setting", "given", "--limit", 12, "-y"]
    done = experiments(server, *job, *judged_by(server))

    assert row(done, "given", "react").endswith("▲ 12 better on Proactivity; otherwise within noise")
    (pair,) = compare("out/fc_given_needed", "out/react_given_needed")["pairs"]
    with (tmp_path / "out" / "experiments.csv").open(encoding="utf-8-sig") as file:
        saved = {(r["scorer"], r["dimension"]): r for r in csv.DictReader(file) if r["against"] == "fc"}
    assert len(saved) == 6
    for (scorer, dimension), record in saved.items():
        expected = pair["differences"][scorer][dimension]
        assert (record["verdict"], float(record["difference"])) == (expected["verdict"], expected["mean"])
    for name in ("experiments.md", "experiments.html"):
        assert "better on Proactivity; otherwise within noise" in (tmp_path / "out" / name).read_text()
    links = [part.partition('"')[0] for part in (tmp_path / "out/experiments.html").read_text().split('<a href="')[1:]]
    assert len(links) == 3 and all((tmp_path / "out" / link).is_file() for link in links)


def test_failed_and_unscored_episodes_are_shown_and_are_no_zeros(server, tmp_path):
    seen = Counter()

    def unreliable(request):
        seen[request["model"]] += 1
        if request["model"] == "m":
            return Fault.error(500, "<b>Down</b>") if seen["m"] == 2 else respond(request)
        return "No verdict." if seen["j"] <= 3 else assistant.verdict_for(request["messages"][1]["content"], score=4)

    server.respond = unreliable
    job = [*PREFERENCES, *judged_by(server), "--retries", 0, "--concurrency", 1, "--yes"]
    done = experiments(server, *job)

    tokens = [e.usage.input_tokens + e.usage.output_tokens for e in load_run("out/fc_given_all").episodes() if e.answer]
    shown = f"all 4.00 4.00 4.00 {sum(tokens) / 2:,.0f} 1 of 3: 1 unscored, 1 failed"
    assert (done.exit_code, row(done, "all")) == (3, shown)
    assert row(done, "needed").endswith("too few tasks") and "(1 in fc_given_all)" in done.stdout
    page = (tmp_path / "out" / "experiments.html").read_text()
    assert "&lt;b&gt;Down" in page and "<b>" not in page
    mended = experiments(server, *job)
    assert mended.exit_code == 0 and row(mended, "all").endswith(" 3")


def test_one_cap_covers_both_benchmarks_and_the_tables_show_what_it_left(server):
    job = [*PREFERENCES, "--experiment", "spectrum", "--prompt", "few-shot,reasoning", "--yes"]
    capped = experiments(server, *job, "--price", "1,1", "--max-cost", 0.001)

    assert capped.exit_code == 3 and "the estimate is above the cap" in capped.stderr
    assert "1 of 3: 2 not played" in row(capped, "all")
    assert row(capped, "needed") == "needed – – – – not started nothing to compare"
    assert row(capped, "few-shot") == "few-shot – – – – not started"
    assert experiments(server, *job, "--price", "1,1", "--max-cost", 9).exit_code == 0
    settings = [load_run(f"out/spectrum_{name}").manifest.settings for name in ("few-shot", "reasoning")]
    assert [(each["few_shot"], each["reasoning"]) for each in settings] == [(True, False), (False, True)]


def test_a_clone_of_the_etapp_release_has_no_procedure_score_until_a_judge_is_added(server, tmp_path):
    write_release(tmp_path / "clone")
    job = [*PREFERENCES, "--suite", "clone", "--yes"]
    unjudged = experiments(server, *job)
    assert unjudged.stderr.index("measures Procedure") < unjudged.stderr.index("Total")
    assert row(unjudged, "all").startswith("all – ")
    server.requests.clear()
    done = experiments(server, *job, *judged_by(server))
    assert done.exit_code == 0 and "–" not in row(done, "all")
    assert {request["model"] for request in server.requests} == {"j"}


def test_a_clone_of_the_toolspectrum_release_is_played(server, toolspectrum_release):
    job = ["--experiment", "spectrum", "--prompt", "flat", "--spectrum-suite", toolspectrum_release, "--limit", 3, "-y"]
    assert experiments(server, *job).exit_code == 0
    assert load_run("out/spectrum_flat").manifest.suite.source == str(toolspectrum_release.resolve())


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--experiment", "method"], "Did you mean 'methods'"),
        (["--method", "baseline"], "--method must be one of"),
        (["--setting", "gven"], "Did you mean 'given'"),
        (["--prompt", "flat,"], "--prompt must be one of"),
        (["--experiment", "spectrum", "--suite", "clone"], "given with --spectrum-suite"),
        (["--experiment", "spectrum", "--judge", "openai:j"], "--judge has no effect"),
        (["--experiment", "methods", "--spectrum-suite", "clone"], "--spectrum-suite has no effect"),
        (["--experiment", "preferences,spectrum", "--spectrum-suite", "nowhere"], "nowhere"),
        (["--judge", "openai:j"], "Say where the judge runs"),
        (["--max-cost", 5], "needs prices"),
        (["--model", "gpt-4o"], "not a model spec"),
    ],
)
def test_a_mistake_is_named_before_any_request(server, tmp_path, more, cause):
    with pytest.raises(EtappError, match=cause):
        experiments(server, "--limit", 1, "--yes", *more)
    assert not server.headers and not (tmp_path / "out").exists()


def test_it_needs_a_model():
    with pytest.raises(EtappError, match="Name the model"):
        CliRunner().invoke(app, ["experiments"], catch_exceptions=False)


def test_another_models_folder_is_refused_and_its_tables_are_kept(server, tmp_path):
    experiments(server, *PREFERENCES, "--yes")
    tables = (tmp_path / "out" / "experiments.md").read_text()
    with pytest.raises(EtappError, match=r"other settings.*openai:other"):
        experiments(server, *PREFERENCES, "--yes", "--model", "openai:other")
    assert (tmp_path / "out" / "experiments.md").read_text() == tables
