"""One driver serves runs, the eval graph, chat and ToolSpectrum, so an agent gets the same treatment from each."""

import asyncio

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from etapp_langgraph import (
    EtappError,
    JudgeInfo,
    Verdict,
    build_graph,
    evaluate,
    evaluate_spectrum,
    get_tools,
    load_suite,
)
from etapp_langgraph.agents.choosing import AgentChoice, choose_agent
from etapp_langgraph.agents.monitor import Monitor
from etapp_langgraph.agents.stalls import monitor_of
from etapp_langgraph.integrations.chat import Chat
from tests.support.models import ScriptedModel, calling

ALARM = {"alarm_time": "2024-09-12 06:00:00", "message": "Up"}


def chat_with(agent):
    suite = load_suite()
    return Chat(choose_agent(AgentChoice(agent=agent), suite), suite.sandbox(suite.personas[0]))


@pytest.mark.parametrize("checkpointer", [None, InMemorySaver])
@pytest.mark.parametrize("kind", ["compiled", "factory", "built-in"])
async def test_the_model_sees_each_earlier_turn_once_even_after_a_failure(kind, checkpointer):
    model, saver = ScriptedModel(["First.", ValueError("broken"), "Third.", "Fourth."]), checkpointer and checkpointer()
    agents = {
        "compiled": lambda: create_agent(model, get_tools(), checkpointer=saver),
        "factory": lambda: lambda tools, memory: create_agent(model, tools, checkpointer=saver),
        "built-in": lambda: build_graph("fc", model, checkpointer=saver),
    }
    chat = chat_with(agents[kind]())
    results = [await chat.say(word) for word in ("one", "two", "three", "four")]

    assert [result.answer for result in results] == ["First.", "", "Third.", "Fourth."]
    said = [message.text.split()[-1] for message in model.requests[-1] if message.type != "system"]
    assert said == ["one", "First.", "three", "Third.", "four"]


@pytest.mark.filterwarnings("ignore:No LangChain chat model")
async def test_a_checkpointed_agent_keeps_its_own_state_from_turn_to_turn():
    class State(MessagesState):
        turns: int

    def count(state):
        return {"turns": state.get("turns", 0) + 1, "messages": [AIMessage(str(state.get("turns", 0) + 1))]}

    chat = chat_with(StateGraph(State).add_node(count).add_edge(START, "count").compile(InMemorySaver()))
    assert [(await chat.say("Again.")).answer for _ in range(3)] == ["1", "2", "3"]


async def test_chat_runs_an_agent_whose_tool_middleware_has_no_async_form():
    @wrap_tool_call
    def passing(request, handler):
        return handler(request)

    model = ScriptedModel(lambda seen: "Set." if isinstance(seen[-1], ToolMessage) else calling("add_alarm", ALARM))
    chat = chat_with(create_agent(model, get_tools(), middleware=[passing]))

    assert (await chat.say("Wake me.")).answer == "Set."
    assert [call.ok for call in chat.context.calls] == [True]
    assert sum(isinstance(message, HumanMessage) for message in model.requests[-1]) == 1


@pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
def test_toolspectrum_ends_a_loop_that_calls_no_model_and_does_not_count_unseen_tokens_as_zero(tmp_path):
    steps = []
    graph = StateGraph(MessagesState).add_node("again", lambda state: steps.append(1)).add_edge(START, "again")
    run = evaluate_spectrum(graph.add_edge("again", "again").compile(), limit=1, out=tmp_path)

    (episode,) = run.episodes()
    assert (episode.stop_reason, episode.usage.input_tokens, episode.usage.output_tokens) == ("turn_limit", None, None)
    assert len(steps) < 300


async def test_a_task_still_tells_which_episode_started_it():
    monitor = Monitor()
    with monitor.active():
        task = asyncio.create_task(asyncio.sleep(0))
    assert monitor_of(task) is monitor, "This Python hides a task's context, so a blocking agent cannot be timed."
    assert monitor_of(asyncio.current_task()) is None
    await task


def test_a_users_scorer_needs_only_public_names(tmp_path):
    class Brevity:
        info = JudgeInfo(name="brevity")

        async def score(self, card, episode):
            scores = dict.fromkeys(("procedure", "personalization", "proactivity"), 5.0 * (episode.trial == 1))
            return Verdict(case_id=episode.case_id, judge="brevity", scores=scores)

    run = evaluate("idle", judge=Brevity(), limit=2, trials=2, out=tmp_path / "run")
    assert run.summary["judge"]["procedure"]["mean"] == 2.5

    Brevity.info = "brevity"
    with pytest.raises(EtappError, match="needs `info = JudgeInfo"):
        evaluate("idle", judge=Brevity(), limit=1, out=tmp_path / "other")
