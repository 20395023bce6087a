"""An agent with no language model, as a lower bound for models. It has no rules for specific tasks or tools."""

from etapp_langgraph.graphs.baseline.agent import build_baseline

__all__ = ["build_baseline"]
