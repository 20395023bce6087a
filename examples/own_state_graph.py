"""A hand-written `StateGraph` whose state has no `messages`, and the adapter that lets it be scored.

python examples/own_state_graph.py      ETAPP_MODEL names the model; the default, local, needs no key
etapp eval --agent examples/own_state_graph.py:agent
"""

import operator
import os
from typing import Annotated, Any, TypedDict

from langchain_core.messages import AnyMessage, HumanMessage, SystemMessage
from langgraph.graph import END, START, StateGraph
from langgraph.prebuilt import ToolNode

from etapp_langgraph import AgentAdapter, evaluate, get_tools, load_model

tools = get_tools()
model = load_model(os.environ.get("ETAPP_MODEL", "local")).bind_tools(tools)


class Ticket(TypedDict):
    customer: str
    question: str
    work: Annotated[list[AnyMessage], operator.add]
    reply: str | None


def think(state: Ticket) -> dict[str, Any]:
    briefing = SystemMessage(f"You are this user's assistant.\n{state['customer']}")
    step = model.invoke([briefing, HumanMessage(state["question"]), *state["work"]])
    return {"work": [step], "reply": None if step.tool_calls else step.text}


builder = StateGraph(Ticket).add_node(think).add_node("act", ToolNode(tools, messages_key="work"))
builder.add_edge(START, "think").add_edge("act", "think")
builder.add_conditional_edges("think", lambda ticket: "act" if ticket["reply"] is None else END)

agent = AgentAdapter(
    builder.compile(name="help-desk"),
    input=lambda given: {"customer": given.memory_prompt, "question": given.request},
    output=lambda ticket: ticket["reply"],
)

if __name__ == "__main__":
    print(evaluate(agent, limit=2).path / "report.html")
