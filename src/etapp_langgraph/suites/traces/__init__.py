"""Drafts a task from a conversation that was saved in production."""

from etapp_langgraph.suites.traces.adding import AddedTask, add_from_trace

__all__ = ["AddedTask", "add_from_trace"]
