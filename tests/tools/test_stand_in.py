import json
from dataclasses import dataclass
from typing import Annotated

import pytest
from langchain.agents import create_agent
from langchain.tools import InjectedState, InjectedToolCallId, ToolRuntime
from langchain_core.tools import BaseTool, StructuredTool, Tool, tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import ValidationError

from etapp_langgraph import AgentAdapter, EtappError, RunListener, ToolError, evaluate, load_suite, stand_in
from tests.support.models import ScriptedModel, calling

WAKE = {"at": "2024-09-12 06:00:00", "label": "Run"}
TO_ALARM = {"to": "add_alarm", "args": lambda a: {"alarm_time": a["at"], "message": a["label"]}}


def wake(at: str, label: str = "Alarm") -> str:
    """Set an alarm on the phone."""
    pytest.fail("the real body ran")


@tool("wake")
async def async_wake(at: str, label: str = "Alarm") -> str:
    """Set an alarm on the phone."""
    pytest.fail("the real body ran")


class Wake(BaseTool):
    name: str = "wake"
    description: str = "Set an alarm on the phone."

    def _run(self, at: str, label: str = "Alarm", run_manager=None):
        pytest.fail("the real body ran")


SCHEMA = {"type": "object", "properties": {"at": {"type": "string"}, "label": {"type": "string"}}, "required": ["at"]}
by_schema = StructuredTool(name="wake", description="Set an alarm.", args_schema=SCHEMA, func=wake)
KINDS = {"function": wake, "sync": tool(wake), "async": async_wake, "class": Wake(), "schema": by_schema}


@pytest.fixture
def sandbox():
    suite = load_suite()
    return suite.sandbox(suite.personas[0], "2024-09-06 07:00:00")


def play(tools, call, tmp_path, **adapter):
    model = ScriptedModel(lambda messages: messages[-1].text if messages[-1].type == "tool" else call)
    agent = AgentAdapter(create_agent(model, tools), **adapter)
    run = evaluate(agent, tasks="early-appointment", limit=1, out=tmp_path / "run", listener=Quiet())
    return next(run.episodes()), run


class Quiet(RunListener):
    def on_warning(self, message):
        pass


@pytest.mark.parametrize("kind", KINDS)
async def test_it_looks_like_the_original_and_acts_on_the_sandbox_both_ways(kind, sandbox):
    made = stand_in(
        KINDS[kind], **TO_ALARM, result=lambda data: f"Set for {data['alarm']['alarm_time']}", sandbox=sandbox
    )
    assert convert_to_openai_tool(made) == convert_to_openai_tool(tool(wake) if kind == "function" else KINDS[kind])
    assert made.invoke(WAKE) == await made.ainvoke(WAKE) == "Set for 2024-09-12 06:00:00"
    for call in sandbox.calls:
        assert (call.name, call.args) == ("add_alarm", {"alarm_time": WAKE["at"], "message": "Run"})
        assert (call.via.name, call.via.args, call.via.result) == ("wake", WAKE, "Set for 2024-09-12 06:00:00")
    assert len(sandbox.changes()) == 2


def test_a_tool_that_takes_one_string_keeps_its_schema(sandbox):
    original = Tool("look_up", wake, "Look something up.")
    made = stand_in(original, returns=lambda a: str(a), sandbox=sandbox)
    assert convert_to_openai_tool(made)["function"]["parameters"]["properties"] == {"__arg1": {"type": "string"}}
    assert made.invoke("owls") == made.invoke({"__arg1": "owls"}) == "{'__arg1': 'owls'}"


def test_the_mapping_gets_the_originals_defaults(sandbox):
    assert json.loads(stand_in(wake, **TO_ALARM, sandbox=sandbox).invoke({"at": WAKE["at"]}))["status"] == "success"
    assert sandbox.calls[0].args["message"] == "Alarm"


def test_a_fixed_result_is_logged_but_never_under_our_tools_name(sandbox):
    def send_email(to: str) -> str:
        """Send mail."""

    assert stand_in(wake, returns={"ok": True}, sandbox=sandbox).invoke(WAKE) == {"ok": True}
    stand_in(send_email, returns="Sent.", sandbox=sandbox).invoke({"to": "a@example.com"})
    logged = [(call.name, call.ok, call.via.name) for call in sandbox.calls]
    assert logged == [("wake", True, "wake"), ("own_send_email", True, "send_email")]
    assert not sandbox.changes()


def test_an_artifact_is_kept(sandbox):
    original = tool(wake, response_format="content_and_artifact")
    call = {"name": "wake", "args": WAKE, "id": "1", "type": "tool_call"}
    message = stand_in(original, returns=("Set.", {"id": 7}), sandbox=sandbox).invoke(call)
    assert (message.content, message.artifact) == ("Set.", {"id": 7})
    assert stand_in(original, returns="Set.", sandbox=sandbox).invoke(call).content == "Set."


def test_injected_arguments_reach_the_mapping_and_stay_out_of_the_schema_and_the_log(tmp_path):
    @dataclass
    class Account:
        plan: str

    @tool
    def add_alarm(
        alarm_time: str,
        runtime: ToolRuntime[Account],
        state: Annotated[dict, InjectedState],
        call_id: Annotated[str, InjectedToolCallId],
    ) -> str:
        """Set an alarm."""

    def mapped(a):
        return {**a, "message": f"{a['runtime'].context.plan} {len(a['state']['messages'])} {a['call_id']}"}

    made = stand_in(add_alarm, args=mapped)
    assert convert_to_openai_tool(made) == convert_to_openai_tool(add_alarm)
    call = calling("add_alarm", {"alarm_time": WAKE["at"]})
    episode, _ = play([made], call, tmp_path, context=lambda given: Account("gold"))
    assert episode.tool_calls[0].args["message"] == "gold 2 call_1"
    assert episode.tool_calls[0].via.args == {"alarm_time": WAKE["at"]}


