"""Agents as people really write them: each is scored on what it did, or else is an error."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ModelRetryMiddleware, wrap_model_call, wrap_tool_call
from langchain.agents.structured_output import ToolStrategy
from langchain_core.messages import AIMessage, ChatMessage, HumanMessage, SystemMessage
from langchain_core.tools import tool
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint
from pydantic import BaseModel

from etapp_langgraph import (
    AgentAdapter,
    EtappError,
    Limits,
    RequestPolicy,
    RunWarning,
    build_eval_graph,
    build_graph,
    evaluate,
    get_tools,
    load_suite,
)
from tests.agents.test_drop_in import ALARM, alarm_then_answer, graph_of, no_model, remote
from tests.support.assistant import respond
from tests.support.models import ScriptedModel, calling
from tests.support.server import Fault, ScriptedServer

TOOLS = {one.name: one for one in get_tools()}
REACT = ["Thought: Look.\nAction: view_today_alarms\nAction Input: {}", "Thought: An umbrella?\nFinal Answer: Hello."]
all_failed = pytest.mark.filterwarnings("ignore:The first episodes all failed")


@pytest.fixture
def play(tmp_path):
    def episode_of(agent, retries=0, **options):
        (episode,) = evaluate(
            agent, limit=1, requests=RequestPolicy(retries=retries), out=tmp_path, **options
        ).episodes()
        return episode

    return episode_of


def hello(state):
    return {"messages": [ScriptedModel(["Hello."]).invoke(state["messages"])]}


@all_failed
def test_an_outage_that_the_agent_swallows_is_an_error_not_a_score(play):
    model = ScriptedModel([ConnectionError("reset")])
    episode = play(create_agent(model, get_tools(), middleware=[ModelRetryMiddleware(max_retries=0)]))
    assert episode.stop_reason == "error"
    assert "went on without its reply: ConnectionError: reset" in episode.error


def test_a_swallowed_outage_in_one_step_restarts_the_episode(play):
    planner = ScriptedModel([ConnectionError("reset"), "A plan."])

    def node(state):
        plan = "No plan."
        with contextlib.suppress(ConnectionError):
            plan = planner.invoke([SystemMessage("Plan."), *state["messages"]]).text
        return {"messages": [ScriptedModel([plan]).invoke([SystemMessage("Act."), *state["messages"]])]}

    assert play(graph_of(node), retries=1).answer == "A plan."


def test_a_swallowed_bad_key_stops_the_run(play):
    with ScriptedServer(lambda request: Fault.bad_key()) as server:
        model = remote(server)

        def node(state):
            with contextlib.suppress(Exception):
                model.invoke(state["messages"])
            return {"messages": [AIMessage("Sorry.")]}

        with pytest.raises(EtappError, match="API key"):
            play(graph_of(node))


def test_an_outage_that_a_fallback_covers_is_scored(play):
    model = ScriptedModel([ConnectionError("reset")]).with_fallbacks([ScriptedModel(["Hello."])])
    episode = play(graph_of(lambda state: {"messages": [model.invoke(state["messages"])]}))
    assert (episode.answer, episode.error) == ("Hello.", None)


def test_a_stream_that_is_left_early_is_a_turn_of_unknown_size(play):
    with ScriptedServer(lambda request: "One two three.") as server:
        model = remote(server)

        def node(state):
            while True:
                with contextlib.closing(model.stream(state["messages"])) as stream:
                    next(stream)

        episode = play(graph_of(node), limits=Limits(max_turns=2), timeout=20)
    assert (episode.stop_reason, episode.usage.requests, episode.usage.input_tokens) == ("turn_limit", 2, None)


def test_a_streaming_model_is_followed(play):
    with ScriptedServer(respond) as server:
        episode = play(create_agent(remote(server).model_copy(update={"streaming": True}), get_tools()))
        assert all(request["stream"] for request in server.requests)
    assert (episode.answer, len(episode.tool_calls), episode.usage.requests) == ("The alarm is set.", 2, 3)


class SyncSaver(InMemorySaver):
    aget_tuple = BaseCheckpointSaver.aget_tuple


@wrap_model_call
def around_model(request, handler):
    return handler(request)


@wrap_tool_call
def around_tool(request, handler):
    return handler(request)


@pytest.mark.parametrize(
    "options",
    [
        {"middleware": [around_model]},
        {"middleware": [around_tool]},
        {"middleware": [ModelRetryMiddleware(max_retries=0), around_model]},
        {"checkpointer": SyncSaver()},
    ],
)
def test_an_agent_with_no_async_form_runs_unchanged(tmp_path, options):
    agent = create_agent(ScriptedModel(alarm_then_answer), get_tools(), **options)
    episodes = evaluate(agent, limit=3, concurrency=2, out=tmp_path).episodes()
    assert [(one.answer, len(one.changes), one.usage.requests) for one in episodes] == [("Done.", 1, 2)] * 3


class Note(BaseModel):
    text: str


@tool(return_direct=True)
def tell_user(text: str) -> str:
    """Say this to the user."""
    return text


async def last_text(state):
    return state["messages"][-1].text


@no_model
@pytest.mark.filterwarnings("ignore:A built-in graph inside")
@pytest.mark.parametrize(
    ("build", "answer"),
    [
        (lambda: create_agent(ScriptedModel(["<think>An umbrella?</think>Hello."]), get_tools()), "Hello."),
        (
            lambda: create_agent(
                ScriptedModel([calling("Note", {"text": "Olá"})]), get_tools(), response_format=ToolStrategy(Note)
            ),
            '{"text":"Olá"}',
        ),
        (lambda: create_agent(ScriptedModel([calling("tell_user", {"text": "Hi"})]), [*get_tools(), tell_user]), "Hi"),
        (lambda: entrypoint()(lambda given: [*given["messages"], AIMessage("Hello.")]), "Hello."),
        (lambda: graph_of(lambda state: {"messages": [ChatMessage("Hello.", role="assistant")]}), "Hello."),
        (lambda: graph_of(build_graph("react", ScriptedModel(REACT))), "Hello."),
        (lambda: AgentAdapter(graph_of(hello), output=lambda state: state["messages"]), "Hello."),
        (lambda: AgentAdapter(graph_of(hello), output=lambda state: [{"type": "text", "text": "Hello."}]), "Hello."),
        (lambda: AgentAdapter(graph_of(hello), output=last_text), "Hello."),
    ],
)
def test_the_answer_is_what_the_user_would_read(play, build, answer):
    episode = play(build())
    assert (episode.stop_reason, episode.answer) == ("answered", answer)


def test_a_breakpoint_is_an_interrupt(tmp_path):
    model = ScriptedModel(alarm_then_answer)
    agent = create_agent(model, get_tools(), interrupt_before=["tools"], checkpointer=InMemorySaver())
    with pytest.warns(RunWarning, match="on_interrupt"):
        (paused,) = evaluate(agent, limit=1, out=tmp_path / "paused").episodes()
    (resumed,) = evaluate(
        AgentAdapter(agent, on_interrupt=lambda state: None), limit=1, out=tmp_path / "resumed"
    ).episodes()
    assert (paused.stop_reason, resumed.answer, len(resumed.changes)) == ("interrupted", "Done.", 1)


def test_calls_that_the_agents_code_makes_in_order_are_separate_turns(play):
    def node(state):
        reply = hello(state)
        TOOLS["view_today_alarms"].invoke({})
        TOOLS["add_alarm"].invoke(ALARM)
        return reply

    assert [call.turn for call in play(graph_of(node)).tool_calls] == [0, 1]


def test_calls_that_one_reply_asks_for_share_a_turn(play):
    both = AIMessage(
        "", tool_calls=[*calling("view_today_alarms").tool_calls, *calling("add_alarm", ALARM, id="b").tool_calls]
    )
    model = ScriptedModel([both, calling("view_today_alarms", id="c"), "Done."])
    assert [call.turn for call in play(create_agent(model, get_tools())).tool_calls] == [0, 0, 1]


@all_failed
def test_a_call_on_another_sandbox_is_an_error_even_if_hidden(play):
    (bound,) = get_tools(load_suite().sandbox(load_suite().personas[0]), names=["add_alarm"])
    episode = play(
        graph_of(lambda state: TOOLS["view_today_alarms"].invoke({}) and bound.invoke(ALARM) and hello(state))
    )
    assert "get_tools(), without a sandbox" in episode.error


@all_failed
def test_a_thread_pool_that_loses_the_episode_is_an_error_even_if_caught(play):
    def node(state):
        with ThreadPoolExecutor() as pool:
            problem = pool.submit(TOOLS["add_alarm"].invoke, ALARM).exception()
        return hello({"messages": [*state["messages"], HumanMessage(f"Error: {problem}")]})

    assert "pass the config on" in play(graph_of(node)).error


def test_calls_that_are_asked_for_and_never_run_are_reported(play):
    model = ScriptedModel([calling("add_alarm", ALARM)])
    with pytest.warns(RunWarning, match="no call reached the sandbox"):
        play(graph_of(lambda state: {"messages": [model.invoke(state["messages"]), AIMessage("Done.")]}))


def test_a_nested_built_in_graph_whose_setting_is_overruled_is_reported(play):
    with pytest.warns(RunWarning, match="built with setting='retrieval'.*ran with the run's setting='given'"):
        play(lambda tools, memory: build_graph("react", ScriptedModel(REACT), setting="retrieval"))


def test_the_eval_graph_reports_wrong_wiring_too():
    forgetful = graph_of(lambda state: hello({"messages": "A fixed prompt."}))
    with pytest.warns(RunWarning, match="memory reached no model"):
        build_eval_graph(forgetful).invoke({"case_id": load_suite().cases[0].id})


def test_limits_of_the_wrong_type_are_refused(play):
    with pytest.raises(EtappError, match="limits must be a Limits"):
        play("idle", limits={"max_turns": 3})
    with pytest.raises(EtappError, match="limits must be a Limits"):
        build_graph("fc", ScriptedModel(["Hello."]), limits={"max_turns": 3})
