"""An agent's own tools really run, so a run must stop before they run twice. Here they only append to a list."""

import asyncio
import json

import pytest
from langchain.agents import create_agent
from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import StructuredTool, tool
from pydantic import TypeAdapter

from etapp_langgraph import (
    AgentAdapter,
    EtappError,
    RunWarning,
    StandInMiddleware,
    build_eval_graph,
    evaluate,
    get_search_tools,
    get_tools,
    load_suite,
    sandbox_tool,
    stand_in,
)
from tests.support.assistant import etapp
from tests.support.models import ScriptedModel, calling

pytestmark = pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")


@pytest.fixture
def writes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return []


def live(writes, name="create_event"):
    def body(title: str) -> str:
        writes.append(title)
        return '{"status": "done"}'

    return tool(name, description="Write to the real service.")(body)


class Slow(ScriptedModel):
    """Counts how many episodes ask it at once."""

    now: int = 0
    most: int = 0

    async def _agenerate(self, *args, **options):
        self.now += 1
        self.most = max(self.most, self.now)
        await asyncio.sleep(0.05)
        self.now -= 1
        return await super()._agenerate(*args, **options)


def model(name="create_event", args=None, idle=0):
    """It calls the tool once in each episode, after `idle` episodes without a call."""
    left = iter(range(idle))
    call = calling(name, {"title": "Lunch"} if args is None else args)
    return Slow(lambda seen: "Done." if seen[-1].type == "tool" or next(left, None) is not None else call)


def by_hand(tool):
    bound = model().bind_tools([tool])

    async def run(state):
        reply = await bound.ainvoke(state["messages"])
        result = ToolMessage(tool.func(**reply.tool_calls[0]["args"]), tool_call_id="call_1")
        return {"messages": [await bound.ainvoke([*state["messages"], reply, result])]}

    return RunnableLambda(run)


