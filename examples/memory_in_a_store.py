"""One agent with and without a plain LangGraph store, on the memory suite.

python examples/memory_in_a_store.py              the assistant is the baseline, which needs no model
python examples/memory_in_a_store.py openai:NAME  the assistant is that model, on fewer cases
"""

import re
import sys
import uuid
import warnings
from collections.abc import Callable
from typing import Any

from langchain_core.messages import SystemMessage
from langchain_core.runnables import RunnableConfig
from langgraph.config import get_store
from langgraph.graph import START, MessagesState, StateGraph

from etapp_langgraph import build_baseline, build_graph, evaluate

MOST_NOTES = 4


def words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{4,}", text.lower()))


def use_notes(state: MessagesState, config: RunnableConfig) -> dict[str, Any]:
    """Save what the user says, and recall the earlier remarks that share the most words with it."""
    store, namespace = get_store(), ("notes", config["configurable"]["user_id"])
    said = state["messages"][-1].text
    notes = [item.value["text"] for item in sorted(store.search(namespace, limit=10_000), key=lambda i: i.created_at)]
    store.put(namespace, str(uuid.uuid4()), {"text": said})
    best = sorted(notes, key=lambda note: -len(words(note) & words(said)))[:MOST_NOTES]
    recalled = [note for note in notes if note in best]
    if not recalled or len(state["messages"]) > 1:
        return {}
    return {"messages": [SystemMessage("\n".join(["The user said earlier, oldest first:", *recalled]))]}


def build(assistant: Any, *, remembers: bool) -> Callable[..., Any]:
    graph = StateGraph(MessagesState).add_node("assistant", assistant)
    if remembers:
        graph.add_node("notes", use_notes).add_edge(START, "notes").add_edge("notes", "assistant")
    else:
        graph.add_edge(START, "assistant")
    compiled = graph.compile()  # With no store, since each scenario brings a fresh one.
    # As a factory it gets the user's words alone. Our graphs find the tools and the profile by themselves.
    return lambda tools, memory_prompt: compiled


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "No LangChain chat model")
    model = sys.argv[1] if len(sys.argv) > 1 else None
    assistant = build_graph("fc", model) if model else build_baseline()
    for label, remembers in (("Without a store", False), ("With a store", True)):
        run = evaluate(build(assistant, remembers=remembers), suite="memory", limit=4 if model else 160, gap=False)
        score = run.summary["checks"]["personalization"]["mean"]
        print(f"{label}: personalization {score or 0:.2f}. {run.path / 'report.html'}")
