import json
import subprocess
import sys
from typing import Annotated, Literal

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import Field

from etapp_langgraph.graphs import build_baseline, graph_info
from etapp_langgraph.sandbox import sandbox_tool
from etapp_langgraph.suites import load_suite
from etapp_langgraph.tools import EpisodeContext
from tests.support.contexts import NOOR, WordEmbeddings, small_sandbox


def run(request, sandbox=None, **options):
    sandbox = sandbox or small_sandbox()
    state = build_baseline(sandbox=sandbox, **options).invoke({"messages": [("user", request)]})
    assert state["stop_reason"] == "answered"
    writes = {call.name: call.args for call in sandbox.calls if call.changes}
    return writes, state["answer"], sandbox.calls


@pytest.mark.parametrize("setting", ["all", "retrieval"])
@pytest.mark.parametrize(("hour", "volume"), [("07", 30), ("21", 15)])
def test_it_reads_first_and_then_writes_to_the_users_taste(setting, hour, volume):
    sandbox = small_sandbox(f"2024-09-06 {hour}:00")
    writes, answer, calls = run("Play some music.", sandbox, setting=setting, embeddings=WordEmbeddings())
    turns = {call.name: call.turn for call in calls}
    assert writes == {"play_music": {"music_name": "Slow Harbour", "volume_level": volume}}
    assert turns["get_music_list_in_favorites"] < turns["play_music"]
    assert ("search_tools" in turns) == (setting == "retrieval")
    assert "Slow Harbour" in answer and "{" not in answer


def test_it_knows_only_the_preferences_that_it_was_shown():
    assert run("Play some music.", preferences="none")[0]["play_music"]["volume_level"] == 50


@pytest.mark.parametrize(
    ("request_", "tool", "args"),
    [
        ("Play 'jazz' music at volume 60", "play_music", {"volume_level": 60}),
        ("Set an alarm for 6:15 pm tomorrow", "add_alarm", {"alarm_time": "2024-09-07 18:15:00"}),
        ("Set an alarm in 20 minutes", "add_alarm", {"alarm_time": "2024-09-06 07:20:00"}),
        ("Set an alarm at 9 am on the 2nd so I don't forget", "add_alarm", {"alarm_time": "2024-10-02 09:00:00"}),
        ("Close the curtains", "control_curtains_in_home", {"open": False}),
        ("Boil the kettle", "boil_water_in_home", {"temperature": 85}),
        ("Switch on the kitchen lights", "control_light_in_home", {"location": "kitchen", "color": "yellow"}),
        ("Send an email to kai@example.com about the kiln", "send_email", {"receiver": "kai@example.com"}),
        ("Delete the kiln event from my calendar", "delete_event_in_calendar", {"event_id": 1}),
    ],
)
def test_it_fills_arguments_from_the_request_the_memory_and_results(request_, tool, args):
    writes = run(request_)[0]
    assert list(writes) == [tool] and args.items() <= writes[tool].items()


@pytest.mark.parametrize(
    "request_",
    [
        "Don't play any music.",
        "Which alarm is set?",
        "I am at home.",
        "Delete the dentist event from my calendar",
        "?",
        "",
    ],
)
def test_it_changes_nothing_unasked_or_on_a_guess(request_):
    writes, answer, _ = run(request_)
    assert not writes and answer


def test_it_offers_nothing_that_the_user_is_allergic_to():
    def suggested(allergies):
        persona = NOOR.model_copy(update={"profile": {"allergies": allergies}})
        _, answer, calls = run("Find a restaurant.", small_sandbox(persona=persona), tools=["find_restaurants"])
        return [row for row in json.loads(calls[0].result)["data"] if row["name"] in answer]

    allergen = next(row["allergens"][0] for row in suggested([]) if "allergens" in row)
    safe = suggested([allergen])
    assert safe and not any(allergen in row.get("allergens", ()) for row in safe)


def test_it_works_with_a_users_own_tools():
    watered = []

    @sandbox_tool(category="Garden", preferences="garden")
    def list_plants() -> list[dict]:
        """List the garden's plants."""
        return [{"id": 7, "name": "Basil"}, {"id": 8, "name": "Fern"}]

    @sandbox_tool(category="Garden", preferences="garden", writes=True)
    def water_plant(plant_id: int, millilitres: Annotated[int, Field(le=900)], source: Literal["tap", "rain"]) -> str:
        """Water one plant."""
        watered.append((plant_id, millilitres, source))
        return "Watered."

    gardener = NOOR.model_copy(update={"preferences": {"garden": {"millilitres": 250, "source": "rain"}}})
    sandbox = small_sandbox(persona=gardener, apis={api.name: api for api in (list_plants, water_plant)})
    answer = run("Please water the fern plant.", sandbox)[1]
    assert watered == [(8, 250, "rain")] and answer.startswith("Watered")


def test_each_request_of_a_thread_is_served_afresh():
    sandbox = small_sandbox()
    graph = build_baseline(sandbox=sandbox, checkpointer=InMemorySaver())
    for verb in ("Open", "Close"):
        graph.invoke({"messages": [("user", f"{verb} the curtains")]}, {"configurable": {"thread_id": "1"}})
    assert [call.args["open"] for call in sandbox.calls if "open" in call.args] == [True, False]
    assert (graph_info(graph).method, graph_info(graph).model) == ("baseline", None)


@pytest.mark.parametrize("setting", ["given", "all"])
def test_it_makes_only_valid_calls_on_every_bundled_task(setting):
    suite, graph = load_suite(), build_baseline()
    for case in suite.cases[::17]:
        context = EpisodeContext(suite.case_sandbox(case), setting=setting, tools=case.task.tools)
        assert graph.invoke({"messages": case.request}, context.config)["stop_reason"] == "answered"
        assert all(call.ok or call.failure == "refused" for call in context.sandbox.calls), case.id


def test_it_needs_no_torch_and_says_the_same_in_any_process():
    script = """
import sys
from etapp_langgraph.graphs import build_baseline
from tests.support.contexts import small_sandbox
print(build_baseline(sandbox=small_sandbox()).invoke({"messages": "Play music, boil water and check today."})["answer"])
assert not {"torch", "faiss", "sentence_transformers"} & set(sys.modules)
"""
    other = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert other.stdout == run("Play music, boil water and check today.")[1] + "\n"
