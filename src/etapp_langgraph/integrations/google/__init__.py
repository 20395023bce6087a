"""Stand-ins for the Google Calendar and Gmail toolkits of langchain-google-community, which is never imported."""

from collections.abc import Iterable

from langchain_core.tools import BaseTool

from etapp_langgraph.errors import EtappError
from etapp_langgraph.integrations.google.calendar import CALENDAR
from etapp_langgraph.integrations.google.gmail import GMAIL
from etapp_langgraph.sandbox import Sandbox
from etapp_langgraph.tools.stand_in import stand_in

__all__ = ["google_stand_ins"]

_MAPPINGS = CALENDAR | GMAIL


def google_stand_ins(tools: Iterable[BaseTool], *, sandbox: Sandbox | None = None) -> list[BaseTool]:
    """A stand-in for each of these tools that comes from `CalendarToolkit` or `GmailToolkit`.

    Other tools are left out, so the result never holds a tool that could really run.

    Args:
        tools: Your agent's tools.
        sandbox: The world to act in. Without one, they act in whichever episode is running.
    """
    found = []
    for tool in tools:
        if isinstance(tool, BaseTool) and tool.name in _MAPPINGS:
            run, to, needs, without = _MAPPINGS[tool.name]
            if set(needs) <= set(tool.args):
                found.append(stand_in(tool, to=to, run=run, without=without, sandbox=sandbox))
    if not found:
        raise EtappError(
            "None of these tools has the name and arguments of one from CalendarToolkit or GmailToolkit. "
            "Pass toolkit.get_tools(), or map your own tools with stand_in."
        )
    return found
