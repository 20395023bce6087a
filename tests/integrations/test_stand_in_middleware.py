import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool

from etapp_langgraph import EtappError, StandInMiddleware, evaluate, get_tools, load_suite, stand_in
from tests.support.models import ScriptedModel, calling

pytestmark = pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
AT = {"at": "2024-09-12 06:00:00"}


@pytest.fixture
def ran():
    return []


@pytest.fixture
def tools(ran):
    def named(name):
        return tool(name, description="One of theirs.")(lambda at: ran.append(name) or "real")

    return [named("wake"), named("charge"), named("think")]


def wake(tools, **options):
    return stand_in(tools[0], to="add_alarm", args=lambda a: {"alarm_time": a["at"], "message": "Up"}, **options)


def agent(tools, middleware, names=("wake", "charge", "think")):
    def reply(messages):
        results = [message.text for message in messages if message.type == "tool"]
        done = len(results)
        return calling(names[done], AT, id=str(done)) if done < len(names) else " | ".join(results)

    return create_agent(ScriptedModel(reply), tools, middleware=[middleware])


def test_each_tool_is_replaced_answered_or_run_as_declared(tools, ran, tmp_path):
    middleware = StandInMiddleware([wake(tools, result=lambda data: "set")], returns="fixed", safe_tools=[tools[2]])
    (episode,) = evaluate(agent([*tools, *get_tools()], middleware), limit=1, out=tmp_path).episodes()
    assert (episode.answer, ran) == ("set | fixed | real", ["think"])
    assert [(call.name, call.via.name) for call in episode.tool_calls] == [("add_alarm", "wake"), ("charge", "charge")]


def test_a_tool_with_no_stand_in_is_refused_before_the_model_is_asked(tools, ran, tmp_path):
    (episode,) = evaluate(agent(tools, StandInMiddleware([wake(tools)])), limit=1, out=tmp_path).episodes()
    assert "no stand-in for charge, think" in episode.error
    assert (ran, episode.usage.requests) == ([], 0)


def test_it_works_under_invoke_and_runs_no_body_outside_an_episode(tools, ran):
    suite = load_suite()
    sandbox = suite.sandbox(suite.personas[0], "2024-09-06 07:00:00")
    graph = agent(tools, StandInMiddleware([wake(tools, sandbox=sandbox)], returns="fixed"))
    with pytest.raises(EtappError, match="charge was called outside an episode"):
        graph.invoke({"messages": [("user", "Wake me.")]})
    assert (ran, [change.table for change in sandbox.changes()]) == ([], ["alarms"])


def test_a_real_tool_is_not_taken_for_a_stand_in(tools):
    with pytest.raises(EtappError, match="wake is not one"):
        StandInMiddleware(tools)
