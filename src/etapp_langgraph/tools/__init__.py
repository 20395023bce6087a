"""The sandbox's APIs as LangChain tools, the retriever that finds them, and the episode context that they run in."""

from etapp_langgraph.tools.context import EpisodeContext, current_context
from etapp_langgraph.tools.retriever import ToolRetriever
from etapp_langgraph.tools.toolkit import EtappToolkit, get_ask_user_tool, get_search_tools, get_tools

__all__ = [
    "EpisodeContext",
    "EtappToolkit",
    "ToolRetriever",
    "current_context",
    "get_ask_user_tool",
    "get_search_tools",
    "get_tools",
]
