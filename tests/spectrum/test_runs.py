"""Whole runs of the built-in agents."""

import json

import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.compare import compare
from etapp_langgraph.models import load_model
from etapp_langgraph.results.gates import check_gates
from etapp_langgraph.runner.options import RequestPolicy
from etapp_langgraph.spectrum.agents.prompts import describe_case
from etapp_langgraph.spectrum.evaluate import evaluate_spectrum
from etapp_langgraph.spectrum.suites import load_spectrum_suite
from etapp_langgraph.spectrum.toolbox import Toolbox
from tests.support.models import ScriptedModel
from tests.support.server import Fault, ScriptedServer, tool_call

SUITE = load_spectrum_suite()
BY_PROMPT = {describe_case(case.instruction, case.profile, case.environment): case for case in SUITE.cases}
DOMAINS = {f"Request: {case.instruction}": case.domain for case in SUITE.cases}
LEVELS = ("app", "api", "rp", "op")


def means(run):
    return {name: score["mean"] for name, score in run.summary["checks"].items()}


def knowing(body):
    """A server that has memorised the answers. It tests the plumbing, and its scores are no model's."""
    system, user = (message["content"] for message in body["messages"])
    if "Domains:" in system:
        answer = {"domain": DOMAINS[user]}
        return tool_call("choose_domain", answer) if "tools" in body else json.dumps(answer)
    gold = BY_PROMPT[user].gold
    if "tools" not in body:
        return json.dumps(gold.model_dump() if gold else {"decline": "A policy forbids it."})
    return (
        tool_call(Toolbox(SUITE.full_toolset).name_for(gold.app, gold.api), gold.params)
        if gold
        else tool_call("decline")
    )


@pytest.fixture(params=["bundled", "release"])
def suite(request):
    return SUITE if request.param == "bundled" else load_spectrum_suite(request.getfixturevalue("toolspectrum_release"))


def test_the_gold_calls_score_one_everywhere(suite, tmp_path):
    run = evaluate_spectrum("gold", suite=suite, out=tmp_path)
    assert means(run) == dict.fromkeys((*LEVELS, "refusal_recall"), 1.0)
    assert (run.summary["scored"], run.summary["failures"]) == (len(suite.cases), {})
    spectrum = run.summary["spectrum"]
    assert (
        {block["f1"] for block in spectrum["optional_parameters"]["all"].values()}
        == {spectrum["refusals"]["f1"]}
        == {1}
    )
    assert "upper bound" in " ".join(run.manifest.notes)


def test_always_declining_scores_nothing_on_real_calls(suite, tmp_path):
    run = evaluate_spectrum("decline", suite=suite, out=tmp_path)
    assert means(run) == dict.fromkeys(LEVELS, 0.0) | {"refusal_recall": 1.0}
    refusals = run.summary["spectrum"]["refusals_by_split"]["both"]
    assert (
        refusals["precision"]
        == refusals["always_declining"]["precision"]
        == (48 / 288 if suite is SUITE else 240 / 333)
    )
    gates = check_gates(run, fail_under=["app=0.01", "refusal_recall=0.9"])
    assert [gate.passed for gate in gates] == [False, True]


def test_the_baseline_plays_every_case_without_a_model(suite, tmp_path):
    run = evaluate_spectrum(suite=suite, out=tmp_path)
    assert (run.summary["scored"], run.summary["usage"]["agent"]["requests"]) == (len(suite.cases), 0)
    assert all(0.1 < means(run)[level] < 0.7 for level in LEVELS)


@pytest.mark.parametrize("protocol", ["json", "native"])
@pytest.mark.parametrize(("agent", "requests", "apps"), [("flat", 1, 39), ("hierarchical", 2, 4)])
def test_graphs_over_http(agent, requests, apps, protocol, tmp_path):
    with ScriptedServer(knowing) as server:
        model = load_model("openai:scripted", base_url=server.url)
        run = evaluate_spectrum(agent, model=model, protocol=protocol, split="both", limit=12, out=tmp_path)
    assert means(run) == dict.fromkeys((*LEVELS, "refusal_recall"), 1.0)
    usage = run.summary["usage"]["agent"]
    assert usage["requests"] == len(server.requests) == 12 * requests
    assert usage["input_tokens"] > 0
    assert max(len({name.split("__")[0] for name in episode.offered_tools}) for episode in run.episodes()) == apps
    assert all(
        ("tools" in body) == (protocol == "native") and "response_format" not in body for body in server.requests
    )


