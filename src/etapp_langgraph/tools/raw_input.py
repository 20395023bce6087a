"""The one place where our tools use private methods of LangChain's `BaseTool`."""

from typing import Any

from langchain_core.tools import BaseTool

from etapp_langgraph.schema.base import JsonDict


class RawInputTool(BaseTool):
    """A tool whose `_run` gets the input as it was sent, and then the call's id.

    LangChain would validate the input first, so a call with bad arguments would never be logged. It would also spread
    the input into keywords, where an argument named "config" or "self" is lost.
    """

    def _to_args_and_kwargs(self, tool_input: Any, tool_call_id: str | None) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (tool_input, tool_call_id), {}

    def _validated(self, sent: JsonDict, call_id: str | None) -> JsonDict:
        """The arguments as LangChain would have passed them, with the injected ones."""
        parsed = self._parse_input(dict(sent), call_id)
        assert isinstance(parsed, dict)
        return parsed
