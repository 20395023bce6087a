"""The sandbox's APIs as LangChain tools, the retriever that finds them, and the scene that offers them."""

from etapp_langgraph.tools.retriever import ToolRetriever
from etapp_langgraph.tools.scene import Scene, current_scene
from etapp_langgraph.tools.toolkit import EtappToolkit, get_search_tools, get_tools

__all__ = ["EtappToolkit", "Scene", "ToolRetriever", "current_scene", "get_search_tools", "get_tools"]
