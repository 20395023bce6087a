"""Tells, from one turn's callbacks, which of an agent's tools are ours and which of its own have run."""

import traceback
from collections.abc import Collection, Iterable, Sequence
from typing import Any
from uuid import UUID

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from pydantic import ValidationError

from etapp_langgraph.agents.discovery import acts_on_no_world
from etapp_langgraph.agents.live_tools import LiveToolGuard
from etapp_langgraph.sandbox import BUILTIN_APIS, Sandbox
from etapp_langgraph.tools.api_tool import SANDBOX_TAG


class ToolWatcher:
    def __init__(self, guard: LiveToolGuard, sandbox: Sandbox) -> None:
        self._guard, self._sandbox = guard, sandbox
        self._running: dict[UUID, str] = {}
        self._started: set[str] = set()
        self._ours: set[str] = set()
        self._offered: set[str] = set()
        self._asked: dict[str | None, str] = {}
        self.stand_ins = {tool.name for tool in guard.found.stand_ins}
        guard.watch(sandbox)

    def saw_request(self, messages: Sequence[BaseMessage], tools: Iterable[Any]) -> None:
        for tool in tools:
            fields = tool.get("function", tool) if isinstance(tool, dict) else getattr(tool, "__dict__", {})
            if isinstance(name := fields.get("name"), str) and name not in self._offered and not acts_on_no_world(name):
                self._offered.add(name)
                # A team's own tool may have the name of one of ours, but not its description too.
                api = BUILTIN_APIS.get(name)
                if api and api.description == fields.get("description"):
                    self._ours.add(name)
                    self._guard.saw_ours()
                else:
                    self._guard.saw_own([name])
        # A hand-written loop may call plain functions, which leave no sign but their results.
        for message in messages if self._asked else ():
            if isinstance(message, ToolMessage) and message.status == "success":
                asked = self._asked.pop(message.tool_call_id, None)
                if asked and asked not in self._started and asked not in self._ours:
                    self._guard.ran_own(asked)

    def saw_reply(self, reply: AIMessage) -> None:
        self._asked |= {call["id"]: call["name"] for call in reply.tool_calls if call["name"] in self._offered}

    def saw_start(self, name: str, tags: Collection[str], run_id: UUID) -> None:
        self._started.add(name)
        if SANDBOX_TAG not in tags:
            self._guard.watch(self._sandbox)
            self._guard.running_own(name)
            self._running[run_id] = name
        elif not acts_on_no_world(name):
            self._guard.saw_ours()

    def saw_error(self, error: BaseException, run_id: UUID) -> None:
        # LangChain reports a start before it validates the arguments.
        if (name := self._running.pop(run_id, None)) and _is_bad_input(error):
            self._guard.did_not_run(name)

    def lacks_suite_tools(self, offered: Collection[str]) -> bool:
        """Whether the suite has tools of its own for this episode, and the agent shows no way to reach any."""
        sandbox = self._sandbox
        own = {name for name in sandbox.offered if sandbox.apis[name] is not BUILTIN_APIS.get(name)}
        reachable = {*offered, *(call.name for call in sandbox.calls)}
        return bool(own) and own.isdisjoint(reachable.union(*(tool.to for tool in self._guard.found.stand_ins)))


def _is_bad_input(error: BaseException) -> bool:
    """Whether the tool's arguments were refused before its function ran.

    No callback tells that. `_run` and `_arun` are the methods that LangChain documents for a tool's own code.
    """
    frames = traceback.walk_tb(error.__traceback__)
    return isinstance(error, ValidationError) and not any(
        frame.f_code.co_name in ("_run", "_arun") for frame, _ in frames
    )