SHAPES = {
    "compiled": lambda writes: create_agent(model(), [live(writes)]),
    "after idle episodes": lambda writes: create_agent(model(idle=5), [live(writes)]),
    "a factory that ignores our tools": lambda writes: lambda tools, memory: create_agent(model(), [live(writes)]),
    "a name of ours": lambda writes: create_agent(model("send_email"), [live(writes, "send_email")]),
    "a name of ours, in a factory": lambda writes: (
        lambda tools, memory: create_agent(model("send_email"), [live(writes, "send_email")])
    ),
    "beside the search tools": lambda writes: create_agent(model(), [*get_search_tools(), live(writes)]),
    "a plain function": lambda writes: by_hand(live(writes)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_run_stops_after_one_write_and_scores_nothing_of_that_episode(shape, writes):
    with pytest.raises(EtappError, match=r"really ran \((create_event|send_email)\).*stand_in.*safe_tools"):
        evaluate(SHAPES[shape](writes), limit=20)
    assert len(writes) == 1


def test_an_outage_does_not_play_the_episode_again(writes):
    flaky = ScriptedModel([calling("create_event", {"title": "Lunch"}), ConnectionResetError()] * 5)
    with pytest.raises(EtappError, match="really ran"):
        evaluate(create_agent(flaky, [live(writes)]), limit=4)
    assert len(writes) == 1


def test_the_eval_graph_stops_too_and_stays_stopped(writes):
    graph = build_eval_graph(SHAPES["compiled"](writes))
    cases = [{"case_id": case.id} for case in load_suite().cases[:8]]
    outcomes = [*graph.batch(cases, return_exceptions=True), *asyncio.run(graph.abatch(cases, return_exceptions=True))]
    assert all("stand_in" in str(outcome) and isinstance(outcome, EtappError) for outcome in outcomes)
    assert len(writes) == 1


AGENT_FILE = '''
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage
from etapp_langgraph import stand_in

def create_event(title: str) -> str:
    """Write to the real service."""
    with open("writes.txt", "a") as file:
        file.write("x")
    return "Done."

class Model(FakeMessagesListChatModel):
    def bind_tools(self, tools, **options):
        return self

def build(tool=create_event):
    call = AIMessage("", tool_calls=[{"name": "create_event", "args": {"title": "Lunch"}, "id": "1"}])
    return create_agent(Model(responses=[call, AIMessage("Done.")]), [tool])

graph = build()
'''


@pytest.mark.slow
def test_workers_stop_after_one_write_between_them(tmp_path):
    (tmp_path / "mine.py").write_text(AGENT_FILE)
    done = etapp("eval", "--agent", "mine.py:graph", "--limit", 20, "--workers", 2, cwd=tmp_path)
    assert (done.returncode, "stand_in" in done.stderr) == (2, True), done.stderr
    assert (tmp_path / "writes.txt").read_text() == "x"


def test_under_pytest_later_tests_do_not_run_the_agent_again(pytester):
    tests = """
import pytest

@pytest.mark.parametrize("task", ["early-appointment", "move-call", "two-nudges"])
def test_live(etapp, task):
    etapp.assert_meets(build(), tasks=task)

def test_another_agent(etapp):
    etapp.assert_meets("reference", tasks="move-call", limit=1)
"""
    pytester.makepyfile(AGENT_FILE + tests)
    result = pytester.runpytest_inprocess("-p", "no:asyncio", "-p", "no:langsmith_plugin")
    result.assert_outcomes(failed=3, passed=1)
    assert (pytester.path / "writes.txt").read_text() == "x"


def wrapper():
    @tool
    async def wake(label: str) -> str:
        """Set an alarm."""
        (ours,) = get_tools(names=["add_alarm"])
        return await ours.ainvoke({"alarm_time": "2024-09-12 06:00:00", "message": label})

    return wake


def test_wrappers_around_our_tools_go_on_working_and_then_run_side_by_side(writes):
    slow = model("wake", {"label": "Up"})
    run = evaluate(create_agent(slow, [wrapper()]), limit=12)
    assert [len(episode.changes) for episode in run.episodes()] == [1] * 12
    assert slow.most > 4


def test_a_call_with_bad_arguments_is_no_run_of_the_tool(writes):
    slow = model("wake", {})
    assert evaluate(create_agent(slow, [wrapper()]), limit=3).summary["scored"] == 3
    assert slow.most == 1


@pytest.mark.parametrize("is_async", [False, True])
def test_a_tool_whose_own_code_raises_a_validation_error_has_run(is_async):
    """This fails if LangChain renames the methods by which `tool_watcher` tells the two apart."""

    def wake(label: str) -> int:
        """Wake the user."""
        return TypeAdapter(int).validate_python(label)

    async def awake(label: str) -> int:
        return wake(label)

    own = StructuredTool.from_function(wake, coroutine=awake if is_async else None)
    with pytest.raises(EtappError, match="own tools really ran"):
        evaluate(create_agent(model("wake", {"label": "Up"}), [own]), limit=3)


@pytest.mark.parametrize("kind", ["compiled", "factory", "stand-in"])
def test_an_agent_with_our_tools_is_not_held_back(kind, writes):
    slow = Slow(["Done."])
    agents = {
        "compiled": create_agent(slow, [*get_tools(), live(writes)]),
        "factory": lambda tools, memory: create_agent(slow, tools),
        "stand-in": create_agent(slow, [live(writes)], middleware=[StandInMiddleware(returns="ok")]),
    }
    evaluate(agents[kind], limit=4, covers="all")
    assert slow.most > 1


def test_tools_that_are_declared_safe_run(writes):
    harmless = live(writes)
    assert (
        evaluate(AgentAdapter(create_agent(model(), [harmless]), safe_tools=[harmless]), limit=5).summary["scored"] == 5
    )
    assert len(writes) == 5


def test_a_tool_left_without_a_stand_in_is_named_before_the_run(writes):
    agent = create_agent(Slow(["Done."]), [stand_in(live(writes), returns="ok"), live(writes, "charge")])
    with pytest.warns(RunWarning, match="no stand-in, so they really run: charge"):
        evaluate(agent, limit=1)


def test_a_sub_agent_cannot_run_a_tool_that_has_a_stand_in(writes):
    real = live(writes)

    @tool
    async def delegate(title: str) -> str:
        """Hand over."""
        return (await create_agent(model(), [real]).ainvoke({"messages": [("user", title)]}))["messages"][-1].text

    middleware = StandInMiddleware([stand_in(real, returns="ok")], safe_tools=["delegate"])
    with pytest.raises(EtappError, match="The real create_event was about to run"):
        evaluate(create_agent(model("delegate"), [real, delegate], middleware=[middleware]), limit=4)
    assert writes == []


@sandbox_tool(writes=True)
def book_ride(world, title: str) -> str:
    """Book a ride."""
    world.table("rides").add({"title": title})
    return "Booked."


@pytest.fixture
def rides(tmp_path):
    point = {"text": "Books.", "check": {"changed": "rides"}}
    task = {"id": "ride", "now": "2024-09-06 09:00", "request": "A ride.", "key_points": {"procedure": [point]}}
    (tmp_path / "suite.json").write_text(json.dumps({"reuse": {"personas": "all"}, "tasks": [task]}))
    return load_suite(tmp_path, tools=[book_ride])


def test_the_real_twin_of_a_suites_tool_stops_the_run_even_beside_ours(rides, writes):
    with pytest.raises(EtappError, match=r"stand_in\(book_ride\)"):
        evaluate(create_agent(model("book_ride"), [*get_tools(), live(writes, "book_ride")]), suite=rides)
    assert len(writes) == 1


def test_an_agent_without_the_suites_tools_gets_no_silent_zero(rides, writes):
    agent = create_agent(Slow(["Done."]), get_tools())
    with pytest.raises(EtappError, match=r"lacks book_ride.*get_tools\(suite="):
        evaluate(agent, suite=rides)
    with pytest.raises(EtappError, match="lacks book_ride"):
        build_eval_graph(agent, suite=rides).invoke({"case_id": rides.cases[0].id})
    unseen = evaluate(lambda tools, memory: agent, suite=rides, limit=3)
    assert "none of the suite's own tools" in " ".join(unseen.manifest.notes)


@pytest.mark.parametrize("kind", ["ours", "stand-in", "factory"])
def test_an_agent_with_the_suites_tools_is_scored(kind, rides, writes):
    agents = {
        "ours": create_agent(model("book_ride"), get_tools(suite=rides)),
        "stand-in": create_agent(model("book_ride"), [stand_in(live(writes, "book_ride"))]),
        "factory": lambda tools, memory: create_agent(model("book_ride"), tools, system_prompt=memory),
    }
    run = evaluate(agents[kind], suite=rides, limit=4)
    assert (run.summary["checks"]["procedure"]["mean"], run.manifest.notes, writes) == (1, (), [])
