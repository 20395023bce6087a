"""Recognising an agent that runs in another process."""

import json
from dataclasses import replace

from etapp_langgraph.agents.adapter import AgentAdapter
from etapp_langgraph.agents.remote.chat_endpoint import ChatEndpoint
from etapp_langgraph.agents.remote.deployed import DeployedGraph, holds_remote_graph, is_remote_graph
from etapp_langgraph.errors import EtappError


def is_url(agent: object) -> bool:
    return isinstance(agent, str) and agent.strip().lower().startswith(("http://", "https://"))


def remote_adapter(adapter: AgentAdapter) -> AgentAdapter | None:
    """The adapter to run, if all or part of the agent is in another process."""
    if not is_remote_graph(adapter.agent):
        return adapter if isinstance(adapter.agent, ChatEndpoint) or holds_remote_graph(adapter.agent) else None
    if adapter.seed:
        raise EtappError(
            "seed= fills a store in this process, which a RemoteGraph cannot read. Write to its server's store in "
            "config=, under given.user_id, with graph.client.store.put_item(...)."
        )
    return replace(adapter, agent=DeployedGraph(adapter.agent))


def remote_identity(adapter: AgentAdapter) -> str:
    """All that is known of a remote graph's version, so that a run is not resumed with another."""
    graph = adapter.agent
    return json.dumps(graph.identity, sort_keys=True, default=repr) if isinstance(graph, DeployedGraph) else ""
