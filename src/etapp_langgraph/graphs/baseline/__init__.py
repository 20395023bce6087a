"""An agent with no language model: a floor to compare models with. It knows no task and no tool by name."""

from etapp_langgraph.graphs.baseline.agent import build_baseline

__all__ = ["build_baseline"]
