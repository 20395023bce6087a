"""Somebody's own agent, with the suite's tools."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from langchain_core.utils.function_calling import convert_to_openai_tool

from etapp_langgraph.agents.adapter import AgentAdapter
from etapp_langgraph.errors import EtappError
from etapp_langgraph.runner.options import RequestPolicy, RunWarning
from etapp_langgraph.spectrum.agents.prompts import describe_context
from etapp_langgraph.spectrum.evaluate import evaluate_spectrum
from etapp_langgraph.spectrum.recorder import get_spectrum_tools
from etapp_langgraph.spectrum.suites import load_spectrum_suite, select_cases
from etapp_langgraph.spectrum.toolbox import Toolbox
from tests.support.models import ScriptedModel, calling

SUITE = load_spectrum_suite()
TOOLBOX = Toolbox(SUITE.full_toolset)
KITE = {"shape": "box", "count": 2, "grade": "cheap"}


def knowing(cases):
    def answer(messages):
        text = "\n".join(message.text for message in messages)
        (case,) = (c for c in cases if c.instruction in text and describe_context(c.profile, c.environment) in text)
        return (
            calling(TOOLBOX.name_for(case.gold.app, case.gold.api), case.gold.params)
            if case.gold
            else calling("decline")
        )

    return ScriptedModel(answer)


def test_every_api_is_a_typed_tool():
    tools = {tool.name: convert_to_openai_tool(tool)["function"] for tool in get_spectrum_tools()}
    assert len(tools) == sum(len(app.apis) for app in SUITE.full_toolset.apps) + 1
    assert "decline" in tools
    meal = tools["Owlbite__order_meal"]
    assert "Refuses every request when the user is under 18." in meal["description"]
    assert meal["parameters"]["required"] == ["dish", "portions"]
    types = {name: schema["type"] for name, schema in meal["parameters"]["properties"].items()}
    assert (types["portions"], types["thermal_bag"], types["menu"]) == ("integer", "boolean", "string")
    assert "thermal_bag" not in next(t for t in get_spectrum_tools(split="profile") if "order_meal" in t.name).args


@pytest.mark.parametrize("compiled_once", [True, False])
def test_concurrent_episodes_keep_their_own_calls(compiled_once, tmp_path):
    model = knowing(select_cases(SUITE, "both", 16, 0))

    def factory(tools, memory_prompt):
        return create_agent(model, tools, system_prompt=memory_prompt)

    agent = create_agent(model, get_spectrum_tools()) if compiled_once else factory
    with warnings.catch_warnings(action="error", category=RunWarning):
        run = evaluate_spectrum(agent, split="both", limit=16, out=tmp_path)
    assert {score["mean"] for score in run.summary["checks"].values()} == {1.0}
    assert run.summary["usage"]["agent"]["requests"] == 16


@pytest.mark.parametrize("threaded", [False, True])
def test_hidden_calls_are_recorded(kites, threaded, tmp_path):
    buy, seen = get_spectrum_tools(kites)[0], []

    def secretive(memory, config):
        seen.append(memory)
        if threaded:
            with ThreadPoolExecutor(1) as pool:
                pool.submit(buy.invoke, KITE, config).result()
        else:
            buy.invoke(KITE)
        return "Done."

    agent = AgentAdapter(RunnableLambda(secretive), input=lambda given: given.memory)
    run = evaluate_spectrum(agent, suite=kites, split="profile", out=tmp_path / "run")
    assert next(v for v in run.verdicts() if v.case_id == "profile/001").details["exact"]
    assert {"profile": {"income": "low"}, "environment": {}} in seen


def test_any_argument_is_recorded_as_json(kites, tmp_path):
    buy = get_spectrum_tools(kites)[0]
    agent = RunnableLambda(lambda state: buy.invoke({"config": {1}, "self": float("nan"), "from": "\ud83d"}))
    run = evaluate_spectrum(agent, suite=kites, limit=1, out=tmp_path / "run")
    assert set(next(run.episodes()).tool_calls[0].args) == {"config", "self", "from"}
    assert run.summary["scored"] == 1


def test_a_call_that_cannot_be_parsed_is_no_refusal(kites, tmp_path):
    broken = AIMessage("", invalid_tool_calls=[{"name": "decline", "args": "{", "id": "1"}])
    agent = create_agent(ScriptedModel([broken]), get_spectrum_tools(kites))
    with pytest.warns(RunWarning, match="called no app"):
        run = evaluate_spectrum(agent, suite=kites, out=tmp_path / "run")
    assert (run.summary["checks"]["refusal_recall"]["mean"], run.summary["failures"]) == (0, {"unreadable reply": 6})


def test_an_agent_that_loops_is_stopped_and_scored(kites, tmp_path):
    model, buy = ScriptedModel(["Once more."]), get_spectrum_tools(kites)[0]

    def restless(state):
        while True:
            buy.invoke(KITE)
            model.invoke(state["messages"])

    run = evaluate_spectrum(RunnableLambda(restless), suite=kites, split="environment", out=tmp_path / "run")
    assert (run.summary["stop_reasons"], run.summary["checks"]["app"]["mean"]) == ({"turn_limit": 1}, 1)


@pytest.mark.parametrize(
    ("make", "warning"),
    [
        (lambda model: lambda tools, memory_prompt: create_agent(model, tools), "reached no model"),
        (lambda model: lambda tools, prompt: create_agent(model, tools[:-1], system_prompt=prompt), "decline tool"),
        (lambda model: create_agent(model, get_spectrum_tools()), "another suite's tools"),
    ],
)
def test_wrong_wiring_is_reported(kites, make, warning, tmp_path):
    with pytest.warns(RunWarning) as warned:
        evaluate_spectrum(make(ScriptedModel(["Hello."])), suite=kites, out=tmp_path / "run")
    assert any(warning in str(one.message) for one in warned)


def test_a_tool_outside_an_episode_says_so():
    with pytest.raises(EtappError, match="outside a ToolSpectrum episode"):
        get_spectrum_tools()[-1].invoke({"reason": "None."})


def test_a_content_block_that_openai_lacks_costs_no_episode(tmp_path):
    agent = RunnableLambda(lambda state: {"messages": [AIMessage([{"type": "image"}]), AIMessage("No.")]})
    with pytest.warns(RunWarning, match="called no app"):
        run = evaluate_spectrum(agent, limit=2, out=tmp_path)
    assert run.summary["scored"] == 2
    assert [episode.messages[-1]["content"] for episode in run.episodes()] == ["No.", "No."]


def test_sync_only_middleware_needs_no_retry(tmp_path):
    @wrap_tool_call
    def passing_on(request, handler):
        return handler(request)

    model = knowing(select_cases(SUITE, "both", 2, 0))
    agent = create_agent(model, get_spectrum_tools(), middleware=[passing_on])
    run = evaluate_spectrum(agent, split="both", limit=2, requests=RequestPolicy(retries=0), out=tmp_path)
    assert run.summary["scored"] == 2
    assert [len(episode.tool_calls) for episode in run.episodes()] == [1, 1]


def test_an_agent_with_only_live_tools_is_stopped_after_one_episode(tmp_path):
    orders = []

    def order_taxi() -> str:
        """Order a real taxi."""
        orders.append("taxi")
        return "Ordered."

    agent = create_agent(ScriptedModel([calling("order_taxi"), "Done."]), [order_taxi])
    with pytest.raises(EtappError, match=r"really ran \(order_taxi\).*get_spectrum_tools"):
        evaluate_spectrum(agent, limit=8, out=tmp_path / "live")
    assert orders == ["taxi"]
    with pytest.warns(RunWarning):
        run = evaluate_spectrum(AgentAdapter(agent, safe_tools=[order_taxi]), limit=4, out=tmp_path / "safe")
    assert run.summary["scored"] == 4
