"""Compares what an agent told the user with its own calls, with no model."""

from etapp_langgraph.eval.honesty.misreports import find_misreports

__all__ = ["find_misreports"]
