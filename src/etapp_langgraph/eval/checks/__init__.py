"""Scoring an episode by its task's executable key points."""

from etapp_langgraph.eval.checks.verdict import check_episode

__all__ = ["check_episode"]
