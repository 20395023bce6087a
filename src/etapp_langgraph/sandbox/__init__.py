"""The simulated world in which an agent acts, and the tools that read and change it."""

from etapp_langgraph.sandbox.api import Api
from etapp_langgraph.sandbox.apps import BUILTIN_APIS
from etapp_langgraph.sandbox.decorator import sandbox_tool
from etapp_langgraph.sandbox.sandbox import Sandbox
from etapp_langgraph.sandbox.world import World

__all__ = ["BUILTIN_APIS", "Api", "Sandbox", "World", "sandbox_tool"]
