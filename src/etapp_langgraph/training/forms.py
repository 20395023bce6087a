"""Writes a trace as a model's replies, in the style of each method."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

from langchain_core.messages import AIMessage

from etapp_langgraph.graphs.methods import METHODS
from etapp_langgraph.graphs.protocols import ToolProtocol
from etapp_langgraph.graphs.readers.react import write_action
from etapp_langgraph.training.traces import Skip, Trace, TraceTurn


@dataclass(frozen=True)
class TraceForm:
    method: str
    """The graph that a model trained in this form runs in."""
    reasons: bool = True

    @property
    def protocol(self) -> ToolProtocol:
        return METHODS[self.method].protocol

    @property
    def native(self) -> bool:
        return self.protocol.name == "native"

    def planning(self, trace: Trace) -> list[AIMessage]:
        """The replies that come before the first turn."""
        if not METHODS[self.method].planning:
            return []
        if not trace.plan:
            raise Skip("it has no plan, which e-react needs (export a run of the e-react agent)")
        return [AIMessage(trace.plan)]

    def turns(self, trace: Trace) -> list[TraceTurn]:
        """The trace's turns, split so that each becomes one reply."""
        acted = any(turn.calls for turn in trace.turns)
        if self.reasons and acted and not any(turn.thought for turn in trace.turns):
            raise Skip("it has no reasoning, which this form needs (--form fc needs none)")
        return list(trace.turns if self.native else _one_call_a_turn(trace.turns))

    def reply(self, turn: TraceTurn) -> AIMessage:
        thought = f"Thought: {turn.thought}" if turn.thought and self.reasons else ""
        if not self.native:
            step = write_action(turn.calls[0]) if turn.calls else f"Final Answer: {turn.answer}"
            return AIMessage(f"{thought}\n{step}")
        if turn.answer is not None:
            return AIMessage(turn.answer)
        return AIMessage(thought, tool_calls=[{"name": call.name, "args": call.args, "id": ""} for call in turn.calls])


FORMS: Mapping[str, TraceForm] = MappingProxyType(
    {
        "fc": TraceForm("fc", reasons=False),
        "fc-reasoning": TraceForm("fc"),
        "react": TraceForm("react"),
        "e-react": TraceForm("e-react"),
    }
)


def _one_call_a_turn(turns: Sequence[TraceTurn]) -> Iterator[TraceTurn]:
    """Split turns so that each has one call. Every ReAct step needs a thought, so a neutral one is added if needed."""
    for turn in turns:
        if not turn.calls:
            yield replace(turn, thought=turn.thought or "I can answer now.")
        for position, call in enumerate(turn.calls):
            yield TraceTurn(turn.thought if turn.thought and not position else f"Next, {call.name}.", (call,))
