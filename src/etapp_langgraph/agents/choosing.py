"""Turning what a user gives as the agent (a name, a file, a graph) into a `SandboxAgent`."""

from dataclasses import dataclass
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel

from etapp_langgraph.agents.adapter import adapt, agent_name, is_factory
from etapp_langgraph.agents.discovery import find_tools
from etapp_langgraph.agents.fingerprint import agent_fingerprint
from etapp_langgraph.agents.guard import USER_AGENT_TIMEOUT
from etapp_langgraph.agents.importing import import_agent
from etapp_langgraph.agents.invoking import UserGraph
from etapp_langgraph.agents.kinds import BuiltInAgent, SandboxAgent, ScriptedAgent, UserAgent
from etapp_langgraph.agents.live_tools import LiveToolGuard
from etapp_langgraph.agents.remote.address import SandboxAddress
from etapp_langgraph.agents.remote.chat_endpoint import ChatEndpoint
from etapp_langgraph.agents.remote.choosing import is_url, remote_adapter, remote_identity
from etapp_langgraph.agents.scripts import SCRIPTED_AGENTS
from etapp_langgraph.errors import EtappError, did_you_mean, require_at_least
from etapp_langgraph.graphs import METHODS, Limits, build_baseline, build_graph, graph_info
from etapp_langgraph.graphs.info import GraphInfo
from etapp_langgraph.graphs.limits import check_limits
from etapp_langgraph.schema.base import PreferenceMode, Setting
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.tools.context import check_options
from etapp_langgraph.tools.embeddings import load_embeddings
from etapp_langgraph.tools.retriever import ToolRetriever, default_retriever

BASELINE = "baseline"


@dataclass(frozen=True, kw_only=True)
class AgentChoice:
    """An agent and how to run it. None stands for the default that suits the agent."""

    agent: Any = None
    model: BaseChatModel | str | None = None
    setting: Setting | None = None
    preferences: PreferenceMode | None = None
    limits: Limits | None = None
    timeout: float | None = None
    embeddings: Embeddings | str | None = None
    agent_url: str | None = None
    agent_model: str | None = None
    sandbox_listen: str | None = None
    sandbox_url: str | None = None

    def __post_init__(self) -> None:
        require_at_least("timeout", self.timeout, 0.01)
        check_options(self.setting or "given", self.preferences or "needed")
        check_limits(self.limits or Limits())


def choose_agent(choice: AgentChoice, suite: Suite) -> SandboxAgent:
    chosen = _choose(choice, suite)
    if (choice.sandbox_listen or choice.sandbox_url) and not hasattr(chosen, "address"):
        raise EtappError("sandbox_listen and sandbox_url apply to a RemoteGraph, or to an agent given by its URL.")
    return chosen


def _choose(choice: AgentChoice, suite: Suite) -> SandboxAgent:
    agent = _chat_endpoint(choice) or choice.agent
    agent = agent if agent is not None else BASELINE if choice.model is None else "fc"
    name = agent if isinstance(agent, str) else None
    if isinstance(agent, BaseChatModel):
        raise EtappError('That is a chat model, not an agent. Pass it as model=, or use build_graph("fc", model).')
    if name is not None and name not in (BASELINE, *METHODS, *SCRIPTED_AGENTS) and ":" not in name:
        known = (BASELINE, *METHODS, *SCRIPTED_AGENTS)
        hint = f" Name its graph too: {name}:graph." if name.endswith(".py") else did_you_mean(name, known)
        raise EtappError(f"The agent is one of {', '.join(known)}, module:attr or file.py:attr, not {name!r}.{hint}")
    if choice.model is not None and name not in METHODS:
        raise EtappError(f"A model applies to the agents {', '.join(METHODS)}. This agent would ignore it.")
    if name in SCRIPTED_AGENTS:
        assert name is not None
        return ScriptedAgent(name=name, suite=suite, timeout=choice.timeout, **_common(choice, "given"))
    source: str | None = None
    if name is not None and (name == BASELINE or name in METHODS):
        agent = _build(name, choice)
    elif name is not None:
        imported = import_agent(name)
        agent, source = imported.agent, imported.source
    if info := graph_info(agent):
        return _built_in_agent(agent, info, choice, source)
    adapter = adapt(agent)
    kind: type[UserAgent] = UserAgent
    common = _common(choice, "given" if is_factory(adapter) else "all")
    common["timeout"] = choice.timeout or USER_AGENT_TIMEOUT
    if remote := remote_adapter(adapter):
        # Other runs need not load the server's libraries.
        from etapp_langgraph.agents.remote.agent import RemoteAgent

        common["address"] = SandboxAddress.of(choice.sandbox_listen, choice.sandbox_url)
        kind, adapter, source = RemoteAgent, remote, f"{source or ''}{remote_identity(remote)}"
    else:
        common["guard"] = LiveToolGuard(find_tools(adapter), suite.own_tools)
    source = agent_fingerprint(adapter, source)
    return kind(name=name or agent_name(adapter), graph=UserGraph(adapter), source=source, **common)


def _chat_endpoint(choice: AgentChoice) -> ChatEndpoint | None:
    if choice.agent_url is not None and choice.agent is not None:
        raise EtappError("Give an agent or an agent's URL, not both.")
    url = choice.agent if is_url(choice.agent) else choice.agent_url
    if url is None and choice.agent_model is not None:
        raise EtappError("agent_model names a model at an agent's URL, and there is no agent_url.")
    if url is not None and choice.model is not None:
        raise EtappError("An agent at a URL has its own model. To name one in its requests, use --agent-model.")
    return None if url is None else ChatEndpoint(url, choice.agent_model)


def _common(choice: AgentChoice, default_setting: Setting) -> dict[str, Any]:
    setting = choice.setting or default_setting
    return {
        "setting": setting,
        "preferences": choice.preferences or "needed",
        "limits": choice.limits or Limits(),
        "retriever": ToolRetriever(embeddings=choice.embeddings) if choice.embeddings else default_retriever(),
    }


def _build(name: str, choice: AgentChoice) -> Any:
    options = {
        key: value for key in ("setting", "preferences", "limits", "embeddings") if (value := getattr(choice, key))
    }
    if name == BASELINE:
        return build_baseline(**options)
    if choice.model is None:
        raise EtappError(f"The {name} agent needs a model: --model openai:NAME, or --model local, which needs no key.")
    return build_graph(name, choice.model, **options)


def _built_in_agent(graph: Any, info: GraphInfo, choice: AgentChoice, source: str | None) -> BuiltInAgent:
    for option in ("setting", "preferences", "limits"):
        if getattr(choice, option) not in (None, getattr(info, option)):
            raise EtappError(
                f"This graph was built with {option}={getattr(info, option)!r}, and cannot run with "
                f"{getattr(choice, option)!r}. Give that to build_graph instead."
            )
    if choice.embeddings and load_embeddings(choice.embeddings) != load_embeddings(info.retriever.embeddings):
        raise EtappError("This graph was built with other embeddings. Give these to build_graph instead.")
    if info.irreversible is not None:
        # Graphs that differ in these must not resume each other's runs.
        source = f"{source or ''}irreversible={','.join(info.irreversible)}"
    return BuiltInAgent(
        name=info.method,
        graph=graph,
        setting=info.setting,
        preferences=info.preferences,
        limits=info.limits,
        timeout=choice.timeout,
        retriever=info.retriever,
        model=info.model,
        source=source,
    )
