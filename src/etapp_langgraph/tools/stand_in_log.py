"""The sandbox's side of a stand-in: it tells the time, and logs the agent's own call beside ours.

These requests are not tools, and no model can make them. They are plain JSON, so that they also work over HTTP.
"""

from typing import Any

from pydantic import ValidationError

from etapp_langgraph.errors import EtappError, did_you_mean
from etapp_langgraph.sandbox import Sandbox, results
from etapp_langgraph.sandbox.declared import DeclaredApi
from etapp_langgraph.schema.base import Data, JsonDict, format_time
from etapp_langgraph.schema.episode import OwnCall

SITUATION, REPORT = "stand-in.situation", "stand-in.report"
STAND_IN_REQUESTS = (SITUATION, REPORT)


class MadeCall(Data):
    """A sandbox call that a stand-in made."""

    name: str
    given: dict[str, bool]
    """The name of each argument, and whether it had a value."""
    result: str


class StandInReport(Data):
    call: OwnCall
    made: tuple[MadeCall, ...] = ()
    refusal: str | None = None
    """Why the agent's call failed, if that was its own mistake."""
    fault: str | None = None
    """What is wrong with the stand-in."""


def answer_stand_in(sandbox: Sandbox, request: str, body: Any) -> JsonDict:
    """Answer one of `STAND_IN_REQUESTS`. The answer to a report holds the set-up fault that it shows, if any."""
    if request == SITUATION:
        return {"now": format_time(sandbox.now), "email": sandbox.persona.email}
    try:
        report = StandInReport.model_validate(body)
    except ValidationError as error:
        raise EtappError(f"This is not a stand-in's report: {error.errors()[0]['msg']}.") from None
    own, cause = report.call, report.fault
    for made in report.made:
        cause = _wrong_mapping(sandbox, own.name, made) or cause
        _attribute(sandbox, own, made.name, made.result)
    if not report.made and not cause:
        _log_alone(sandbox, own, report.refusal)
    fault = cause and str(results.loggable(f"the stand-in for {own.name} is set up wrongly: {cause}"))
    sandbox.fault = sandbox.fault or fault
    return {"fault": fault}


def _wrong_mapping(sandbox: Sandbox, own: str, made: MadeCall) -> str | None:
    """The agent chooses the values, but the mapping chooses the tool and the arguments' names."""
    api = sandbox.apis.get(made.name)
    if api is None:
        fix = " Give it to= or returns=, or add the tool to the suite." if made.name == own else ""
        return f"the suite has no tool {made.name!r}.{did_you_mean(made.name, sandbox.apis)}{fix}"
    if api.takes_any_arguments:
        return None
    takes = list(api.parameters["properties"])
    fix = f"Map its arguments with args= to {', '.join(takes) or 'none'}."
    if unknown := [name for name in made.given if name not in (*takes, "offset")]:
        return f"{api.name} has no argument {unknown[0]!r}. {fix}"
    missing = [name for name in api.parameters.get("required", ()) if not made.given.get(name)]
    if missing and made.result.startswith('{"status":"error"'):
        return f"it gave {api.name} no value for {missing[0]!r}. {fix}"
    return None


def _attribute(sandbox: Sandbox, own: OwnCall, name: str, result: str) -> None:
    for position, call in reversed(list(enumerate(sandbox.calls))):
        if call.via is None and (call.name, call.result) == (name, result):
            sandbox.calls[position] = call.model_copy(update={"via": own})
            return


def _log_alone(sandbox: Sandbox, own: OwnCall, refusal: str | None) -> None:
    """Log a call that reached no tool of ours, so that checks, judges and limits still see it."""
    # Under our tool's name it would pass that tool's checks.
    name = f"own_{own.name}" if own.name in sandbox.apis else own.name
    if refusal is not None:
        call = sandbox.reject(name, own.args, refusal, "invalid_arguments")
    else:
        api = DeclaredApi("stand_in", "A fixed result.", {"additionalProperties": True}, lambda args: own.result)
        api.name = name
        call = sandbox.run(api, own.args)
    _attribute(sandbox, own, call.name, call.result)
