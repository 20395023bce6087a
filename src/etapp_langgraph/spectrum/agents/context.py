"""One ToolSpectrum episode as its agent meets it, and the monitor that follows the agent there."""

import json
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.tools import BaseTool

from etapp_langgraph.agents.adapter import AgentInput
from etapp_langgraph.agents.live_tools import LiveToolGuard
from etapp_langgraph.agents.monitor import Monitor, tool_names
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import StopReason
from etapp_langgraph.spectrum.agents import prompts
from etapp_langgraph.spectrum.agents.state import SpectrumInput
from etapp_langgraph.spectrum.data import Split
from etapp_langgraph.spectrum.recorder import CallRecorder, make_tools
from etapp_langgraph.spectrum.toolbox import DECLINE, Toolbox
from etapp_langgraph.tools.api_tool import SANDBOX_TAG

_NO_CALL = "The agent called no app and did not decline. Does it have the tools of get_spectrum_tools()?"
_NO_DECLINE = "The agent's model was not given the decline tool, so it can refuse nothing."
_OTHER_SUITE = "The agent has another suite's tools. Give get_spectrum_tools() the suite that it is run on."
_NO_FACTS = "The profile and environment reached no model. A factory must put memory_prompt in its prompt."


class SpectrumContext(CallRecorder):
    """A case without its answer. `toolbox` has the functions of every split, and `offered` those of this case's."""

    def __init__(self, question: SpectrumInput, split: Split, toolbox: Toolbox, offered: Toolbox) -> None:
        super().__init__(toolbox)
        self.question, self.split, self.offered = question, split, offered
        self.shown: tuple[str, ...] = ()
        """The functions that were left to choose from, where the agent narrowed them down."""

    @property
    def memory_prompt(self) -> str:
        return prompts.describe_context(self.question["profile"], self.question["environment"])

    @property
    def tools(self) -> Sequence[BaseTool]:
        return make_tools(self.offered, self)

    @property
    def given(self) -> AgentInput:
        text = prompts.joined([prompts.TASK, self.offered.toolset.guidance, self.memory_prompt])
        facts = {"profile": self.question["profile"], "environment": self.question["environment"]}
        # A copy, as the case's own dicts are shared by every trial.
        return AgentInput(self.question["request"], text, json.loads(json.dumps(facts)))

    def finish(self) -> JsonDict:
        return {"memory": self.memory_prompt, "offered_tools": self.shown, "tool_calls": tuple(self.calls)}


class SpectrumMonitor(Monitor):
    """Caps an agent's model calls, and notes the tools and the text that its model was given."""

    def __init__(self, context: SpectrumContext, max_turns: int, guard: LiveToolGuard | None = None) -> None:
        super().__init__()
        self._context, self._max_turns, self._guard = context, max_turns, guard
        self._bound: list[str] = []
        self._text = ""

    def limit_reached(self) -> StopReason | None:
        return "turn_limit" if self.usage.requests >= self._max_turns else None

    def saw_request(self, messages: list[BaseMessage], tools: list[Any] | None) -> None:
        self._text += "".join(message.text for message in messages)
        names = tool_names(tools)
        self._bound += names
        if self._guard and any(map(self._is_ours, names)):
            self._guard.saw_ours()
        elif self._guard:
            self._guard.saw_own(names)

    def on_tool_start(self, serialized: dict[str, Any], input_str: str, *, run_id: UUID, **kwargs: Any) -> None:
        if self._guard and self._is_ours(serialized["name"]):
            self._guard.saw_ours()
        elif self._guard and SANDBOX_TAG not in (kwargs.get("tags") or ()):
            self._guard.running_own(serialized["name"])

    def _is_ours(self, name: str) -> bool:
        return name == DECLINE or ("__" in name and self._context.toolbox.find(name) is not None)

    def saw_reply(self, reply: AIMessage) -> None:
        self.format_errors |= bool(reply.invalid_tool_calls)

    def stop_reason(self, answer: str) -> StopReason:
        if self._context.calls:
            return "answered"
        return "format_errors" if self.format_errors else super().stop_reason(answer)

    def wiring_warnings(self, stop_reason: StopReason) -> tuple[str, ...]:
        context, bound = self._context, self._bound
        facts = context.question["profile"] | context.question["environment"]
        values = [value for value in facts.values() if isinstance(value, str)]
        signs = {
            _NO_CALL: not context.calls,
            _NO_DECLINE: bound and DECLINE not in bound,
            _OTHER_SUITE: any("__" in name for name in bound) and not any(map(context.toolbox.find, bound)),
            _NO_FACTS: self._text and sum(value in self._text for value in values) * 2 < len(values),
        }
        return tuple(warning for warning, seen in signs.items() if seen)
