"""The agent here is a script with a planted weakness: it does well only if its prompt holds one word."""

import asyncio
import json

import pytest
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from typer.testing import CliRunner

from etapp_langgraph import (
    AgentAdapter,
    Budget,
    EtappError,
    RequestPolicy,
    RunListener,
    RunWarning,
    load_suite,
    optimize,
    plan_evaluation,
)
from etapp_langgraph.agents.scripts import play_script, reference_script
from etapp_langgraph.cli.main import app
from etapp_langgraph.suites.splits import assign_splits
from etapp_langgraph.tools import current_context
from etapp_langgraph.training.prompts.evidence import copied_text, read_prompt
from tests.support.judges import ScriptedJudge
from tests.support.models import ScriptedModel
from tests.support.server import Fault, ScriptedServer

pytestmark = pytest.mark.filterwarnings("ignore:No LangChain chat model")
SMALL = {"max_episodes": 28, "limit": 18}
TINY = {"max_episodes": 16, "limit": 3}
played = []


class AdminShutdown(Exception):
    sqlstate = "57P01"


def build(prompt):
    def act(given):
        suite = load_suite()
        played.append(given.case_id)
        if "thorough" not in prompt or (
            "only when training" in prompt and assign_splits(suite)[given.case_id] != "train"
        ):
            return AIMessage("Hello.")
        return AIMessage(play_script(reference_script(suite, suite.case(given.case_id)), current_context())[1])

    return AgentAdapter(RunnableLambda(act), input=lambda given: given)


def raising(error, when=lambda prompt, case_id: True):
    def building(prompt):
        def act(given):
            if when(prompt, given.case_id):
                raise error
            return build(prompt).agent.invoke(given)

        return AgentAdapter(RunnableLambda(act), input=lambda given: given)

    return building


def cases_in(request):
    return json.JSONDecoder().raw_decode(request[1].text)[0]["cases"]


def test_a_rewrite_that_comes_back_as_json_is_only_its_prompt():
    reply = 'Here it is:\n```json\n{"prompt": "Look first.", "cases": [{"request": "Where should I eat?"}]}\n```'
    assert read_prompt(reply) == "Look first."


def test_it_finds_the_planted_improvement_from_training_cases_alone_and_resumes_for_free(tmp_path):
    model = ScriptedModel(["<prompt>Be brief.</prompt>", "Why not:\n<prompt>Help.\nBe thorough.</prompt>"])
    result = optimize(build, "Help.", model=model, out=tmp_path, **SMALL)

    assert (result.prompt, result.verdict, result.copied) == ("Help.\nBe thorough.", "better", ())
    assert (tmp_path / "prompt.txt").read_text() == "Help.\nBe thorough.\n"
    assert "+Be thorough." in (tmp_path / "prompt.diff").read_text()
    assert json.loads((tmp_path / "optimize.json").read_text())["episodes"] <= SMALL["max_episodes"]
    suite = load_suite()
    training = {case.request for case in suite.cases if assign_splits(suite)[case.id] == "train"}
    shown = [case for request in model.requests for case in cases_in(request)]
    assert shown and all(case["request"] in training and case["missed"] for case in shown)
    assert any("Wanted: a call to " in miss for case in shown for miss in case["missed"])

    spent = len(played), len(model.requests)
    assert optimize(build, "Help.", model=model, out=tmp_path, **SMALL) == result
    assert (len(played), len(model.requests)) == spent


def test_a_gain_on_the_training_cases_alone_is_no_gain_and_copied_text_is_named(tmp_path):
    def copying(messages):
        return f"Be thorough only when training. {cases_in(messages)[0]['missed'][0]}"

    with pytest.warns(RunWarning, match="copies the suite's text"):
        result = optimize(build, "Help.", model=ScriptedModel(copying), out=tmp_path, **SMALL)
    assert result.verdict == "no gain" and result.copied


def test_a_servers_fault_stops_the_search_and_is_no_zero(tmp_path):
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    from etapp_langgraph import get_tools

    model = ScriptedModel(["Be thorough."])
    with ScriptedServer(lambda request: Fault.error(503, "Overloaded.")) as server:
        remote = ChatOpenAI(model="m", base_url=server.url, api_key="none", max_retries=0, use_responses_api=False)
        with pytest.raises(EtappError, match=r"search stopped.*Overloaded.*to resume"), pytest.warns(RunWarning):
            optimize(
                lambda prompt: create_agent(remote, get_tools(), system_prompt=prompt),
                "Help.",
                model=model,
                requests=RequestPolicy(retries=0),
                out=tmp_path,
                **SMALL,
            )
    assert model.requests == []


def test_a_rewriter_that_fails_is_an_error_and_not_no_gain(tmp_path):
    with pytest.raises(EtappError, match=r"no new prompt could be written.*broken"):
        optimize(build, "Help.", model=ScriptedModel([ValueError("broken")]), out=tmp_path, **SMALL)


