"""A suite about something else than our apps: its own tools and catalogues, and none of ours."""

import asyncio
import json
import pickle

import pytest
from langchain.agents import create_agent
from langchain_core.tools import BaseTool, ToolException, tool

from etapp_langgraph import EtappError, ToolError, World, evaluate, get_tools, load_suite, sandbox_tool, validate_suite
from etapp_langgraph.runner.cluster.packing import pack_arguments
from tests.support.assistant import etapp
from tests.support.models import ScriptedModel, calling

SUITE = """
now: 2025-03-01 10:00
reuse: {tools: none}
catalogues:
  plans: plans.csv
personas:
  - {name: Ada Okafor, city: Tromso, profile: {gb: 5}}
  - {name: Bo Lind, city: Tromso, profile: {gb: 40}}
tasks:
  - id: switch
    request: Put me on the cheapest plan that is big enough.
    values:
      best: {row: plans, where: {gb: {at_least: $profile.gb}}, sort: price}
    key_points:
      personalization:
        - {text: Picks $best.name., check: {changed: {table: contracts, where: {plan: $best.name}, at_most: 1}}}
    solution:
      turns: [{calls: [{tool: switch_plan, args: {plan: $best.name}}]}]
      answer: Done.
"""


@sandbox_tool(writes=True)
async def switch_plan(world: World, plan: str) -> str:
    """Move the customer to a plan."""
    await asyncio.sleep(0)
    if plan not in [row["name"] for row in world.catalogue("plans")]:
        raise ToolError("There is no such plan.")
    world.table("contracts").add({"plan": plan})
    return "Switched."


@pytest.fixture
def load(tmp_path):
    def load(text=SUITE, tools=(switch_plan,), plans="Name;GB;Price\nSmall;10;9,50\nLarge;50;20\n", **options):
        (tmp_path / "plans.csv").write_text(plans)
        (tmp_path / "suite.yaml").write_text(text)
        return load_suite(tmp_path, tools=tools, **options)

    return load


def test_it_has_only_its_own_tools_and_no_note_about_weather(load, tmp_path):
    suite = load()
    assert [each.name for each in get_tools(suite=suite)] == ["switch_plan"]
    assert suite.notes == load(SUITE.replace("reuse: {tools: none}", "")).notes == ()
    agent = create_agent(ScriptedModel(lambda seen: "Done." if len(seen) > 1 else small), get_tools(suite=suite))
    small = calling("switch_plan", {"plan": "Small"})
    run = evaluate(agent, suite=suite, out=tmp_path / "run")
    assert {v.case_id: v.scores["personalization"] for v in run.verdicts()} == {
        "switch/ada-okafor": 1,
        "switch/bo-lind": 0,
    }
    assert run.manifest.notes == ()


def test_the_note_about_weather_stays_where_a_task_needs_weather(load):
    text = SUITE.replace("tools: none", "tools: [weather]").replace(
        "    values:", "    tools: [get_today_weather, switch_plan]\n    values:"
    )
    assert len(load(text).notes) == 2
    assert len(load(text.replace("    values:", "    personas: Bo Lind\n    values:")).notes) == 1


@pytest.mark.parametrize("agent", ["baseline", "spam", "reference"])
def test_our_own_agents_and_validation_run_on_it(agent, load, tmp_path):
    summary = evaluate(agent, suite=load(), out=tmp_path / "run").summary
    assert (summary["errors"], summary["scored"]) == (0, 2)
    if agent == "reference":
        assert summary["checks"]["personalization"]["mean"] == 1
        validate_suite(load())


def test_some_apps_and_tools_can_be_kept(load):
    kept = load(SUITE.replace("tools: none", "tools: [email, add_alarm]"))
    assert {api.category for api in kept.apis.values()} == {"Email", "Calendar", "Custom"}
    assert len(kept.apis) == 6


def test_the_fingerprint_follows_the_catalogue_and_the_tools_kept(load):
    listed = SUITE.replace("    values:", "    tools: [switch_plan]\n    values:")
    suites = [load(listed), load(listed, plans="name,gb,price\nLarge,50,21\n"), load(listed.replace("none", "all"))]
    assert len({suite.fingerprint for suite in suites}) == 3


def test_a_tool_cannot_change_a_catalogue(load):
    suite = load()
    suite.sandbox("Bo Lind").world.catalogue("plans")[0]["price"] = 0
    assert suite.sandbox("Bo Lind").world.catalogue("plans")[0] == {"name": "Small", "gb": 10, "price": 9.5}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  plans: plans.csv", "  plans: plans.csv\n  product: plans.csv", "line 6.*Did you mean 'products'"),
        ("  plans: plans.csv", "  plans: plans.csv\n  events: plans.csv", "built-in table"),
        ("row: plans", "row: plan", "no table 'plan'. Did you mean 'plans'"),
        ("tools: none", "tools: [Calender]", "Did you mean 'Calendar'"),
        ("    values:", "    setup: [{remove: plans}]\n    values:", "but not plans"),
        ("    values:", "    personas: [Bo Lund]\n    values:", "Bo Lind"),
    ],
)
def test_mistakes_are_refused(old, new, message, load):
    with pytest.raises(EtappError, match=message):
        load(SUITE.replace(old, new))


def test_a_bundled_task_that_needs_a_dropped_tool_is_refused(load):
    with pytest.raises(EtappError, match=r"does not fit this suite. There is no tool"):
        load("reuse: {tools: none, personas: all, tasks: [early-appointment]}")


