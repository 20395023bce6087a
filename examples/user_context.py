"""An agent that takes its user from the run's context, and reads their profile from its own store.

python examples/user_context.py      ETAPP_MODEL names the model; the default, local, needs no key
"""

import os
from dataclasses import dataclass

from langchain.agents import create_agent
from langchain.agents.middleware import ModelRequest, dynamic_prompt
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

from etapp_langgraph import AgentAdapter, AgentInput, evaluate, get_tools, load_model


@dataclass
class Account:
    user_id: str


@dynamic_prompt
def personal_prompt(request: ModelRequest[Account]) -> str:
    store, account = request.runtime.store, request.runtime.context
    notes = store.search(("users", account.user_id)) if store else []
    return "\n".join(["You are a thoughtful assistant.", *(note.value["text"] for note in notes)])


def seed(given: AgentInput, store: BaseStore) -> None:
    store.put(("users", given.user_id), "about", {"text": given.memory_prompt})


graph = create_agent(
    load_model(os.environ.get("ETAPP_MODEL", "local")),
    get_tools(),
    middleware=[personal_prompt],
    context_schema=Account,
    store=InMemoryStore(),
    name="user-context",
)
agent = AgentAdapter(
    graph,
    context=lambda given: Account(given.user_id),
    seed=seed,
    # The request alone, so that only the store tells the agent about the user.
    input=lambda given: {"messages": [("user", given.request)]},
)

if __name__ == "__main__":
    print(evaluate(agent, limit=2).path / "report.html")
