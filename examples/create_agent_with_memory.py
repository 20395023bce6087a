"""`create_agent` with memory and tool retrieval, for a user in a store and then in an evaluation.

python examples/create_agent_with_memory.py      ETAPP_MODEL names the model; the default, local, needs no key
etapp eval --agent examples/create_agent_with_memory.py:agent --setting retrieval
"""

import os

from langchain.agents import create_agent
from langchain_core.messages import HumanMessage
from langchain_core.tools import StructuredTool
from langgraph.store.memory import InMemoryStore

from etapp_langgraph import PersonalizationMiddleware, evaluate, get_tools, load_model, save_memory

model = load_model(os.environ.get("ETAPP_MODEL", "local"))
agent = create_agent(
    model, system_prompt="You are a thoughtful assistant.", middleware=[PersonalizationMiddleware(get_tools())]
)


def order_coffee(drink: str) -> str:
    """Order a coffee for pick-up."""
    return f"Ordered: {drink}."


if __name__ == "__main__":
    # The same design with your own tools and users. Noor is fictional.
    store = InMemoryStore()
    save_memory(store, "noor", profile={"name": "Noor"}, preferences={"coffee": {"usual": "oat flat white"}})
    coffee = StructuredTool.from_function(order_coffee, metadata={"preferences": "coffee"})
    barista = create_agent(model, [coffee], middleware=[PersonalizationMiddleware()], store=store)
    state = barista.invoke({"messages": [HumanMessage("My usual, please.")]}, {"configurable": {"user_id": "noor"}})
    print(state["messages"][-1].text)

    print(evaluate(agent, setting="retrieval", limit=2).path / "report.html")
