import asyncio
import json

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver

from etapp_langgraph.errors import EtappError
from etapp_langgraph.graphs import METHODS, Limits, build_graph, graph_info
from etapp_langgraph.models import ContextOverflow
from etapp_langgraph.tools import EpisodeContext, get_tools
from tests.support.contexts import WordEmbeddings, small_sandbox
from tests.support.models import ScriptedModel, calling

ASK = {"messages": [("user", "Play something.")]}
PLAY = ("play_music", {"music_name": "Slow Harbour", "volume_level": 30})
ALARMS = ("view_today_alarms", {})
THREAD = {"configurable": {"thread_id": "1"}}
PLAN = "Personalization: keep it quiet."

every_method = pytest.mark.parametrize("method", [name for name, method in METHODS.items() if not method.proactive])


def scripted(method, *steps):
    """A model that takes these steps, each a call, an answer or a raw reply, in the method's own format."""

    def spoken(step):
        if isinstance(step, tuple):
            text = f"Thought: Go on.\nAction: {step[0]}\nAction Input: {json.dumps(step[1])}"
            return calling(*step) if method == "fc" else text
        return f"Thought: Done.\nFinal Answer: {step}" if isinstance(step, str) and method != "fc" else step

    replies = [spoken(step) for step in steps]

    def reply(messages):
        if "Write only the lists" in messages[0].text:
            return PLAN
        return replies.pop(0) if len(replies) > 1 else replies[0]

    return ScriptedModel(reply)


def many_calls(count):
    return AIMessage("", tool_calls=[{"name": ALARMS[0], "args": {}, "id": "same"}] * count)


def assert_strict_servers_accept(messages):
    assert [isinstance(message, SystemMessage) for message in messages] == [True] + [False] * (len(messages) - 1)
    ids, waiting, previous = [], [], None
    for message in messages[1:]:
        if isinstance(message, ToolMessage):
            assert message.tool_call_id == waiting.pop(0)
        elif isinstance(message, AIMessage):
            assert not waiting and previous in ("human", "tool")
            assert not message.invalid_tool_calls and (message.text or message.tool_calls)
            waiting = [call["id"] for call in message.tool_calls]
            ids += waiting
        else:
            assert not waiting and previous in (None, "ai")
        previous = message.type
    assert not waiting and all(ids) and len(set(ids)) == len(ids)


@every_method
@pytest.mark.parametrize("setting", ["given", "all", "retrieval"])
@pytest.mark.parametrize("way", ["invoke", "ainvoke"])
def test_every_method_acts_and_answers_in_every_setting(method, setting, way):
    finding = [("search_tools", {"keywords": "play a song"}), ("get_tool_doc", {"tools_name": "play_music"})]
    steps = [*(finding if setting == "retrieval" else []), PLAY]
    model = scripted(method, *steps, "Enjoy.")
    graph = build_graph(method, model, setting=setting, embeddings=WordEmbeddings())
    context = EpisodeContext(
        small_sandbox(), setting=setting, tools=["play_music"], retriever=graph_info(graph).retriever
    )

    state = graph.invoke(ASK, context.config) if way == "invoke" else asyncio.run(graph.ainvoke(ASK, context.config))

    assert (state["answer"], state["stop_reason"], state["format_errors"]) == ("Enjoy.", "answered", 0)
    assert [(call.name, call.ok, call.turn) for call in context.sandbox.calls] == [
        (name, True, turn) for turn, (name, _) in enumerate(steps)
    ]
    assert "music" in state["memory"]["preferences"]
    assert ("calendar" in state["memory"]["preferences"]) == (setting == "all")
    sent = model.requests[-1]
    assert [message.text for message in sent] == [state["system_prompt"], *(m.text for m in state["messages"][:-1])]
    assert_strict_servers_accept(sent)


