"""A run leaves its host process as it found it, and times an agent that blocks the event loop."""

import asyncio
import gc
import logging
import signal
import subprocess
import sys
import threading
import time
import warnings

import pytest
from langchain.agents import create_agent
from langchain_core.callbacks import AsyncCallbackHandler
from langchain_core.globals import get_llm_cache
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph

from etapp_langgraph import Limits, aevaluate, build_eval_graph, evaluate, get_tools, load_suite
from tests.support.models import ScriptedModel, calling

pytestmark = pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")


def agent_that(act):
    async def node(state):
        if asyncio.iscoroutine(result := act(state)):
            await result
        return {"messages": [AIMessage("Done.")]}

    return StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile()


def process_state():
    handlers = {number: signal.getsignal(number) for number in signal.valid_signals()}
    return gc.get_threshold(), handlers, get_llm_cache(), logging.getLogger("langchain_core.callbacks.manager").filters


def test_a_run_changes_nothing_in_its_process_even_while_it_runs(tmp_path):
    before, seen = process_state(), []
    evaluate(agent_that(lambda state: seen.append(process_state())), limit=1, out=tmp_path)
    assert seen == [before]
    assert process_state() == before


def test_importing_adds_no_filter():
    program = """
import logging, warnings
import langchain.agents, langchain_openai
before = list(warnings.filters)
from etapp_langgraph import evaluate, evaluate_spectrum, build_eval_graph
print([entry for entry in warnings.filters if entry not in before])
print(logging.getLogger("langchain_core.callbacks.manager").filters)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["[]", "[]"]


async def test_aevaluate_runs_on_the_callers_loop_and_leaves_its_executor_alone(tmp_path):
    loops = []
    await aevaluate(agent_that(lambda state: loops.append(asyncio.get_running_loop())), limit=1, out=tmp_path)
    assert loops == [asyncio.get_running_loop()]
    assert (await asyncio.to_thread(threading.current_thread)).name.startswith("asyncio")


async def test_of_two_runs_at_once_the_longer_may_block_after_the_shorter_has_ended(tmp_path):
    short = asyncio.create_task(aevaluate(agent_that(lambda state: None), limit=1, timeout=30, out=tmp_path / "a"))

    async def block():
        await short
        time.sleep(2.5)

    long = await aevaluate(agent_that(lambda state: block()), limit=1, timeout=1, out=tmp_path / "b")
    assert [episode.stop_reason for run in (await short, long) for episode in run.episodes()] == ["answered", "timeout"]


@pytest.mark.parametrize(
    "invoke", [lambda graph, case: graph.invoke(case), lambda g, case: asyncio.run(g.ainvoke(case))]
)
def test_the_eval_graph_does_not_score_a_node_that_blocks_past_the_time_limit(invoke):
    graph = build_eval_graph(agent_that(lambda state: time.sleep(1.5)), timeout=0.3)
    state = invoke(graph, {"case_id": load_suite().cases[0].id})
    assert (state["episode"]["stop_reason"], state["checks"]["scores"]) == ("timeout", None)


def test_stopping_an_agent_at_its_limit_logs_and_warns_of_nothing(caplog):
    agent = create_agent(ScriptedModel([calling("view_today_alarms")]), get_tools())
    graph = build_eval_graph(agent, limits=Limits(max_turns=1))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RuntimeWarning)
        state = graph.invoke({"case_id": load_suite().cases[0].id}, {"callbacks": [AsyncCallbackHandler()]})
        gc.collect()
    assert state["episode"]["stop_reason"] == "turn_limit"
    assert [str(one.message) for one in caught if one.category is RuntimeWarning] == []
    assert "AgentStopped" not in caplog.text
