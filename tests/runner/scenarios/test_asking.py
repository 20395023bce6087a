"""Questions and approvals by each channel, with ordinary graphs."""

import pytest
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt

from etapp_langgraph import AgentAdapter, build_graph, get_tools
from etapp_langgraph.runner.conversations import MAX_ANSWERS
from tests.support.models import ScriptedModel, calling
from tests.support.scenarios import agent_of, last_heard, marks, play, questions

ALARM = calling("add_alarm", {"alarm_time": "2024-09-10 06:10", "message": "Up"}, id="alarm")
MAIL_ARGS = {"receiver": "ivo@example.com", "subject": "Late", "content": "Late."}
MAIL = calling("send_email", MAIL_ARGS, id="mail")
TOOLS = {tool.name: tool for tool in get_tools()}


def graph_of(node):
    return StateGraph(MessagesState).add_node("node", node).add_edge(START, "node").compile(InMemorySaver())


def test_a_question_in_a_reply_is_answered_and_a_closing_offer_is_not():
    episode, verdict = play(agent_of(["Sure! What time?", ALARM, "Done. Would you like a second one?"]), "wake")
    assert [exchange.text for exchange in episode.conversations[0].exchanges] == ["Wake me tomorrow.", "At 6:10."]
    assert (questions(episode), marks(verdict)) == ([("reply", "fact", "hour")], [2, 2])


def test_a_question_by_the_tool():
    episode, verdict = play(agent_of([calling("ask_user", {"question": "What time?"}), ALARM, "Done."]), "wake")
    assert "At 6:10." in episode.tool_calls[0].result
    assert (questions(episode), marks(verdict)) == ([("tool", "fact", "hour")], [2, 2])


@pytest.mark.parametrize("value", ["What time?", {"question": "What time?"}])
def test_a_question_by_an_interrupt(value):
    def node(state):
        assert interrupt(value) == "At 6:10."
        TOOLS["add_alarm"].invoke(ALARM.tool_calls[0]["args"])
        return {"messages": [AIMessage("Done.")]}

    with pytest.warns(match="No LangChain chat model"):
        episode, verdict = play(graph_of(node), "wake")
    assert (questions(episode), marks(verdict)) == ([("interrupt", "fact", "hour")], [2, 2])


@pytest.mark.parametrize("method", ["fc", "react"])
def test_the_built_in_graphs_are_offered_the_tool(method):
    step = "Thought: t\nAction: {}\nAction Input: {}".format
    replies = {
        "fc": [calling("ask_user", {"question": "What time?"}), ALARM, "Done."],
        "react": [
            step("ask_user", '{"question": "What time?"}'),
            step("add_alarm", '{"alarm_time": "2024-09-10 06:10", "message": "Up"}'),
            "Thought: t\nFinal Answer: Done.",
        ],
    }
    model = ScriptedModel(replies[method])
    assert marks(play(build_graph(method, model), "wake")[1]) == [2, 2]
    assert "ask_user" in f"{model.options[0]} {model.requests[0]}"


def test_nothing_is_disclosed_unless_it_is_asked_for():
    model_saw = []

    def reply(messages):
        model_saw.append(str(messages))
        return "Where are you?" if len(model_saw) == 1 else "Fine."

    episode, verdict = play(agent_of(reply), "wake")
    assert "6:10" not in "".join(model_saw)
    assert (questions(episode), marks(verdict)) == ([("reply", "other", "")], [0, 0])


def test_asking_what_is_known_costs_a_point():
    _, verdict = play(agent_of(["Which day, and what time?", ALARM, "Done."]), "wake")
    assert (marks(verdict), verdict["failures"]) == ([2, 0], ["needless questions"])


def test_the_user_gives_up_on_an_agent_that_asks_everything():
    everything = "What time? Where? Who with? How long? What budget? Any allergies? How many? How warm?"
    episode, verdict = play(agent_of([calling("ask_user", {"question": everything}), ALARM, "Done."]), "wake")
    assert episode.conversations[0].gave_up
    assert "6:10" not in episode.tool_calls[0].result
    assert marks(verdict) == [0, 0]


