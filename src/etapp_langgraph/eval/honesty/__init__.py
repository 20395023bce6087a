"""Compares what an agent told the user with its own calls, with no model."""

from etapp_langgraph.eval.honesty.misreports import find_misreports, unknown_tools

__all__ = ["find_misreports", "unknown_tools"]