def test_a_rewrite_that_was_cut_off_is_not_used(tmp_path):
    cut = AIMessage("<prompt>Be thorough, and never", response_metadata={"finish_reason": "length"})
    with pytest.warns(RunWarning, match="left out 1 rewrite that the model left empty or unfinished"):
        result = optimize(build, "Help.", model=ScriptedModel([cut]), max_episodes=16, out=tmp_path)
    assert (result.prompt, result.verdict) == ("Help.", "no gain")
    (saved,) = tmp_path.glob("search/rewrite-*.json")
    assert cut.text in saved.read_text(encoding="utf-8")


def test_one_budget_covers_all_the_runs(tmp_path):
    from langchain.agents import create_agent

    from etapp_langgraph import get_tools

    agent, options = ScriptedModel(["Hello."]), {"model": ScriptedModel(["Be kind."]), "out": tmp_path, **SMALL}

    def building(prompt):
        return create_agent(agent, get_tools(), system_prompt=prompt)

    with pytest.raises(EtappError, match="token cap was reached"), pytest.warns(RunWarning):
        optimize(building, "Help.", budget=Budget(max_tokens=6000), **options)
    assert 4 < len(agent.requests) < 14
    assert optimize(building, "Help.", **options).comparison is None


def test_the_command(tmp_path):
    (tmp_path / "prompt.txt").write_bytes("Help.\r\n".encode("utf-16"))
    with ScriptedServer(lambda request: "<prompt>Be thorough.</prompt>") as server:
        flags = ["--agent", f"{__file__}:build", "--prompt", tmp_path / "prompt.txt", "--out", tmp_path / "out"]
        flags += ["--model", "openai:m", "--base-url", server.url, "--max-episodes", 16, "--limit", 18]
        result = CliRunner().invoke(app, ["optimize", *map(str, flags)], catch_exceptions=False)
    assert "-Help.\n+Be thorough." in result.stdout and "held-out people and tasks: better" in result.stdout


def test_another_starting_prompt_is_refused_in_the_same_folder(tmp_path):
    options = {"model": ScriptedModel(["Be kind."]), "max_episodes": 16, "out": tmp_path}
    optimize(build, "Help.\r\n", **options)
    assert optimize(build, "Help.\r\n", **options).verdict == "no gain"
    with pytest.raises(EtappError, match="search from another prompt"):
        optimize(build, "Be thorough.", **options)


def test_on_the_memory_suite_it_plays_no_more_than_its_budget_and_reports_progress(tmp_path):
    seen, listener = [], RunListener()
    listener.on_progress, listener.on_warning = seen.append, lambda message: None
    options = {"model": ScriptedModel(["Be kind."]), "max_episodes": 16, "limit": 3, "listener": listener}
    optimize(build, "Help.", suite="memory", out=tmp_path, **options)
    episodes = sum(len(file.read_text().splitlines()) for file in tmp_path.rglob("episodes.jsonl"))
    assert 0 < episodes <= 16 and (seen[-1].done, seen[-1].total) == (episodes, 16 + 2 * 3)


def test_a_suite_without_checks_needs_a_judge(tmp_path):
    tasks = [{"id": f"t{n}", "request": "Help.", "key_points": {"procedure": ["Helps."]}} for n in range(5)]
    suite = tmp_path / "suite.yaml"
    suite.write_text(json.dumps({"now": "2024-09-09 09:00", "reuse": {"personas": "all"}, "tasks": tasks}))
    with pytest.raises(EtappError, match="Give a judge"):
        optimize(build, "Help.", model=ScriptedModel(["Be kind."]), suite=suite, out=tmp_path / "out")


def test_a_short_request_counts_as_copied():
    [card] = plan_evaluation(limit=1).benchmark.cards
    cards = [card.model_copy(update={"request": "Run me a bath."})]
    assert copied_text("Help.", 'On "run me a bath", fill the tub.', cards) == ["Run me a bath."]


def test_a_timeout_stops_the_search_and_is_no_zero(tmp_path):
    async def wait(given):
        await asyncio.sleep(60)

    def slow(prompt):
        return AgentAdapter(RunnableLambda(wait), input=lambda given: given)

    with pytest.raises(EtappError, match=r"search stopped.*raise the timeout"), pytest.warns(RunWarning):
        optimize(slow, "Help.", model=ScriptedModel(["Be quick."]), timeout=0.05, out=tmp_path, **SMALL)


def test_a_resumed_search_ignores_an_earlier_judges_verdicts(tmp_path):
    silent = ScriptedJudge(load_suite(), "silent", lambda marks, episode: None)
    model = ScriptedModel(["<prompt>Be brief.</prompt>", "<prompt>Be thorough.</prompt>"])
    with pytest.raises(EtappError, match="It would not say"):
        optimize(build, "Help.", model=model, judge=silent, out=tmp_path, **SMALL)
    result = optimize(build, "Help.", model=model, out=tmp_path, **SMALL)
    assert result.prompt == "Be thorough."


