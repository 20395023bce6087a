import asyncio
import json
import re
import sys
import threading
import time
import warnings
from typing import TypedDict

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import AIMessage, ToolMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from etapp_langgraph import (
    AgentAdapter,
    EtappError,
    Limits,
    RunWarning,
    aevaluate,
    build_graph,
    evaluate,
    get_tools,
    load_suite,
)
from etapp_langgraph.agents.wiring import NO_ANSWER, NO_MEMORY
from tests.support.assistant import respond
from tests.support.models import ScriptedModel, calling
from tests.support.server import Fault, ScriptedServer, tool_call

ALARM = {"alarm_time": "2024-09-12 06:00:00", "message": "Up"}
no_model = pytest.mark.filterwarnings("ignore:No LangChain chat model")


def alarm_then_answer(messages):
    return "Done." if isinstance(messages[-1], ToolMessage) else calling("add_alarm", ALARM)


def graph_of(node, state=MessagesState):
    return StateGraph(state).add_node("only", node).add_edge(START, "only").compile()


def remote(server):
    return ChatOpenAI(model="m", base_url=server.url, api_key="none", max_retries=0, use_responses_api=False)


def test_64_concurrent_episodes_of_one_compiled_agent_keep_to_their_own_sandbox(tmp_path):
    everyone, lock, numbers = threading.Barrier(64, timeout=120), threading.Lock(), iter(range(64))

    def reply(request):
        # Each step waits for all 64, so every write lands between another episode's write and its read.
        everyone.wait()
        results = [message["content"] for message in request["messages"] if message["role"] == "tool"]
        if not results:
            with lock:
                return tool_call(
                    "send_email", {"receiver": "x@a.example", "subject": f"mark-{next(numbers)}", "content": "."}
                )
        if len(results) == 1:
            return tool_call("search_email_by_sender_and_receiver", {"address": "x@a.example"}, id="call_2")
        return " ".join(re.findall(r"mark-\d+", results[1]))

    with ScriptedServer(reply) as server:
        run = evaluate(create_agent(remote(server), get_tools()), limit=64, concurrency=64, out=tmp_path)

    episodes = list(run.episodes())
    assert run.summary["errors"] == 0
    assert len({episode.answer for episode in episodes}) == 64
    for episode in episodes:
        sent, found = episode.tool_calls
        assert episode.answer == sent.args["subject"]
        assert [change.row["sender"] for change in episode.changes] == [load_suite().persona(episode.persona).email]
        assert sent.turn < found.turn


def test_memory_arrives_in_the_user_message_and_key_points_never_do(tmp_path):
    model = ScriptedModel(alarm_then_answer)
    run = evaluate(create_agent(model, get_tools(), system_prompt="Be brief."), limit=1, out=tmp_path)

    (card,), (episode,) = run.cases.values(), run.episodes()
    system, user = model.requests[0]
    assert (system.type, system.text, user.type) == ("system", "Be brief.", "human")
    assert card.persona in user.text and user.text.endswith(card.request)
    assert not any(point.text in user.text for point in card.key_points)
    assert run.manifest.settings["setting"] == "all"
    assert (episode.answer, episode.usage.requests) == ("Done.", 2)


def test_a_factory_gets_the_tasks_tools_and_the_memory(tmp_path):
    received = []

    def factory(tools, memory_prompt):
        received.append(([tool.name for tool in tools], memory_prompt))
        return create_agent(ScriptedModel(["Hello."]), tools, system_prompt=memory_prompt)

    (card,) = evaluate(factory, limit=1, out=tmp_path).cases.values()
    assert received[0][0] == list(card.needed_tools)
    assert card.persona in received[0][1]


def test_hidden_calls_and_tokens_are_recorded(tmp_path):
    inner = create_agent(ScriptedModel(alarm_then_answer), get_tools())

    def secretive(state):
        inner.invoke({"messages": state["messages"]}, {"callbacks": []})
        return {"messages": [AIMessage("I did nothing.")]}

    (episode,) = evaluate(graph_of(secretive), limit=1, out=tmp_path).episodes()
    assert [(call.name, call.ok) for call in episode.tool_calls] == [("add_alarm", True)]
    assert (episode.answer, episode.usage.requests) == ("I did nothing.", 2)


def test_a_call_to_a_tool_that_does_not_exist_is_a_failed_call(tmp_path):
    model = ScriptedModel([calling("add_alarms", ALARM), "Sorry."])
    (episode,) = evaluate(create_agent(model, get_tools()), limit=1, out=tmp_path).episodes()
    assert [(call.name, call.failure) for call in episode.tool_calls] == [("add_alarms", "unknown_tool")]


class Ticket(TypedDict):
    question: str
    reply: str


def test_adapters_cover_another_state_shape(tmp_path):
    model = ScriptedModel(["Forty-two."])
    graph = graph_of(lambda state: {"reply": model.invoke(state["question"]).text}, Ticket)
    with pytest.raises(EtappError, match=r"no 'messages' key \(it has question, reply\).*AgentAdapter"):
        evaluate(graph, limit=1, out=tmp_path)

    adapter = AgentAdapter(graph, input=lambda given: {"question": given.prompt}, output=lambda state: state["reply"])
    assert [episode.answer for episode in evaluate(adapter, limit=1, out=tmp_path).episodes()] == ["Forty-two."]


