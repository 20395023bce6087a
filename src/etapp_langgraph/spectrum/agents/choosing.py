"""Turning what a user gives as the agent into a `SpectrumAgent`."""

from langchain_core.language_models import BaseChatModel

from etapp_langgraph.agents.adapter import adapt
from etapp_langgraph.agents.importing import import_agent
from etapp_langgraph.errors import EtappError, did_you_mean
from etapp_langgraph.models import load_model
from etapp_langgraph.spectrum.agents.graphs import STRATEGIES, GraphOptions
from etapp_langgraph.spectrum.agents.kinds import (
    BaselineAgent,
    DecliningAgent,
    GoldAgent,
    ModelAgent,
    SpectrumAgent,
    UserSpectrumAgent,
)
from etapp_langgraph.spectrum.data import SpectrumSuite
from etapp_langgraph.spectrum.toolbox import Toolbox

AGENTS = ("baseline", "gold", "decline", *STRATEGIES)


def choose_agent(
    agent: object, model: BaseChatModel | str | None, suite: SpectrumSuite, options: GraphOptions
) -> SpectrumAgent:
    """An option that the agent would ignore is refused, so that no run is mistaken for one that used it."""
    if agent is None:
        agent = "baseline" if model is None else "flat"
    if isinstance(agent, BaseChatModel):
        raise EtappError("That is a chat model, not an agent. Pass it as model=, with the agent 'flat' or another.")
    name = agent if isinstance(agent, str) else None
    if name is not None and name not in AGENTS and ":" not in name:
        hint = did_you_mean(name, AGENTS) or f" Use one of {', '.join(AGENTS)}, or file.py:attr for your own."
        raise EtappError(f"There is no agent {name!r}.{hint}")
    if name != "retrieval" and (options.top_k, options.embeddings) != (GraphOptions.top_k, None):
        raise EtappError("Only the retrieval agent takes top-k and embeddings.")
    toolboxes = {split: Toolbox(toolset) for split, toolset in suite.toolsets.items()}
    if name in STRATEGIES:
        if model is None:
            raise EtappError(f"The {name} agent needs a model, such as --model openai:NAME or --model local.")
        return ModelAgent(str(name), load_model(model), toolboxes, options)
    if model is not None or options != GraphOptions():
        raise EtappError(f"Only the agents {', '.join(STRATEGIES)} take a model, a protocol, reasoning or few-shot.")
    match name:
        case "baseline":
            return BaselineAgent(toolboxes)
        case "gold":
            return GoldAgent({case.id: case.gold for case in suite.cases})
        case "decline":
            return DecliningAgent()
        case None:
            return UserSpectrumAgent(adapt(agent))
        case _:
            imported = import_agent(name)
            return UserSpectrumAgent(adapt(imported.agent), name, imported.source)
