"""Graphs for a LangGraph server. Tests run the same ones in their own process, to compare the two."""

import asyncio
import json
import re
from dataclasses import dataclass
from pathlib import Path

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt

from etapp_langgraph import PersonalizationMiddleware, get_search_tools, get_tools, load_suite
from etapp_langgraph.tools import get_ask_user_tool
from tests.support.models import ScriptedModel

TOOLS = {each.name: each for each in [*get_tools(), *get_search_tools(), get_ask_user_tool()]}
ALARM = {"alarm_time": "2024-09-10 06:10", "message": "Up"}
MAIL = {"receiver": "ivo@example.com", "subject": "Late", "content": "Late."}


def in_steps(*steps):
    """A model that gives these replies to each message of the user's."""

    def reply(messages):
        since = messages[max(n for n, message in enumerate(messages) if message.type == "human") :]
        step = steps[min(sum(message.type == "ai" for message in since), len(steps) - 1)]
        step = step(messages) if callable(step) else step
        if isinstance(step, str):
            return step
        calls = [{"name": name, "args": args, "id": f"{len(messages)}-{n}"} for n, (name, args) in enumerate(step)]
        return AIMessage("", tool_calls=calls)

    return ScriptedModel(reply)


def agent_of(*steps, **options):
    return create_agent(in_steps(*steps), list(TOOLS.values()), **options)


def graph_of(node, **options):
    return StateGraph(MessagesState, **options).add_node("node", node).add_edge(START, "node")


def _closing(messages):
    """Asks once, is silent at some events, and otherwise repeats what it was told."""
    said = [message.text for message in messages if message.type == "human"]
    if "automatic event" in said[0]:
        return "SILENT" if len(said[0]) % 2 else f"Look at this: {said[0][-600:]}"
    return "Who is it for, and what time?" if len(said) == 1 else f"Done: {said[-1]}"


_READS = [("view_today_events_in_calendar", {}), ("get_today_emails_until_now", {})]
busy = agent_of(
    [("search_tools", {"keywords": ["alarm"]})],
    [("get_tool_doc", {"tools_name": ["add_alarm", *dict(_READS)]})],
    _READS,
    [("nap", {})],
    [("ask_user", {"question": "Shall I go ahead?"})],
    [("add_alarm", ALARM)],
    _closing,
)
endless = agent_of([("view_today_alarms", {})])
reviewed = agent_of([("send_email", MAIL)], "Done.", middleware=[HumanInTheLoopMiddleware({"send_email": True})])
with_middleware = create_agent(
    in_steps(
        [("get_tool_doc", {"tools_name": ["add_alarm"]})],
        [("add_alarm", ALARM)],
        lambda messages: str("".join(message.text for message in messages).count("# User profile")),
    ),
    middleware=[PersonalizationMiddleware(get_tools(), learn=True)],
)


@tool
def book(title: str) -> str:
    """Book something for real."""
    with Path("real-calls").open("a") as file:
        file.write("x")
    return "Booked."


live = create_agent(in_steps([("book", {"title": "Lunch"})], "Done."), [book])
_suite = load_suite()
own_sandbox = create_agent(in_steps([("add_alarm", ALARM)], "Done."), get_tools(_suite.case_sandbox(_suite.cases[0])))
_arrived = []


async def _gather(state, config):
    user = config["configurable"]["user_id"]
    await TOOLS["add_alarm"].ainvoke({**ALARM, "message": user})
    _arrived.append(user)
    while len(_arrived) < 16:
        await asyncio.sleep(0.05)
    return {"messages": [AIMessage(user)]}


def _ask(state):
    TOOLS["add_alarm"].invoke({**ALARM, "message": interrupt({"question": "What time?"})})
    return {"messages": [AIMessage(f"I had {len(state['messages'])}.")]}


def _count(state):
    TOOLS["view_today_alarms"].invoke({})
    return {"messages": [AIMessage("What time?" if len(state["messages"]) == 1 else str(len(state["messages"])))]}


def _remember(state, config, runtime):
    place, text = ("facts", config["configurable"]["user_id"]), state["messages"][-1].text
    if told := re.search(r"sleep best at (\d+)", text):
        runtime.store.put(place, "degrees", {"temperature": int(told[1])})
    if "thermostat for the night" in text:
        TOOLS["set_temperature_and_humidity_in_home"].invoke(runtime.store.get(place, "degrees").value)
    return {"messages": [AIMessage("Noted.")]}


@dataclass
class Tenant:
    name: str


def _greet(state, runtime):
    TOOLS["view_today_alarms"].invoke({})
    return {"messages": [AIMessage(runtime.context.name)]}


def _crash(state, config):
    raise ValueError(f"Lost {json.dumps(config['configurable']['etapp_sandbox'])}")


gathering, asking, counting, remembering, crashing = (
    graph_of(node).compile() for node in (_gather, _ask, _count, _remember, _crash)
)
with_context = graph_of(_greet, context_schema=Tenant).compile()
with_breakpoint = graph_of(_count).compile(interrupt_before=["node"])
