"""The built-in agents: FC, ReAct, E-ReAct, the proactive agent and a baseline, as LangGraph graphs over one loop."""

from etapp_langgraph.graphs.agent import build_graph
from etapp_langgraph.graphs.baseline import build_baseline
from etapp_langgraph.graphs.info import GraphInfo
from etapp_langgraph.graphs.limits import Limits
from etapp_langgraph.graphs.loop import graph_info
from etapp_langgraph.graphs.methods import METHODS

__all__ = ["METHODS", "GraphInfo", "Limits", "build_baseline", "build_graph", "graph_info"]