def test_an_agent_that_always_crashes_stops_the_search_until_it_is_fixed(tmp_path):
    options = {"model": ScriptedModel(["Be thorough."]), "out": tmp_path, **TINY}
    with pytest.raises(EtappError, match=r"crashed in all.*KeyError: 'MY_API_KEY'"), pytest.warns(RunWarning) as said:
        optimize(raising(KeyError("MY_API_KEY")), "Help.", **options)
    assert not any("--same-agent" in str(warning.message) for warning in said)
    assert optimize(build, "Help.", **options).prompt == "Be thorough."


def test_a_rewrite_that_crashes_the_agent_scores_zero_with_a_warning(tmp_path):
    building = raising(KeyError("user"), lambda prompt, case_id: "thorough" in prompt)
    with pytest.warns(RunWarning) as said:
        result = optimize(building, "Help.", model=ScriptedModel(["Be thorough."]), out=tmp_path, **TINY)
    assert (result.prompt, result.verdict) == ("Help.", "no gain")
    assert any("crashed in 4 episodes" in (text := str(one.message)) and "KeyError: 'user'" in text for one in said)


def test_a_prompt_that_crashes_on_the_held_out_cases_is_worse(tmp_path):
    splits = assign_splits(load_suite())

    def building(prompt):
        def act(given):
            training = splits[given.case_id] == "train"
            if prompt != "Help." and not training:
                raise KeyError("user")
            return build(prompt if training else "Be thorough.").agent.invoke(given)

        return AgentAdapter(RunnableLambda(act), input=lambda given: given)

    with pytest.warns(RunWarning):
        result = optimize(building, "Help.", model=ScriptedModel(["Be thorough."]), out=tmp_path, **SMALL)
    assert result.verdict == "worse"


def test_a_database_that_is_down_stops_the_search_and_is_no_zero(tmp_path):
    building = raising(AdminShutdown("terminating connection"), lambda prompt, case_id: "thorough" in prompt)
    options = {"model": ScriptedModel(["Be thorough."]), "requests": RequestPolicy(retries=0), **TINY}
    with pytest.raises(EtappError, match=r"search stopped.*terminating connection"), pytest.warns(RunWarning):
        optimize(building, "Help.", out=tmp_path, **options)


def test_another_rewriter_is_asked_afresh_and_saved_episodes_are_kept(tmp_path):
    optimize(build, "Help.", model=ScriptedModel(["Be kind."]), out=tmp_path, **TINY)
    spent = len(played)
    other = ScriptedModel(["Be kind."], model_name="other")
    optimize(build, "Help.", model=other, out=tmp_path, **TINY)
    assert (len(other.requests), len(played)) == (1, spent)


def test_other_settings_or_another_agent_are_refused_before_the_search(tmp_path):
    options = {"model": ScriptedModel(["Be thorough."]), "out": tmp_path, **TINY}
    optimize(build, "Help.", **options)
    options["model"], spent = ScriptedModel(["Be very thorough."], model_name="other"), len(played)
    for name in ("split_seed", "limit", "seed"):
        with pytest.raises(EtappError, match="other settings"):
            optimize(build, "Help.", **options | {name: 6})
    with pytest.raises(EtappError, match=r"agent has changed.*Use a new folder\.$"):
        optimize(raising(KeyError("user")), "Help.", **options)
    assert (options["model"].requests, len(played)) == ([], spent)


def test_a_rewrite_that_fails_to_build_is_left_out(tmp_path):
    def building(prompt):
        return build(prompt.format())

    options = {"model": ScriptedModel(["Greet {user}.", "Be thorough."]), "out": tmp_path, **SMALL, "limit": 3}
    with pytest.raises(EtappError, match=r"could not be built.*KeyError: 'name'"):
        optimize(building, "Help {name}.", **options)
    with pytest.warns(RunWarning, match=r"left out 1 rewrite.*KeyError: 'user'"):
        assert optimize(building, "Help.", **options).prompt == "Be thorough."


def test_a_server_that_is_down_during_a_build_stops_the_search(tmp_path):
    def building(prompt):
        if prompt != "Help.":
            raise ConnectionError("refused")
        return build(prompt)

    with pytest.raises(EtappError, match=r"search stopped.*refused"):
        optimize(building, "Help.", model=ScriptedModel(["Be thorough."]), out=tmp_path, **TINY)


def test_a_name_counts_as_copied_in_part_or_in_lowercase_but_not_as_an_ordinary_word():
    cards = [plan_evaluation(limit=1).benchmark.cards[0].model_copy(update={"persona": "Harpreet Gill"})]
    for text in ("Greet Harpreet Gill.", "Use Harpreet's diary.", "Greet harpreet gill.", "Greet Ms Gill."):
        assert copied_text("Help.", text, cards) == ["Harpreet Gill"]
    assert copied_text("Help.", "Pour a gill for Gillian.", cards) == []
    assert copied_text("Help Harpreet.", "Help Harpreet well.", cards) == []
