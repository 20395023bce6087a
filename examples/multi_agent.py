"""Two agents in one graph: a scout that can only read, then an actor that works from the scout's findings.

python examples/multi_agent.py      ETAPP_MODEL names the model; the default, local, needs no key
etapp eval --agent examples/multi_agent.py:agent
"""

import os
from typing import Any

from langchain.agents import create_agent
from langchain_core.messages import HumanMessage
from langgraph.graph import START, MessagesState, StateGraph

from etapp_langgraph import evaluate, get_tools, load_model

model = load_model(os.environ.get("ETAPP_MODEL", "local"))
readers = [tool for tool in get_tools() if not (tool.metadata or {})["writes"]]
writers = [tool for tool in get_tools() if (tool.metadata or {})["writes"]]
scout = create_agent(model, readers, system_prompt="You are the scout. Look up what bears on the request, and report.")
actor = create_agent(model, writers, system_prompt="You are the actor. Do what is asked, then answer the user.")


class Team(MessagesState):
    findings: str


def look(state: Team) -> dict[str, Any]:
    return {"findings": scout.invoke({"messages": [*state["messages"]]})["messages"][-1].text}


def act(state: Team) -> dict[str, Any]:
    *earlier, request = state["messages"]
    briefed = HumanMessage(f"{request.text}\n\nThe scout found:\n{state['findings']}")
    # Only the answer is passed up. The calls of both agents are still scored, since the sandbox logs them.
    return {"messages": [actor.invoke({"messages": [*earlier, briefed]})["messages"][-1]]}


agent = StateGraph(Team).add_sequence([look, act]).add_edge(START, "look").compile(name="team")

if __name__ == "__main__":
    print(evaluate(agent, limit=2).path / "report.html")
