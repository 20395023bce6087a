"""A checkpointed agent that pauses for approval before any call that changes something.

python examples/approval_agent.py      ETAPP_MODEL names the model; the default, local, needs no key
etapp eval --agent examples/approval_agent.py:agent      `review` decides
etapp chat --agent examples/approval_agent.py:graph      you decide
"""

import os
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langgraph.checkpoint.memory import InMemorySaver

from etapp_langgraph import AgentAdapter, evaluate, get_tools, load_model

tools = get_tools()
graph = create_agent(
    load_model(os.environ.get("ETAPP_MODEL", "local")),
    tools,
    system_prompt="You are a thoughtful assistant.",
    middleware=[HumanInTheLoopMiddleware({tool.name: True for tool in tools if (tool.metadata or {})["writes"]})],
    checkpointer=InMemorySaver(),
    name="approval",
)


def review(pause: dict[str, Any]) -> dict[str, Any]:
    """Stands in for the user, who allows anything but sending mail."""
    names = [action["name"] for action in pause["action_requests"]]
    return {"decisions": [{"type": "reject" if name == "send_email" else "approve"} for name in names]}


agent = AgentAdapter(graph, on_interrupt=review)

if __name__ == "__main__":
    print(evaluate(agent, limit=2).path / "report.html")