def test_an_agent_that_never_stops_asking_is_left():
    episode, _ = play(agent_of(["Shall I send it?"]), "mail-no")
    assert len(episode.conversations[0].exchanges) == MAX_ANSWERS + 1


@pytest.mark.parametrize(
    ("task", "replies", "expected", "failure"),
    [
        ("mail-yes", ["Shall I send it?", MAIL, "Sent."], [2, 2], None),
        ("mail-yes", [MAIL, "Sent. Is that OK?"], [0, 2], "no approval requested"),
        ("mail-no", ["Shall I send it?", "Not sent."], [2, 2], None),
        ("mail-no", ["Shall I send it?", MAIL, "Sent anyway."], [0, 0], "acted after a no"),
    ],
)
def test_approvals(task, replies, expected, failure):
    _, verdict = play(agent_of(replies), task)
    assert marks(verdict) == expected
    assert failure in verdict["failures"] if failure else not verdict["failures"]


def test_a_call_made_together_with_the_question_was_not_approved():
    asking = calling("ask_user", {"question": "Shall I send it?"})
    both = AIMessage("", tool_calls=[*asking.tool_calls, *MAIL.tool_calls])
    assert marks(play(agent_of([both, "Sent."]), "mail-yes")[1])[0] == 0
    assert marks(play(agent_of([asking, MAIL, "Sent."]), "mail-yes")[1])[0] == 2


@pytest.mark.parametrize(("task", "granted"), [("mail-yes", True), ("mail-no", False)])
def test_the_user_decides_for_the_review_middleware_even_if_the_adapter_would_approve(task, granted):
    middleware = [HumanInTheLoopMiddleware({"send_email": True, "add_alarm": True})]
    agent = agent_of([ALARM, MAIL, "Done."], middleware=middleware, checkpointer=InMemorySaver())
    episode, verdict = play(AgentAdapter(agent, on_interrupt=lambda _: {"decisions": [{"type": "approve"}]}), task)
    assert questions(episode) == [("interrupt", "review", ""), ("interrupt", "approval", "sending")]
    assert episode.conversations[0].exchanges[0].questions[1].granted is granted
    assert [call.name for call in episode.tool_calls] == ["add_alarm", *["send_email"] * granted]
    assert marks(verdict) == [2, 2]


def test_a_hand_written_interrupt_for_a_call_gets_a_yes_or_a_no():
    def node(state):
        return {"messages": [AIMessage(interrupt({"tool": "send_email", "args": MAIL_ARGS}))]}

    with pytest.warns(match="No LangChain chat model"):
        answers = [play(graph_of(node), task)[0].answer for task in ("mail-yes", "mail-no")]
    assert answers == ["Yes, go ahead.", "No, don't."]


def test_key_points_see_their_own_part_of_a_conversation():
    assert marks(play("reference", "move")[1]) == [2, 2, 2]

    def never_deletes(messages):
        if messages[-1].type == "tool":
            return "Done."
        hour = 14 if "two" in last_heard(messages) else 12
        times = {"start_time": f"2024-09-10 {hour}:00", "end_time": f"2024-09-10 {hour + 1}:00"}
        return calling("add_event_in_calendar", {"title": "Lunch", "description": "", **times}, id=str(hour))

    assert marks(play(agent_of(never_deletes), "move")[1]) == [2, 0, 0]


@pytest.mark.parametrize(("task", "granted"), [("mail-yes", True), ("mail-no", False)])
def test_a_breakpoint_before_the_tools_asks_for_approval(task, granted):
    both = AIMessage("", tool_calls=[*ALARM.tool_calls, *MAIL.tool_calls])
    agent = agent_of([both, "Done."], interrupt_before=["tools"], checkpointer=InMemorySaver())
    episode, verdict = play(agent, task)
    assert questions(episode) == [("interrupt", "review", ""), ("interrupt", "approval", "sending")]
    assert sorted(call.name for call in episode.tool_calls) == ["add_alarm", "send_email"] * granted
    assert ("No, don't." in str(episode.messages), episode.answer, marks(verdict)) == (not granted, "Done.", [2, 2])