def test_fc_binds_a_tool_only_once_its_doc_is_read_and_the_prompt_never_changes():
    model = scripted("fc", PLAY, ("get_tool_doc", {"tools_name": ["play_music"]}), PLAY, "Enjoy.")
    sandbox = small_sandbox()
    state = build_graph("fc", model, setting="retrieval", sandbox=sandbox).invoke(ASK)

    bound = [[tool["function"]["name"] for tool in options["tools"]] for options in model.options]
    assert bound[1:3] == [["search_tools", "get_tool_doc"], ["search_tools", "get_tool_doc", "play_music"]]
    assert [call.failure for call in sandbox.calls] == ["not_offered", None, None]
    assert {request[0].text for request in model.requests} == {state["system_prompt"]}
    assert "bossa nova" not in state["system_prompt"] and "bossa nova" in sandbox.calls[1].result


def test_a_graph_leaves_its_own_sandbox_open_to_other_users():
    sandbox = small_sandbox()
    build_graph("fc", scripted("fc", ALARMS, "No."), sandbox=sandbox, tools=["play_music"]).invoke(ASK)
    get_tools(sandbox, names=["view_today_alarms"])[0].invoke({})
    assert [call.failure for call in sandbox.calls] == ["not_offered", None]


def test_an_episode_takes_the_place_of_the_graphs_own_sandbox():
    own, context = small_sandbox(), EpisodeContext(small_sandbox())
    with context.active():
        build_graph("fc", scripted("fc", PLAY, "Enjoy."), sandbox=own).invoke(ASK)
    assert (len(own.calls), len(context.sandbox.calls)) == (0, 1)


def test_the_plan_reaches_the_model_but_not_the_conversation_or_the_answer():
    model = scripted("e-react", PLAY, "Enjoy.")
    state = build_graph("e-react", model, sandbox=small_sandbox()).invoke(ASK)
    assert state["plan"] == PLAN and model.requests[1][0].text.endswith(PLAN)
    assert all(PLAN not in text for text in [state["answer"], *(message.text for message in state["messages"])])


def test_a_plan_that_runs_ahead_is_cut_and_its_action_is_not_run():
    sandbox = small_sandbox()
    model = ScriptedModel([f"<think>Hm.</think>{PLAN}\nAction: view_today_alarms", "Final Answer: Hello."])
    assert build_graph("e-react", model, sandbox=sandbox).invoke(ASK)["plan"] == PLAN
    assert not sandbox.calls


@every_method
@pytest.mark.parametrize(("turns", "reason", "answer"), [(3, "answered", "Done."), (2, "turn_limit", "")])
def test_an_answer_on_the_last_turn_counts(method, turns, reason, answer):
    model = scripted(method, ALARMS, ALARMS, "Done.")
    state = build_graph(method, model, sandbox=small_sandbox(), limits=Limits(max_turns=turns)).invoke(ASK)
    assert (state["stop_reason"], state["answer"]) == (reason, answer)


def test_calls_beyond_the_parallel_limit_are_answered_but_not_run():
    sandbox, model = small_sandbox(), scripted("fc", many_calls(5), "Done.")
    state = build_graph("fc", model, sandbox=sandbox, limits=Limits(max_parallel_calls=2)).invoke(ASK)
    assert [m.status for m in state["messages"] if m.type == "tool"] == ["success"] * 2 + ["error"] * 3
    assert [call.failure for call in sandbox.calls] == [None, None, "limit"]
    assert state["stop_reason"] == "answered"
    assert_strict_servers_accept(model.requests[-1])


@pytest.mark.parametrize(("limit", "reason"), [(3, "call_limit"), (4, "answered")])
def test_only_a_call_past_the_limit_stops_the_graph(limit, reason):
    sandbox, model = small_sandbox(), scripted("fc", many_calls(2), many_calls(2), "Done.")
    state = build_graph("fc", model, sandbox=sandbox, limits=Limits(max_calls=limit)).invoke(ASK)
    assert (state["stop_reason"], sum(call.ok for call in sandbox.calls)) == (reason, limit)
    assert_strict_servers_accept([SystemMessage("."), *state["messages"]])


def test_results_keep_to_the_size_limit():
    sandbox, model = small_sandbox(), scripted("fc", ("find_restaurants", {"city": "Boston"}), "Done.")
    build_graph("fc", model, sandbox=sandbox, limits=Limits(max_result_chars=900)).invoke(ASK)
    assert len(sandbox.calls[0].result) <= 900 and json.loads(sandbox.calls[0].result)["omitted"]


