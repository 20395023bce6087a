"""Scenarios as timelines, in real Chromium."""

import re

import pytest
from langchain_core.messages import AIMessage
from langgraph.config import get_store
from langgraph.graph import START, MessagesState, StateGraph
from playwright.sync_api import expect

from etapp_langgraph import compare, evaluate
from tests.support.models import calling
from tests.support.scenarios import JUN, agent_of, scenario_suite

pytestmark = pytest.mark.slow

OWN_STEPS = ".conversation .side:not(.reference) .step"


def played(folder, agent, *tasks, **options):
    evaluate(agent, suite=scenario_suite(), tasks=tasks, personas=[JUN], out=folder, **options)
    return folder / "report.html"


def graph_of(node):
    return StateGraph(MessagesState).add_node("node", node).add_edge(START, "node").compile()


def test_questions_calls_and_answers_are_in_order(visit, tmp_path):
    alarm = {"alarm_time": "2024-09-10 06:10", "message": "Up"}
    replies = [
        calling("view_today_alarms"),
        calling("ask_user", {"question": "Which day?"}),
        "What time?",
        calling("add_alarm", alarm),
        "Set.",
    ]
    page = visit(played(tmp_path, agent_of(replies), "wake"), "#cases")
    expected = [
        "UserWake me tomorrow.",
        "Calledview_today_alarms",
        "AskedWhich day?needless: already known",
        "UserTomorrow.",
        "AskedWhat time?needed (hour)",
        "UserAt 6:10.",
        "Calledadd_alarm",
        "AgentSet.",
    ]
    expect(page.locator(OWN_STEPS)).to_have_text([re.compile("^" + re.escape(text)) for text in expected])
    expect(page.locator(".reference .speech")).to_have_text(["What time?", "At 6:10.", "Set."])


@pytest.mark.parametrize(("task", "decision"), [("mail-yes", "user said yes"), ("mail-no", "user said no")])
def test_an_approval_shows_its_decision(visit, tmp_path, task, decision):
    page = visit(played(tmp_path, "reference", task), "#cases")
    expect(page.locator(f"{OWN_STEPS} .tags .tag")).to_have_text(["approval (sending)", decision])


@pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
def test_memory_shows_what_was_said_and_stored_and_when_it_was_needed(visit, tmp_path):
    def note(state):
        get_store().put(("notes",), "last", {"text": "<img src=x>" + state["messages"][-1].text.splitlines()[-1]})
        return {"messages": [AIMessage("<b>Noted.</b>")]}

    page = visit(played(tmp_path, graph_of(note), "remember"), viewport={"width": 360, "height": 740})
    expect(page.get_by_role("region", name="Memory gap")).to_contain_text("said once")
    expect(page.get_by_role("region", name="Kinds of task")).to_contain_text("said once")
    page.locator(".examples a").click()
    times = [re.compile("^Fri, Sep 6, 09:00"), "Mon, Sep 9, 19:00 · Office tested here"]
    expect(page.locator(".timeline h4")).to_have_text(times)
    expect(page.locator(".stored").first).to_contain_text(re.compile("notes / last.*<img src=x>.*I sleep best"))
    expect(page.locator(".tested .need")).to_contain_text("needed to remember: The user sleeps best at")
    page.get_by_text("2 unrelated conversations, with 2 writes to the store").click()
    expect(page.locator(".timeline h4")).to_have_count(4)
    assert page.evaluate("[document.querySelectorAll('img, b').length, document.documentElement.scrollWidth]") == [
        0,
        360,
    ]


@pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
@pytest.mark.parametrize("at", [1, 2, 4])
def test_a_scenario_that_broke_off_shows_how_far_it_got(visit, tmp_path, at):
    heard = []

    def crash(state):
        heard.append(state)
        if len(heard) == at:
            raise KeyError("city")
        return {"messages": [AIMessage("Noted.")]}

    page = visit(played(tmp_path, graph_of(crash), "remember", gap=False), "#cases")
    expect(page.locator(".scores")).to_contain_text("KeyError")
    expect(page.locator(".conversation")).to_have_count(1 + (at == 4))
    expect(page.locator(".unrelated")).to_have_count(int(at > 1))
    expect(page.locator(".need")).to_have_count(int(at == 4))


def test_events_show_silence_and_whether_help_was_needed(visit, tmp_path):
    page = visit(played(tmp_path / "quiet", "never-speak", "leak", "leak-twin", trials=2))
    rates = page.get_by_role("region", name="Unprompted help")
    expect(rates.locator("tbody tr")).to_have_text([re.compile(f"^{n}.*0.00") for n in ("Recall", "Helped", "False")])
    expect(page.get_by_role("region", name="Reliability over trials")).to_contain_text("0.50")
    played(tmp_path / "loud", "always-speak", "leak", "leak-twin")
    compare(tmp_path / "quiet", tmp_path / "loud", out=tmp_path)
    page = visit(tmp_path / "compare.html", "#cases?task=leak-twin")
    expect(page.locator(".need")).to_have_text("No help was needed here, so silence is right.")
    expect(page.locator(".step.event")).to_have_text(["EventLeak sensor: dry."] * 2)
    expect(page.locator(".conversation .side")).to_contain_text(["Stayed silent.", "Something has just come in"])
