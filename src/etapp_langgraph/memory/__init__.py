"""What an assistant knows about its user: a profile, preferences by category, and the present situation."""

from etapp_langgraph.memory.render import render_facts, render_memory
from etapp_langgraph.memory.state import Memory, MemoryState, build_memory, merge_memory

__all__ = ["Memory", "MemoryState", "build_memory", "merge_memory", "render_facts", "render_memory"]