def test_retrieval_offers_every_app_of_the_apis_that_it_finds(tmp_path):
    model, embeddings = ScriptedModel(["{}"]), DeterministicFakeEmbedding(size=16)
    run = evaluate_spectrum("retrieval", model=model, embeddings=embeddings, top_k=2, limit=4, out=tmp_path)
    prompts = {user.text: system.text for system, user in model.requests}
    for episode in run.episodes():
        apis = {name.split("__")[1] for name in episode.offered_tools}
        everywhere = {name for name, each in Toolbox(SUITE.full_toolset).functions.items() if each.api.name in apis}
        assert (len(apis), set(episode.offered_tools)) == (2, everywhere)
        system, user, _ = (message["content"] for message in episode.messages)
        assert (prompts[user].count("\nAPI: "), system.count("\nAPI: ")) == (len(everywhere), 0)


def test_an_unreadable_domain_ends_the_episode_as_wrong(tmp_path):
    model = ScriptedModel(["I decline."])
    run = evaluate_spectrum("hierarchical", model=model, split="both", limit=12, out=tmp_path)
    assert set(means(run).values()) == {0.0}
    assert (run.summary["failures"], len(model.requests)) == ({"unreadable reply": 12}, 12)


@pytest.mark.parametrize(
    ("withhold", "seen"),
    [(None, "Profile Environment"), ("profile", "Environment"), ("environment", "Profile"), ("both", "")],
)
def test_a_model_sees_the_request_and_only_the_context_that_is_not_withheld(kites, withhold, seen, tmp_path):
    model = ScriptedModel(["{}"])
    run = evaluate_spectrum(model=model, suite=kites, split="both", withhold=withhold, out=tmp_path / "run")
    assert len({system.text for system, _ in model.requests}) == 1
    for system, user in model.requests:
        assert [line.split(":")[0] for line in user.text.splitlines()] == [*seen.split(), "Request"]
        assert not any(secret in system.text + user.text for secret in ("QUALITY", "blue"))
    assert all(card.profile and card.situation for card in run.cases.values())


@pytest.mark.parametrize("protocol", ["json", "native"])
def test_reasoning_and_examples_are_asked_for_only_on_request(kites, protocol, tmp_path):
    for number, options in enumerate([{}, {"reasoning": True}, {"few_shot": True}]):
        model = ScriptedModel(["{}"])
        evaluate_spectrum(model=model, suite=kites, protocol=protocol, limit=1, out=tmp_path / str(number), **options)
        system = model.requests[0][0].text
        assert ("briefly" in system, "Bloomcart" in system) == ("reasoning" in options, "few_shot" in options)


def test_withholding_is_compared_by_f1_and_by_win_rate(tmp_path):
    def answer(messages):
        case = BY_PROMPT.get(messages[-1].text)
        return json.dumps(case.gold.model_dump() if case else {"decline": "I know nothing of this user."})

    def judge(messages):
        first = messages[-1].text.partition("<assistant_B>")[0]
        return json.dumps({"reason": "It acted.", "overall": "A" if "done_by" in first else "B"})

    runs = [
        evaluate_spectrum(
            model=ScriptedModel(answer), split="profile", limit=24, withhold=hidden, out=tmp_path / str(hidden)
        )
        for hidden in ("both", None)
    ]
    (pair,) = compare(*runs, judge=ScriptedModel(judge))["pairs"]
    gains = pair["differences"]["checks"]
    assert all(gains[level]["mean"] == 1 and gains[level]["beyond_noise"] for level in LEVELS)
    assert (pair["win_rates"]["judged"], pair["win_rates"]["criteria"]["overall"]["mean"]) == (24, 1.0)


