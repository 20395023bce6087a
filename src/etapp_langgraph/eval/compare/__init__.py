"""Comparing saved runs case by case."""

from etapp_langgraph.eval.compare.api import acompare, compare
from etapp_langgraph.eval.compare.wording import runs_table

__all__ = ["acompare", "compare", "runs_table"]