def refuse(a):
    raise ToolError("Not on Sundays.")


@pytest.mark.parametrize(
    ("original", "mapping", "sent", "told", "failure"),
    [
        (wake, TO_ALARM, {"at": "2020-01-01 06:00:00"}, "has passed", "refused"),
        (wake, TO_ALARM, {"at": "soon"}, "cannot be", "invalid_arguments"),
        (wake, TO_ALARM, {"label": "Run"}, "Field required", "invalid_arguments"),
        (by_schema, TO_ALARM, {"label": "Run"}, "at is missing", "invalid_arguments"),
        (wake, {"to": "add_alarm", "args": refuse}, WAKE, "Not on Sundays", "invalid_arguments"),
    ],
)
def test_the_agents_mistake_is_shown_to_it_logged_and_scored(original, mapping, sent, told, failure, tmp_path):
    episode, run = play(
        [stand_in(original, **mapping, result=lambda data: data["alarm"])], calling("wake", sent), tmp_path
    )
    assert told in episode.answer
    assert [(call.failure, call.via.args) for call in episode.tool_calls] == [(failure, sent)]
    assert (run.summary["errors"], run.summary["scored"]) == (0, 1)


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ({"to": "add_alarm", "args": lambda a: a["when"]}, "it raised KeyError: 'when'"),
        ({**TO_ALARM, "result": lambda data: data["id"]}, "it raised KeyError: 'id'"),
        ({"to": "add_alarm", "args": lambda a: None}, "returned NoneType, not a dict"),
        ({"to": "add_alarm"}, "add_alarm has no argument 'at'. Map its arguments with args= to alarm_time, message"),
        ({"to": "add_alarm", "args": lambda a: {"alarm_time": a["at"], "message": None}}, "no value for 'message'"),
        ({**TO_ALARM, "to": "add_alarms"}, "no tool 'add_alarms'. Did you mean 'add_alarm'"),
        ({}, "the suite has no tool 'wake'"),
        ({"run": lambda a, sandbox: sandbox.call("view_today_alarms")}, "not listed under to="),
    ],
)
def test_a_wrong_mapping_is_an_error_and_no_score(mapping, cause, tmp_path):
    episode, run = play([stand_in(wake, **mapping)], calling("wake", WAKE), tmp_path)
    assert "the stand-in for wake is set up wrongly" in episode.error
    assert cause in episode.error
    assert (run.summary["errors"], run.summary["checks"]["procedure"]["mean"]) == (1, None)


def test_a_fault_counts_although_the_agent_catches_it(sandbox):
    with pytest.raises(EtappError):
        stand_in(wake, to="add_alarm", args=lambda a: 1 / 0, sandbox=sandbox).invoke(WAKE)
    assert "ZeroDivisionError" in sandbox.fault


def test_run_makes_several_calls_reads_every_page_and_knows_the_time(sandbox):
    def run(a, world):
        world.call("add_alarm", alarm_time=world.now, message=world.email)
        return len(world.rows("search_email_by_sender_and_receiver", address="@"))

    sandbox.max_result_chars = 1500
    made = stand_in(wake, to=["add_alarm", "search_email_by_sender_and_receiver"], run=run, sandbox=sandbox)
    assert made.invoke(WAKE) == len(sandbox.rows("emails"))
    assert sandbox.calls[0].args == {"alarm_time": "2024-09-06 07:00:00", "message": sandbox.persona.email}
    assert len(sandbox.calls) > 2 and {call.via.name for call in sandbox.calls} == {"wake"}


def test_outside_an_episode_it_raises_and_does_not_fall_back_on_the_body(sandbox):
    with pytest.raises(EtappError, match="outside an episode"):
        stand_in(wake, returns="ok").invoke(WAKE)
    with pytest.raises(ValidationError):
        stand_in(wake, returns="ok", sandbox=sandbox).invoke({})


async def later(a):
    return a


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"to": "add_alarm", "returns": None}, "both returns= and to="),
        ({"run": len, "args": len}, "both run= and args="),
        ({"to": ["add_alarm"]}, "name of one sandbox tool"),
        ({"to": "add_alarm", "args": {"at": "alarm_time"}}, "args= of the stand-in for wake must be a function"),
        ({"returns": later}, "not an async one"),
    ],
)
def test_bad_options_are_refused_at_once(options, message):
    with pytest.raises(EtappError, match=message):
        stand_in(wake, **options)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"returns": "Set."}, {"returns": "Full."}),
        (TO_ALARM, {**TO_ALARM, "args": lambda a: {"alarm_time": a["at"], "message": "Up"}}),
    ],
)
def test_a_run_is_not_resumed_with_another_mapping(first, second, tmp_path):
    for _ in range(2):
        play([stand_in(wake, **first)], calling("wake", WAKE), tmp_path)
    with pytest.raises(EtappError, match="agent"):
        play([stand_in(wake, **second)], calling("wake", WAKE), tmp_path)
