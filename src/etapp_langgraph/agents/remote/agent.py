"""An agent that runs in another process, and reaches the sandbox through its URL."""

from dataclasses import dataclass, replace

from langchain_core.runnables.config import merge_configs

from etapp_langgraph.agents.base import Reply, Turn
from etapp_langgraph.agents.kinds import UserAgent
from etapp_langgraph.agents.monitor import Monitor, current_monitor
from etapp_langgraph.agents.remote.address import SandboxAddress
from etapp_langgraph.agents.remote.chat_endpoint import ChatEndpoint
from etapp_langgraph.agents.remote.deployed import DeployedGraph
from etapp_langgraph.agents.remote.monitor import RemoteMonitor
from etapp_langgraph.agents.remote.served_turn import ServedTurn
from etapp_langgraph.agents.remote.server import server_at
from etapp_langgraph.runs.jsonl import encode
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.tools.context import EpisodeContext
from etapp_langgraph.tools.sandbox_url import TOKEN, URL_KEY, hide_tokens

_UNSEEN_TURNS = (
    "The agent's model calls were not seen. Its tool calls count as made one after another, except those that it "
    "marked as one turn with the header Etapp-Turn."
)


@dataclass(kw_only=True)
class RemoteAgent(UserAgent):
    """Its graph is a `ChatEndpoint`, a `DeployedGraph`, or a graph of this process with a `RemoteGraph` as a node."""

    address: SandboxAddress

    @property
    def notes(self) -> tuple[str, ...]:
        return (*super().notes, *([_UNSEEN_TURNS] if self._endpoint else []))

    def settings(self) -> JsonDict:
        named = {"agent_model": self._endpoint.model} if self._endpoint and self._endpoint.model else {}
        return {**super().settings(), "agent_kind": "url" if self._endpoint else "remote graph", **named}

    def monitor(self, environment: EpisodeContext) -> Monitor:
        return RemoteMonitor(environment, self.limits.max_turns, returns_messages=not self._endpoint)

    async def reply(self, environment: EpisodeContext, turn: Turn) -> Reply:
        monitor = current_monitor.get()
        assert isinstance(monitor, RemoteMonitor)
        if isinstance(self.graph.adapter.agent, DeployedGraph) and turn.thread.up_to_date:
            # Its server keeps the thread.
            turn = replace(turn, messages=turn.messages[-1:])
        served = monitor.served = ServedTurn(environment, self.limits.max_calls, monitor.past_a_limit)
        reply = Reply()
        try:
            with server_at(self.address).serving(served) as url:
                config = merge_configs(turn.config, {"configurable": {URL_KEY: url}})
                reply = await super().reply(environment, replace(turn, config=config))
        finally:
            monitor.finish(reply.messages)
        return reply

    def for_saving(self, episode: Episode) -> Episode:
        """An agent may repeat its URL anywhere: in an answer, an argument, a question or an error."""
        line = encode(episode).decode()
        return Episode.model_validate_json(hide_tokens(line)) if TOKEN.search(line) else episode

    @property
    def _endpoint(self) -> ChatEndpoint | None:
        agent = self.graph.adapter.agent
        return agent if isinstance(agent, ChatEndpoint) else None