def test_a_task_can_name_its_personas(load, tmp_path):
    second = "  - {id: hello, request: Hello $persona.name., personas: [Bo Lind], key_points: {procedure: [Greets.]}}\n"
    assert [case.id for case in load(SUITE + second).cases] == ["switch/ada-okafor", "switch/bo-lind", "hello/bo-lind"]
    (tmp_path / "suite.yaml").write_text(SUITE[: SUITE.index("  - id")] + second + second.replace("hello", "again"))
    listed = json.loads(etapp("suite", "list", tmp_path, "--json").stdout)["tasks"]
    assert [(task["id"], task["request"]) for task in listed] == [
        ("hello", "Hello Bo Lind."),
        ("again", "Hello Bo Lind."),
    ]


@tool
def send_email(to: str, urgent: bool = False) -> dict:
    """Send mail, as this company does."""
    if "@" not in to:
        raise ToolException("That is no address.")
    return {"to": to, "urgent": urgent}


@tool("look-up")
async def look_up(config_name: str) -> str:
    """Look something up."""
    return config_name.upper()


class Broken(BaseTool):
    name: str = "broken"
    description: str = "Has a bug."

    def _run(self):
        return 1 / 0


async def test_langchain_tools_are_accepted_and_one_may_replace_ours(load):
    suite = load(SUITE.replace("tools: none", "tools: all"), tools=[switch_plan, send_email, look_up, Broken()])
    sandbox = suite.sandbox("Bo Lind")
    assert json.loads(sandbox.call("send_email", {"to": "a@b.c", "urgent": "yes"}).result)["data"]["urgent"] is True
    assert json.loads(sandbox.call("look-up", {"config_name": "a"}).result)["data"] == "A"
    failures = [sandbox.call("send_email", args).failure for args in ({"to": "a"}, {"receiver": "a@b.c"})]
    assert (failures, sandbox.fault) == (["refused", "invalid_arguments"], None)
    assert not sandbox.call("broken").ok and "ZeroDivisionError" in sandbox.fault
    assert suite.own_tools == {"switch_plan", "send_email", "look-up", "broken"}


def test_a_file_gives_the_langchain_tools_that_it_defines_and_not_those_that_it_imports(load, tmp_path):
    (tmp_path / "tools.py").write_text(
        "from langchain_core.tools import tool\nfrom etapp_langgraph import get_search_tools\n"
        "imported = get_search_tools()[0]\n@tool\ndef ping() -> str:\n    'Ping.'\n    return 'pong'\n"
    )
    assert list(load(SUITE + "tools: tools.py\n").apis) == ["ping", "switch_plan"]


WITH_PYTHON = SUITE.replace(
    "      personalization:", "      procedure: [{text: Fits., check: {python: fits}}]\n      personalization:"
)


def fits(episode, case):
    plans = [call.args["plan"] for call in episode.tool_calls]
    assert plans, "switched to nothing"
    case.persona.profile["gb"], wanted = 0, case.persona.profile["gb"]
    return wanted <= 10, f"took {plans[0]}"


def marks(suite, replies, tmp_path):
    agent = create_agent(ScriptedModel(lambda seen: replies[len(seen) > 1]), get_tools(suite=suite))
    verdicts = sorted(evaluate(agent, suite=suite, out=tmp_path / "run").verdicts(), key=lambda v: v.case_id)
    return [verdict.unscored or (verdict.marks[0].mark, verdict.marks[0].evidence) for verdict in verdicts]


def test_a_python_check_marks_a_key_point_and_cannot_change_the_suite(load, tmp_path):
    suite = load(WITH_PYTHON, checks=[fits])
    assert marks(suite, [calling("switch_plan", {"plan": "Small"}), "Done."], tmp_path) == [
        (2, "took Small"),
        (0, "took Small"),
    ]
    assert suite.persona("Bo Lind").profile["gb"] == 40
    assert marks(suite, ["No."], tmp_path / "idle")[0][1].startswith("switched to nothing")


@pytest.mark.parametrize(("body", "cause"), [("1 / 0", "fits raised ZeroDivisionError"), ("None", "returned NoneType")])
def test_a_bug_in_a_python_check_leaves_the_episode_unscored(body, cause, load, tmp_path):
    (tmp_path / "checks.py").write_text(f"def fits(episode, case):\n    return {body}\n")
    suite = load(WITH_PYTHON + "checks: checks.py\n")
    assert all(cause in unscored for unscored in marks(suite, ["No."], tmp_path))
    (tmp_path / "checks.py").write_text("def fits(episode, case):\n    return True\n")
    assert load(WITH_PYTHON + "checks: checks.py\n").fingerprint != suite.fingerprint


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def fit(episode, case): ...", r"line \d+: There is no Python check 'fits'. Did you mean 'fit'"),
        ("def fits(episode): ...", r"must take \(episode, case\)"),
        ("async def fits(episode, case): ...", "must not be async"),
    ],
)
def test_a_python_check_that_could_not_run_is_refused_at_load(source, message, load, tmp_path):
    (tmp_path / "checks.py").write_text(source)
    with pytest.raises(EtappError, match=message):
        load(WITH_PYTHON + "checks: checks.py\n")


def test_it_can_be_sent_to_a_worker(load):
    suite = load(WITH_PYTHON, tools=[switch_plan, send_email], checks=[fits])
    sent = pickle.loads(pickle.dumps(pack_arguments(dict, {"suite": suite})))()["suite"]
    assert (sent.fingerprint, list(sent.checks)) == (suite.fingerprint, ["fits"])
    assert sent.sandbox("Bo Lind").call("switch_plan", {"plan": "Small"}).ok
    assert sent.sandbox("Bo Lind").call("send_email", {"to": "a@b.c"}).ok
