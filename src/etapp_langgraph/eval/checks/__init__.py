"""Scoring an episode by its task's executable key points."""

from etapp_langgraph.eval.checks.questions import Question, Reading
from etapp_langgraph.eval.checks.verdict import check_episode, list_questions

__all__ = ["Question", "Reading", "check_episode", "list_questions"]