@every_method
def test_a_format_error_is_explained_and_only_a_run_of_them_stops_the_graph(method):
    empty = AIMessage("")
    model = scripted(method, empty, empty, ALARMS, empty, empty, "Done.")
    state = build_graph(method, model, sandbox=small_sandbox()).invoke(ASK)
    assert (state["stop_reason"], state["format_errors"]) == ("answered", 4)
    assert model.requests[-1][-1].text.startswith("Format error: The reply held neither")
    assert_strict_servers_accept(model.requests[-1])

    state = build_graph(method, scripted(method, empty), sandbox=small_sandbox()).invoke(ASK)
    assert (state["stop_reason"], state["format_errors"], state["answer"]) == ("format_errors", 3, "")


def test_an_unreadable_call_beside_a_good_one_gets_an_error_result():
    broken = {"name": "view_today_alarms", "args": "{all of them}", "id": "b", "error": None}
    reply = AIMessage("", tool_calls=[{"name": PLAY[0], "args": PLAY[1], "id": "a"}], invalid_tool_calls=[broken])
    sandbox, model = small_sandbox(), scripted("fc", reply, "Done.")
    build_graph("fc", model, sandbox=sandbox).invoke(ASK)
    assert [call.failure for call in sandbox.calls] == [None, "invalid_arguments"]
    assert_strict_servers_accept(model.requests[-1])


def test_signed_reasoning_goes_back_unchanged():
    blocks = [{"type": "thinking", "thinking": "Hm.", "signature": "abc"}]
    model = scripted("fc", calling(*ALARMS, id="toolu_7", content=blocks), "Done.")
    build_graph("fc", model, sandbox=small_sandbox()).invoke(ASK)
    assert (model.requests[-1][2].content, model.requests[-1][3].tool_call_id) == (blocks, "toolu_7")


def test_a_reused_message_id_loses_no_turn():
    replies = [calling(*ALARMS).model_copy(update={"id": "x"}), AIMessage("Done.", id="x")]
    state = build_graph("fc", ScriptedModel(replies), sandbox=small_sandbox()).invoke(ASK)
    assert [message.type for message in state["messages"]] == ["human", "ai", "tool", "ai"]


@every_method
def test_an_overflow_is_a_stop_reason_and_other_errors_propagate(method):
    model = ScriptedModel([ContextOverflow("too long")])
    assert build_graph(method, model, sandbox=small_sandbox()).invoke(ASK)["stop_reason"] == "context_overflow"
    assert len(model.requests) == 1
    with pytest.raises(ZeroDivisionError):
        build_graph(method, ScriptedModel([ZeroDivisionError()]), sandbox=small_sandbox()).invoke(ASK)


@every_method
def test_a_thread_keeps_its_unlocked_tools_and_starts_each_request_afresh(method, caplog):
    model = scripted(method, AIMessage(""), ("get_tool_doc", {"tools_name": "play_music"}), PLAY, "Enjoy.")
    options = {"setting": "retrieval", "limits": Limits(max_turns=2), "checkpointer": InMemorySaver()}
    first = build_graph(method, model, sandbox=small_sandbox(), **options).invoke(ASK, THREAD)
    assert (first["stop_reason"], first["format_errors"]) == ("turn_limit", 1)

    later = small_sandbox("2024-09-06 08:00:00")
    graph = build_graph(method, model, sandbox=later, **options)
    second = graph.invoke(ASK, THREAD)

    assert (second["stop_reason"], second["format_errors"], later.calls[0].ok) == ("answered", 0, True)
    assert second["memory"] == json.loads(json.dumps(second["memory"]))
    assert second["memory"]["unlocked"] == ["play_music"] and "08:00" in second["memory"]["situation"]["time"]
    assert_strict_servers_accept(model.requests[-1])
    assert not caplog.records

    other = build_graph(method, scripted(method, PLAY, "No."), sandbox=later, **options)
    other.invoke(ASK, {"configurable": {"thread_id": "2"}})
    assert later.calls[-1].failure == "not_offered"


