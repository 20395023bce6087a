"""Completing the sandbox's log from a remote graph's messages, with what callbacks tell of a graph in this process."""

from collections import Counter
from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from etapp_langgraph.sandbox import Sandbox
from etapp_langgraph.schema.episode import ToolCall

_NO_SUCH_TOOL = "is not a valid tool"


def log_unknown_tools(sandbox: Sandbox, messages: Sequence[BaseMessage]) -> None:
    """A call to a tool that does not exist never reaches the sandbox, but must count against the agent."""
    refused = {m.tool_call_id for m in messages if isinstance(m, ToolMessage) and _is_unknown_tool(m)}
    for call in (call for message in messages if isinstance(message, AIMessage) for call in message.tool_calls):
        if call["id"] in refused and call["name"] not in sandbox.apis:
            sandbox.reject(call["name"], call["args"], f"There is no tool {call['name'][:80]!r}.", "unknown_tool")


def _is_unknown_tool(result: ToolMessage) -> bool:
    return result.status == "error" and _NO_SUCH_TOOL in result.text


def turns_by_reply(log: Sequence[ToolCall], first: int, messages: Sequence[BaseMessage]) -> list[ToolCall]:
    """The log, with one turn for the calls that one model reply asked for, since none saw another's result.

    They arrived one by one, from position `first` of the log, and are recognised by their names and results.
    """
    calls, position = list(log), first
    joined: set[int] = set()
    for waiting in _results_by_reply(messages):
        # A lone call's code sees each result before its next call.
        together = waiting.total() > 1
        start = next((n for n in range(position, len(calls)) if _seen_as(calls[n]) in waiting), None)
        if start is None:
            continue
        position = start
        while position < len(calls) and _take(waiting, calls, position, start):
            position += 1
        joined.update(range(start + 1, position) if together else ())
    before, skipped = [call.turn for call in calls], 0
    for n in range(first + 1, len(calls)):
        skipped += before[n] - before[n - 1] if n in joined else 0
        calls[n] = calls[n].model_copy(update={"turn": before[n] - skipped})
    return calls


def _take(waiting: Counter[tuple[str, str]], calls: Sequence[ToolCall], position: int, start: int) -> bool:
    call = calls[position]
    if waiting[_seen_as(call)] > 0:
        waiting[_seen_as(call)] -= 1
        return True
    # One call to a stand-in may make several of ours, each to another tool or with other arguments.
    parts = [(other.name, other.args) for other in calls[start:position] if other.via == call.via]
    return call.via is not None and bool(parts) and (call.name, call.args) not in parts


def _results_by_reply(messages: Sequence[BaseMessage]) -> list[Counter[tuple[str, str]]]:
    groups: list[Counter[tuple[str, str]]] = []
    names: dict[str | None, str] = {}
    for message in messages:
        if isinstance(message, AIMessage):
            names = {call["id"]: call["name"] for call in message.tool_calls}
            groups.append(Counter())
        elif isinstance(message, ToolMessage) and message.tool_call_id in names:
            groups[-1][names[message.tool_call_id], str(message.text)] += 1
    return groups


def _seen_as(call: ToolCall) -> tuple[str, str]:
    return (call.via.name, call.via.result) if call.via else (call.name, call.result)
