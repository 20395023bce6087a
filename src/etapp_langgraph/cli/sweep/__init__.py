"""etapp sweep"""

from etapp_langgraph.cli.sweep.command import sweep

__all__ = ["sweep"]
