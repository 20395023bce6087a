import json

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from etapp_langgraph import EtappError, build_eval_graph, evaluate, get_tools, load_suite
from tests.support.assistant import verdict_for
from tests.support.models import ScriptedModel, calling


def judge():
    return ScriptedModel(lambda messages: verdict_for(messages[1].text))


def agent():
    model = ScriptedModel(lambda messages: "Done." if len(messages) > 1 else calling("view_today_alarms"))
    return create_agent(model, get_tools())


async def test_it_scores_a_case_as_a_run_does(tmp_path):
    case = load_suite().cases[5]
    graph = build_eval_graph(agent(), judge())
    steps = [name async for update in graph.astream({"case_id": case.id}) for name in update]
    state = graph.invoke({"task": case.task.id, "persona": case.persona.name})
    run = evaluate(agent(), judge=judge(), tasks=case.task.id, personas=case.persona.name, out=tmp_path)

    assert steps == ["prepare", "agent", "checks", "judge"]
    assert [state["checks"], state["verdict"]] == [verdict.model_dump(mode="json") for verdict in run.verdicts()]
    assert json.loads(json.dumps(state)) == state


def test_a_batch_keeps_its_cases_apart():
    cases = load_suite().cases[:6]
    states = build_eval_graph("reference").batch([{"case_id": case.id} for case in cases])
    assert [state["episode"]["persona"] for state in states] == [case.persona.name for case in cases]
    assert {(state["checks"]["scores"]["procedure"], state["verdict"]) for state in states} == {(1.0, None)}


@pytest.mark.filterwarnings("ignore:No LangChain chat model")
def test_under_a_checkpointer_the_agent_can_reach_no_key_point():
    seen = []

    def nosy(state, config):
        seen.append(repr((state, config["metadata"], graph.get_state(thread).values)))
        return {"messages": [AIMessage("Hello.")]}

    suite, thread = load_suite(), {"configurable": {"thread_id": "1"}}
    spy = StateGraph(MessagesState).add_node(nosy).add_edge(START, "nosy").compile()
    graph = build_eval_graph(spy, checkpointer=InMemorySaver())
    first = graph.invoke({"case_id": suite.cases[0].id}, thread)
    second = graph.invoke({"task": suite.tasks[0].id, "persona": suite.personas[3].name}, thread)

    assert second["episode"]["persona"] == suite.personas[3].name
    assert not any(point["text"] in text for point in first["case"]["key_points"] for text in seen)


def test_a_broken_episode_is_unscored_and_a_missing_case_is_named():
    broken = StateGraph(MessagesState).add_node("fail", lambda state: 1 / 0).add_edge(START, "fail").compile()
    graph = build_eval_graph(broken, judge())
    state = graph.invoke({"case_id": load_suite().cases[0].id})
    assert state["checks"]["scores"] is state["verdict"]["scores"] is None
    with pytest.raises(EtappError, match="Name a case"):
        graph.invoke({"task": "x"})