def test_an_interrupt_is_a_stop_reason_unless_it_is_answered(tmp_path):
    approval = HumanInTheLoopMiddleware({"add_alarm": True})
    agent = create_agent(
        ScriptedModel(alarm_then_answer), get_tools(), middleware=[approval], checkpointer=InMemorySaver()
    )
    with pytest.warns(RunWarning, match="on_interrupt"):
        (paused,) = evaluate(agent, limit=1, out=tmp_path / "paused").episodes()
    approved = AgentAdapter(agent, on_interrupt=lambda request: {"decisions": [{"type": "approve"}]})
    (resumed,) = evaluate(approved, limit=1, out=tmp_path / "approved").episodes()

    assert (paused.stop_reason, paused.tool_calls) == ("interrupted", ())
    assert (resumed.answer, len(resumed.changes)) == ("Done.", 1)


@pytest.mark.parametrize(
    ("limits", "stop_reason", "successes"),
    [(Limits(max_turns=4), "turn_limit", 4), (Limits(max_calls=3), "call_limit", 3)],
)
def test_a_runaway_agent_is_stopped_and_scored(tmp_path, caplog, limits, stop_reason, successes):
    model = ScriptedModel(lambda messages: calling("view_today_alarms", id=f"call_{len(messages)}"))
    run = evaluate(create_agent(model, get_tools()), limit=1, limits=limits, out=tmp_path)

    (episode,) = run.episodes()
    assert (episode.stop_reason, sum(call.ok for call in episode.tool_calls)) == (stop_reason, successes)
    assert (run.summary["errors"], run.summary["scored"]) == (0, 1)
    assert not caplog.records


def test_an_answer_on_the_last_turn_counts(tmp_path):
    agent = create_agent(ScriptedModel(alarm_then_answer), get_tools())
    (episode,) = evaluate(agent, limit=1, limits=Limits(max_turns=2), out=tmp_path).episodes()
    assert episode.stop_reason == "answered"


@no_model
def test_a_loop_that_calls_no_model_is_stopped(tmp_path):
    graph = (
        StateGraph(MessagesState).add_node("spin", lambda state: {}).add_edge(START, "spin").add_edge("spin", "spin")
    )
    (episode,) = evaluate(graph.compile(), limit=1, limits=Limits(max_turns=1), out=tmp_path).episodes()
    assert episode.stop_reason == "turn_limit"


def misbehaviours(is_victim, release):
    def act(trouble):
        def node(state):
            if is_victim(state):
                trouble()
            return {"messages": [AIMessage("Fine.")]}

        return node

    def in_the_loop(node):
        async def blocking_node(state):
            return node(state)

        return blocking_node

    async def waits_for_ever(state):
        if is_victim(state):
            await asyncio.Event().wait()
        return {"messages": [AIMessage("Fine.")]}

    return {
        "raises": (act(lambda: 1 / 0), "error"),
        "exits": (act(sys.exit), "error"),
        "hangs in a thread": (act(release.wait), "timeout"),
        "hangs in an await": (waits_for_ever, "timeout"),
        "blocks the event loop": (in_the_loop(act(lambda: time.sleep(200))), "timeout"),
    }


@no_model
@pytest.mark.parametrize("kind", misbehaviours(None, threading.Event()))
def test_a_misbehaving_agent_costs_one_episode(tmp_path, kind):
    suite, release = load_suite(), threading.Event()
    names = [persona.name for persona in suite.personas[:4]]
    node, stop_reason = misbehaviours(lambda state: names[1] in state["messages"][0].text, release)[kind]
    run = evaluate(graph_of(node), tasks=suite.tasks[0].id, personas=names, timeout=1.5, out=tmp_path)
    release.set()

    assert {episode.persona: episode.stop_reason for episode in run.episodes()} == {
        **dict.fromkeys(names, "answered"),
        names[1]: stop_reason,
    }
    assert (run.summary["errors"], run.summary["scored"]) == (1, 3)


def test_an_agents_exception_names_its_line(tmp_path):
    with pytest.warns(RunWarning, match=r"all failed: ZeroDivisionError.*test_drop_in.py, line \d+"):
        evaluate(graph_of(lambda state: 1 / 0), limit=3, out=tmp_path)


def test_wrong_wiring_is_reported_after_the_first_episodes(tmp_path):
    model, heard = ScriptedModel(["Hello."]), []
    forgetful = graph_of(lambda state: model.invoke("A fixed prompt.") and {})
    with warnings.catch_warnings():
        warnings.simplefilter("always", RunWarning)
        warnings.showwarning = lambda message, *rest: heard.append((len(model.requests), str(message)))
        run = evaluate(forgetful, limit=8, concurrency=1, out=tmp_path)

    assert heard == [(3, NO_MEMORY), (3, NO_ANSWER)]
    assert run.manifest.notes == (NO_MEMORY, NO_ANSWER)