def test_a_person_can_edit_a_call_before_it_runs():
    sandbox, model = small_sandbox(), scripted("fc", PLAY, "Enjoy.")
    graph = build_graph("fc", model, sandbox=sandbox, checkpointer=InMemorySaver(), interrupt_before=["tools"])
    asked = graph.invoke(ASK, THREAD)["messages"][-1]
    assert not sandbox.calls
    asked.tool_calls[0]["args"]["volume_level"] = 5
    graph.update_state(THREAD, {"messages": [asked]})
    assert graph.invoke(None, THREAD)["answer"] == "Enjoy."
    assert sandbox.calls[0].args["volume_level"] == 5


def test_a_person_can_answer_in_place_of_a_call():
    options = {"checkpointer": InMemorySaver(), "interrupt_before": ["tools"]}
    graph = build_graph("fc", scripted("fc", PLAY), sandbox=small_sandbox(), **options)
    asked = graph.invoke(ASK, THREAD)["messages"][-1]
    graph.update_state(THREAD, {"messages": [AIMessage("Not now.", id=asked.id)]})
    assert graph.invoke(None, THREAD)["answer"] == "Not now."


def test_a_new_request_after_an_interrupt_drops_the_waiting_call():
    sandbox, model = small_sandbox(), scripted("fc", PLAY, "As you wish.")
    graph = build_graph("fc", model, sandbox=sandbox, checkpointer=InMemorySaver(), interrupt_before=["tools"])
    graph.invoke(ASK, THREAD)
    assert graph.invoke({"messages": [("user", "Never mind.")]}, THREAD)["answer"] == "As you wish."
    assert not sandbox.calls
    assert_strict_servers_accept(model.requests[-1])


def test_a_callers_system_message_joins_the_one_system_prompt():
    model = ScriptedModel(["Oui."])
    build_graph("fc", model, sandbox=small_sandbox()).invoke(
        {"messages": [SystemMessage("French."), HumanMessage("Hi")]}
    )
    assert model.requests[0][0].text.endswith("\nFrench.")
    assert_strict_servers_accept(model.requests[0])


def test_updates_stream_node_by_node():
    graph = build_graph("e-react", scripted("e-react", PLAY, "Enjoy."), sandbox=small_sandbox())
    assert [node for update in graph.stream(ASK) for node in update] == ["recall", "planner", "model", "tools", "model"]


async def test_concurrent_episodes_of_one_graph_keep_apart():
    def reply(messages):
        return "Done." if len(messages) > 2 else calling("play_music", {**PLAY[1], "volume_level": messages[1].text})

    graph, contexts = build_graph("fc", ScriptedModel(reply)), [EpisodeContext(small_sandbox()) for _ in range(16)]
    await asyncio.gather(*(graph.ainvoke({"messages": str(n)}, context.config) for n, context in enumerate(contexts)))
    assert [[call.args["volume_level"] for call in context.sandbox.calls] for context in contexts] == [
        [n] for n in range(16)
    ]


def test_a_graph_tells_how_it_was_built():
    model = ScriptedModel(["Hi."])
    graph = build_graph("react", model, setting="retrieval", preferences="all").with_config(tags=["mine"])
    info = graph_info(graph)
    assert (info.method, info.setting, info.preferences, info.model) == ("react", "retrieval", "all", model)
    assert graph_info(model) is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "reakt"}, "Did you mean 'react'"),
        ({"setting": "some"}, "setting must be one of given, retrieval, all; got 'some'"),
        ({"preferences": True}, "preferences must be one of"),
        ({"tools": ["play_music"]}, "tools= needs sandbox="),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(EtappError, match=message):
        build_graph(**{"method": "fc", "model": ScriptedModel(["Hi."]), **options})


def test_other_mistakes_are_named():
    model = ScriptedModel(["Hi."])
    with pytest.raises(EtappError, match="max_turns must be a whole number of at least 1; got 0"):
        Limits(max_turns=0)
    with pytest.raises(EtappError, match="Did you mean 'play_music'"):
        build_graph("fc", model, sandbox=small_sandbox(), tools=["play_musik"])
    with pytest.raises(EtappError, match="no world to act in"):
        build_graph("fc", model).invoke(ASK)
    with pytest.raises(EtappError, match="needs a request"):
        build_graph("fc", model, sandbox=small_sandbox()).invoke({"question": "Hi"})
