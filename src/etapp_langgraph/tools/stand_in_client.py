"""How a stand-in calls the sandbox, whether that is in this process or in another."""

import json
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from etapp_langgraph.errors import EtappError, ToolError
from etapp_langgraph.sandbox import Sandbox, results
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import OwnCall
from etapp_langgraph.tools.api_tool import Caller
from etapp_langgraph.tools.stand_in_log import REPORT, SITUATION, MadeCall, StandInReport, answer_stand_in


class SandboxClient:
    """What a stand-in's `run` function acts through."""

    def __init__(self, caller: Caller, allowed: Sequence[str]) -> None:
        self._caller, self._allowed = caller, allowed
        self._made: list[MadeCall] = []

    def call(self, name: str, /, **args: Any) -> Any:
        """Call a sandbox tool, and return its data. Raises `ToolError` if the tool refuses."""
        return json.loads(self._send(name, args))["data"]

    def rows(self, name: str, /, **args: Any) -> list[Any]:
        """`call`, for a tool that lists rows a page at a time. Returns all the pages' rows."""
        page = json.loads(self._send(name, args))
        rows = list(page["data"])
        while page.get("omitted") and page["data"]:
            page = json.loads(self._send(name, {**args, "offset": len(rows)}))
            rows += page["data"]
        return rows

    @property
    def now(self) -> datetime:
        """The sandbox's clock."""
        return datetime.fromisoformat(self._situation["now"])

    @property
    def email(self) -> str:
        """The user's address."""
        return str(self._situation["email"])

    @cached_property
    def _situation(self) -> JsonDict:
        return self._ask(SITUATION, {})

    def _send(self, name: str, args: JsonDict) -> str:
        if name not in self._allowed:
            raise EtappError(f"it called {name}, which is not listed under to=.")
        call = self._caller.call(name, results.plain(args, keep_empty=True))
        given = {key: value is not None for key, value in args.items()}
        self._made.append(MadeCall(name=name, given=given, result=call.result))
        if not call.ok:
            raise ToolError(json.loads(call.result)["message"])
        return call.result

    def _ask(self, request: str, body: JsonDict) -> JsonDict:
        if sandbox := local_sandbox(self._caller):
            return answer_stand_in(sandbox, request, body)
        reply = json.loads(self._caller.call(request, body).result)
        if reply["status"] != "success":
            raise EtappError(f"The sandbox refused a stand-in's request: {reply['message']}")
        return dict(reply["data"])

    def _report(self, call: OwnCall, refusal: str | None, fault: str | None) -> None:
        report = StandInReport(call=call, made=tuple(self._made), refusal=refusal, fault=fault)
        if cause := self._ask(REPORT, report.model_dump(mode="json")).get("fault"):
            raise EtappError(cause)


def local_sandbox(caller: Caller) -> Sandbox | None:
    return getattr(caller, "sandbox", None)
