"""Users' own suites."""

from etapp_langgraph.suites.custom.loader import load_custom
from etapp_langgraph.suites.custom.starter import write_example

__all__ = ["load_custom", "write_example"]