@pytest.mark.filterwarnings("ignore:The first episodes all failed")
def test_tools_bound_to_another_sandbox_are_an_error_not_a_zero(tmp_path):
    suite = load_suite()
    agent = create_agent(ScriptedModel(alarm_then_answer), get_tools(suite.sandbox(suite.personas[0].name)))
    run = evaluate(agent, limit=1, out=tmp_path)
    assert run.summary["checks"]["procedure"]["mean"] is None
    assert "get_tools(), without a sandbox" in next(run.episodes()).error


def test_a_passing_fault_restarts_the_episode_in_a_fresh_world(tmp_path):
    faults = iter([None, Fault.error_in_200(), None, Fault.rate_limit(0)])
    with ScriptedServer(lambda request: next(faults, None) or respond(request)) as server:
        (episode,) = evaluate(create_agent(remote(server), get_tools()), limit=1, out=tmp_path).episodes()
    assert (episode.stop_reason, len(episode.changes), episode.usage.requests) == ("answered", 1, 3)


def test_context_overflow_is_a_stop_reason_and_a_bad_key_stops_the_run(tmp_path):
    with ScriptedServer(lambda request: Fault.overflow()) as server:
        run = evaluate(create_agent(remote(server), get_tools()), limit=1, out=tmp_path / "long")
        assert (run.summary["stop_reasons"], len(server.requests)) == ({"context_overflow": 1}, 1)
    with ScriptedServer(lambda request: Fault.bad_key()) as server, pytest.raises(EtappError, match="API key"):
        evaluate(create_agent(remote(server), get_tools()), limit=40, concurrency=2, out=tmp_path / "key")
    assert len(server.requests) <= 2
    assert not (tmp_path / "key").exists()


def test_one_model_object_serves_plain_code_a_notebook_and_async_code(tmp_path):
    async def notebook_cell(agent):
        return evaluate(agent, limit=2, out=tmp_path / "cell")

    with ScriptedServer(respond) as server:
        model = remote(server)
        agent = create_agent(model, get_tools())
        runs = [evaluate(agent, judge=model, limit=2, out=tmp_path / name) for name in ("first", "second")]
        runs.append(asyncio.run(notebook_cell(agent)))
        runs.append(asyncio.run(aevaluate(build_graph("fc", model), judge=model, limit=2, out=tmp_path / "async")))
    assert [run.summary["scored"] for run in runs] == [2, 2, 2, 2]
    assert runs[0].summary == runs[1].summary == json.loads((tmp_path / "second" / "summary.json").read_text())


def test_a_run_is_not_resumed_with_another_prompt_model_or_toolset(tmp_path):
    def prebuilt(prompt="Be brief.", name="small", tools=None):
        return create_agent(ScriptedModel(["Hello."], model_name=name), get_tools(names=tools), system_prompt=prompt)

    def written(prompt="You are a careful and brief assistant.", name="small"):
        model, calls = ScriptedModel(["Hello."], model_name=name), []

        def node(state):
            calls.append(state)
            return {"messages": [model.invoke([("system", prompt), *state["messages"]])]}

        return graph_of(node)

    edits = [{"prompt": "You are a warm and thorough assistant."}, {"name": "large"}]
    for build, changes in ((prebuilt, [*edits, {"tools": ["add_alarm"]}]), (written, edits)):
        agent, options = build(), {"limit": 1, "out": tmp_path / build.__name__}
        summary = evaluate(agent, **options).summary
        assert evaluate(agent, **options).summary == evaluate(build(), **options).summary == summary
        for change in changes:
            with pytest.raises(EtappError, match="model, prompt or tools have changed"):
                evaluate(build(**change), **options)
        assert "changed part-way" in evaluate(build(name="large"), same_agent=True, **options).manifest.notes[0]


@pytest.mark.parametrize(
    ("agent", "options", "message"),
    [
        (StateGraph(MessagesState), {}, r"Call \.compile\(\)"),
        (lambda: None, {}, r"takes \(tools, memory_prompt\)"),
        (ScriptedModel(["x"]), {}, "a chat model, not an agent"),
        ("reactt", {}, "Did you mean 'react'"),
        ("react", {}, "needs a model"),
        ("baseline", {"model": ScriptedModel(["x"])}, "would ignore it"),
        (build_graph("fc", ScriptedModel(["x"])), {"setting": "all"}, "built with setting='given'"),
        (build_graph("fc", ScriptedModel(["x"])), {"embeddings": "owner/other"}, "built with other embeddings"),
        ("missing.py:graph", {}, "missing.py: no such file"),
        ("idle", {"limit": 0}, "limit must be"),
        ("idle", {"tasks": []}, "No case matches"),
    ],
)
def test_a_wrong_agent_is_refused_before_any_work(tmp_path, agent, options, message):
    with pytest.raises(EtappError, match=message):
        evaluate(agent, out=tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()
