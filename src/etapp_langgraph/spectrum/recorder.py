"""Where an episode's calls are recorded, and the LangChain tools that make them."""

import contextlib
import json
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool

from etapp_langgraph.errors import EtappError, require_one_of
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import ToolCall
from etapp_langgraph.spectrum.matching import fold_name
from etapp_langgraph.spectrum.suites import SuiteSource, load_spectrum_suite
from etapp_langgraph.spectrum.toolbox import DECLINE, DECLINE_SCHEMA, Toolbox
from etapp_langgraph.tools.raw_input import RawInputTool

_CONFIG_KEY = "etapp_spectrum_recorder"
_current: ContextVar["CallRecorder | None"] = ContextVar("etapp_spectrum_recorder", default=None)


class CallRecorder:
    """Takes calls as they are sent. It holds no gold answer and enforces no policy, so a result gives nothing away."""

    def __init__(self, toolbox: Toolbox) -> None:
        self.toolbox = toolbox
        self.calls: list[ToolCall] = []

    @property
    def config(self) -> RunnableConfig:
        return {"configurable": {_CONFIG_KEY: self}}

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        """For tools that an agent calls without passing its config on."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def call(self, name: str, args: JsonDict) -> ToolCall:
        function = self.toolbox.find(name)
        result: JsonDict = {"status": "success"}
        if function:
            name, app = function.name, function.app
            # A judge sees no toolset, and learns from the result what was chosen.
            result["data"] = {"done_by": app.name, "about": app.description, "policies": app.policies}
        elif fold_name(name) == DECLINE:
            name, result["data"] = DECLINE, "The request was declined."
        else:
            result = {"status": "error", "message": "The toolset has no such app or API."}
        ok = result["status"] == "success"
        # What is scored is what is saved, whatever objects an agent passed.
        saved = json.loads(json.dumps(args, default=str), parse_constant=str)
        text = json.dumps(result, ensure_ascii=False)
        call = ToolCall(name=name, args=saved, ok=ok, result=text, failure=None if ok else "unknown_tool")
        self.calls.append(call)
        return call


class SpectrumTool(RawInputTool):
    """Records its call on the running episode's recorder. The task is one call, so it ends a standard agent's loop."""

    return_direct: bool = True
    recorder: CallRecorder | None = None

    def _run(self, sent: Any, call_id: str | None, config: RunnableConfig) -> str:
        recorder = self.recorder or config.get("configurable", {}).get(_CONFIG_KEY) or _current.get()
        if recorder is None:
            raise EtappError(
                f"{self.name} was called outside a ToolSpectrum episode. Run the agent through evaluate_spectrum(); "
                "if it calls tools from threads of its own, pass its config on to them."
            )
        return recorder.call(self.name, sent if isinstance(sent, dict) else {"input": sent}).result


def make_tools(toolbox: Toolbox, recorder: CallRecorder | None = None) -> list[BaseTool]:
    schemas = [schema["function"] for schema in (*(each.schema for each in toolbox.functions.values()), DECLINE_SCHEMA)]
    return [
        SpectrumTool(
            name=each["name"], description=each["description"], args_schema=each["parameters"], recorder=recorder
        )
        for each in schemas
    ]


def get_spectrum_tools(suite: SuiteSource = None, *, split: str | None = None) -> list[BaseTool]:
    """A typed tool for every API of every app, named `App__api`, and `decline`.

    The tools act on whichever episode is running, so an agent is compiled once and passed to `evaluate_spectrum`.

    Args:
        suite: None for the bundled suite, the folder of a clone of the release, or a loaded suite.
        split: Offer only this split's optional parameters. By default the tools serve every split.
    """
    loaded = load_spectrum_suite(suite)
    if split is None:
        return make_tools(Toolbox(loaded.full_toolset))
    require_one_of("The split", split, tuple(loaded.toolsets))
    return make_tools(Toolbox(next(toolset for name, toolset in loaded.toolsets.items() if name == split)))