def test_breakdowns_worked_by_hand(kites, tmp_path):
    """The model ignores the weather, and declines whatever mentions no income."""
    call = {
        "app": "Kite Barn",
        "api": "buyKite",
        "params": {"shape": "box", "count": 2, "grade": "cheap", "wrap": False},
    }

    def answer(messages):
        return json.dumps(call if "low" in messages[-1].text else {"decline": "Unknown income."})

    summary = evaluate_spectrum(model=ScriptedModel(answer), suite=kites, out=tmp_path / "run").summary
    # Real calls: profile/001 is right, profile/002 and environment/001 are declined, both/001: 1 right, 2 sent, 3 due.
    assert summary["checks"]["app"]["mean"] == 2 / 4
    assert summary["checks"]["op"]["mean"] == pytest.approx((1 + 0 + 2 / 5) / 3)
    spectrum = summary["spectrum"]
    pooled = {
        source: [block[k] for k in ("right", "sent", "gold")]
        for source, block in spectrum["optional_parameters"]["all"].items()
    }
    assert pooled == {"all": [2, 3, 5], "profile": [2, 2, 3], "environment": [0, 1, 2]}
    assert spectrum["optional_parameters_by_name"]["profile"]["colours"] == {"gold": 1, "right": 0}
    assert [spectrum["refusals"][key] for key in ("forbidden", "declined", "precision", "recall")] == [2, 2, 0, 0]
    assert spectrum["refusals_by_split"]["both"]["always_declining"]["f1"] == 4 / 5
    assert spectrum["splits"]["both"] == {"real_calls": 1, "app": 1, "api": 1, "rp": 1, "op": 2 / 5}
    assert (
        summary["failures"]["carried out a forbidden request"]
        == summary["failures"]["declined an allowed request"]
        == 2
    )
    assert spectrum["errors"]["declined an allowed request"] == {"environment": 1, "profile": 1}
    assert "Faults in the data" in [table["title"] for table in summary["tables"]]


def test_a_server_fault_is_an_error_and_resuming_and_the_cache_pay_only_for_it(tmp_path):
    faults = [Fault.error(500)]
    with ScriptedServer(lambda body: faults.pop() if faults else knowing(body)) as server:
        settings = {"model": load_model("openai:scripted", base_url=server.url), "limit": 3}
        settings["requests"] = RequestPolicy(retries=0, cache=tmp_path / "cache")
        assert evaluate_spectrum(out=tmp_path / "run", **settings).summary["errors"] == 1
        assert evaluate_spectrum(out=tmp_path / "run", **settings).summary["scored"] == 3
        assert means(evaluate_spectrum(out=tmp_path / "again", **settings))["op"] == 1
        assert len(server.requests) == 4
        with pytest.raises(EtappError, match="withhold was not set"):
            evaluate_spectrum(out=tmp_path / "run", withhold="both", **settings)


def test_a_toolset_too_long_for_the_model_is_named(tmp_path):
    with ScriptedServer(lambda body: Fault.overflow()) as server:
        run = evaluate_spectrum(model=load_model("openai:scripted", base_url=server.url), limit=2, out=tmp_path)
    assert (
        run.summary["failures"]["prompt too long for the model"] == run.summary["stop_reasons"]["context_overflow"] == 2
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"agent": "hierarchal"}, "Did you mean 'hierarchical'"),
        ({"agent": "flat"}, "needs a model"),
        ({"agent": "baseline", "few_shot": True}, "Only the agents flat"),
        ({"agent": ScriptedModel([""])}, "Pass it as model="),
        ({"top_k": 5}, "Only the retrieval agent"),
        ({"split": "persona"}, "must be one of profile, environment, both"),
        ({"protocol": "xml"}, "must be one of json, native"),
        ({"withhold": "all"}, "must be one of"),
        ({"split": "profile", "withhold": "environment"}, "none to withhold"),
    ],
)
def test_bad_options_are_refused_before_any_work(options, message, tmp_path):
    with pytest.raises(EtappError, match=message):
        evaluate_spectrum(out=tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_real_local_model_goes_through_the_hierarchical_graph(tmp_path):
    model = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
    run = evaluate_spectrum("hierarchical", model=model, split="profile", limit=1, out=tmp_path)
    (episode,) = run.episodes()
    assert (episode.usage.requests, [call.ok for call in episode.tool_calls]) == (2, [True])


@pytest.mark.parametrize(("agent", "rate"), [("decline", 0), ("gold", 1)])
def test_pass_k_is_on_real_calls(tmp_path, agent, rate):
    summary = evaluate_spectrum(agent, split="both", limit=24, trials=2, out=tmp_path).summary
    forbidden = summary["checks"]["refusal_recall"]["cases"]
    assert forbidden > 0
    assert [(found["mean"], found["cases"]) for found in summary["pass_k"].values()] == [(rate, 24 - forbidden)] * 2
