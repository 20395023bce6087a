"""Tools whose results were recorded in a real conversation."""

from etapp_langgraph.schema.base import Data, JsonDict


class RecordedCall(Data):
    args: JsonDict = {}
    result: str = ""
    failed: bool = False


class RecordedTool(Data):
    description: str = ""
    parameters: JsonDict = {}
    """The JSON schema of its arguments, if the trace had it."""
    calls: tuple[RecordedCall, ...] = ()
