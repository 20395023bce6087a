import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph

from etapp_langgraph import EtappError, RunWarning, StandInMiddleware, evaluate, get_tools, load_suite, stand_in
from etapp_langgraph import plan_evaluation as plan
from etapp_langgraph.eval.coverage import missing_tools
from etapp_langgraph.results.gates import check_gates
from tests.support.assistant import etapp
from tests.support.models import ScriptedModel

pytestmark = pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
APPS = ["Calendar", "Email"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def agent(tools, **options):
    return create_agent(ScriptedModel(["Done."]), tools, **options)


def left_out(graph, **options):
    return plan(graph, **options).benchmark.manifest.left_out


def test_tasks_that_need_other_apps_are_left_out_and_the_run_says_why():
    with pytest.warns(RunWarning, match=r"Left out \d+ of 50 tasks, which need tools that the agent lacks: .*Music"):
        run = evaluate(agent(get_tools(categories=APPS)), personas="Jun Takeda")
    played = {card.task_id for card in run.cases.values()}
    assert {"move-call", "accept-lunch", "two-nudges"} <= played
    assert played | run.manifest.left_out.keys() == {task.id for task in load_suite().tasks}
    assert run.manifest.left_out["friends-songs"] == ("play_music",)
    assert any(note.startswith("Left out") for note in run.manifest.notes)


@pytest.mark.parametrize("suite", ["bundled", "conversations", "memory", "unprompted"])
def test_every_task_is_covered_by_its_own_tools_and_a_task_to_act_is_not_by_none(suite):
    loaded = load_suite(suite)
    assert [task.id for task in loaded.tasks if missing_tools(task, loaded, task.tools)] == []
    assert sum(bool(missing_tools(task, loaded, ())) for task in loaded.tasks) > len(loaded.tasks) / 3


@tool
def theirs(text: str) -> str:
    """One of their own."""


def test_stand_ins_cover_what_they_call_wherever_they_are():
    names = [each.name for each in get_tools(categories=APPS)]
    made = stand_in(theirs, to=names, run=lambda a, sandbox: "")
    nested = StateGraph(MessagesState).add_node("inner", agent([made])).add_edge(START, "inner").compile()
    graphs = [agent([made]), agent([theirs], middleware=[StandInMiddleware([made])]), nested]
    expected = left_out(agent(get_tools(categories=APPS)))
    assert expected and [left_out(graph) for graph in graphs] == [expected] * 3
    assert left_out("idle", covers=["calendar,email"]) == expected


def test_nothing_is_left_out_where_the_agent_may_have_other_ways():
    some = agent(get_tools(categories=APPS))

    def node(state):
        return some.invoke(state) if state["messages"] else agent(get_tools()).invoke(state)

    builds_more = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile()
    for graph in (
        agent(get_tools()),
        agent([*get_tools(categories=APPS), theirs]),
        builds_more,
        lambda tools, memory: some,
    ):
        assert left_out(graph) == {}
    assert left_out(some, covers="all") == {}


@pytest.mark.parametrize("options", [{"tasks": ["friends-songs", "move-call"]}, {"limit": 2}])
def test_named_tasks_run_with_a_warning_and_so_do_all_if_none_is_covered(options):
    with pytest.warns(RunWarning, match="The agent lacks .*run and scored all the same"):
        assert (
            evaluate(agent(get_tools(names=["boil_water_in_home"])), personas="Jun Takeda", **options).summary["scored"]
            == 2
        )


def test_a_wrong_or_useless_choice_is_refused():
    with pytest.raises(EtappError, match="Did you mean 'Calendar'"):
        plan("idle", covers="Calender")
    with pytest.raises(EtappError, match="cannot do all of"):
        plan("idle", covers="boil_water_in_home")


def test_the_flag(tmp_path):
    done = etapp(
        "eval", "--agent", "reference", "--covers", "Calendar", "--covers", "Email", "--limit", 5, cwd=tmp_path
    )
    assert (done.returncode, "Left out" in done.stderr) == (0, True)


def test_a_task_that_checks_an_argument_which_no_stand_in_can_fill_is_left_out():
    others = [each for each in get_tools() if each.name != "send_email"]
    plain = stand_in(theirs, to="send_email", without="attachments")
    assert left_out(agent([*others, plain])) == {"forward-schedule": ("send_email(attachments)",)}
    assert left_out(agent([*get_tools(), plain])) == {}


def test_a_run_of_every_task_resumes_whole_and_is_no_baseline_for_fewer():
    without_music = agent([each for each in get_tools() if each.name != "play_music"])
    options = {"personas": "Jun Takeda", "limit": 25}
    whole = evaluate(without_music, covers="all", out="whole", **options)
    assert plan(without_music, out="whole", **options).estimate()["episodes"] == 0
    with pytest.warns(RunWarning, match="the agent lacks: play_music"):
        fewer = evaluate(without_music, out="fewer", **options)
    assert "left out, since the agent lacks tools" in check_gates(fewer, fail_under=["procedure=0"])[0].message
    with pytest.raises(EtappError, match="add --covers all"):
        check_gates(fewer, baseline=whole)
    with pytest.raises(EtappError, match=r"now leave out other tasks \(.*\)"):
        evaluate(without_music, covers="all", out="fewer", **options)
