"""Bundled personas, tasks and catalogues in a user's suite, and the user's own tools."""

import json

import pytest

from etapp_langgraph.agents.scripts import reference_script, script_episode
from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.checks import check_episode
from etapp_langgraph.sandbox import sandbox_tool
from etapp_langgraph.suites import load_suite
from etapp_langgraph.suites.custom import write_example
from etapp_langgraph.tools.context import EpisodeContext
from tests.support.suites import SUITE, edited

TOOLS = '''\
from etapp_langgraph import sandbox_tool

@sandbox_tool(preferences="garden")
def count_plants() -> int:
    """Count the plants."""
    return 3
'''
GARDEN = edited("[play_music]", "[play_music, count_plants]").replace(
    "      music:", "      garden: {ml: 90}\n      music:"
)


def data(sandbox, tool, **args):
    result = sandbox.call(tool, args).result
    return (json.loads(result) if isinstance(result, str) else result).get("data")


def test_reusing_everything_gives_the_bundled_cases(load):
    assert load("reuse: {personas: all, tasks: all}").cases == load_suite().cases


def test_a_shown_task_can_be_pasted_into_a_suite(load):
    bundled = load_suite()
    tasks = [task.model_dump(mode="json", exclude_defaults=True) for task in bundled.tasks]
    suite = load(json.dumps({"reuse": {"personas": ["Jun Takeda"]}, "tasks": tasks}), name="suite.json")
    for mine, theirs in zip(
        suite.cases, (case for case in bundled.cases if case.persona.name == "Jun Takeda"), strict=True
    ):
        assert reference_script(suite, mine) == reference_script(bundled, theirs)


def test_some_personas_and_tasks(load):
    task = load_suite().tasks[3].id
    suite = load(f"reuse: {{personas: [jun-takeda, Theo Marchetti], tasks: [{task}]}}")
    assert [case.id for case in suite.cases] == [f"{task}/jun-takeda", f"{task}/theo-marchetti"]


def test_a_bundled_task_that_needs_what_a_persona_lacks_is_refused(refusal):
    _, line, cause = refusal(SUITE + "reuse:\n  tasks: all\n")
    assert line == 24
    assert "does not fit this suite. For Zoë Quill" in cause


def test_based_on_changes_only_what_is_given(load, refusal):
    tasks = SUITE[SUITE.index("tasks:") :].replace("music.volume", "music.volume.evening")
    persona = "{based_on: Jun Takeda, preferences: {music: {volume: {evening: 1-2}}}}"
    suite = f"now: 2024-09-06\npersonas: [{persona}]\n{tasks}"
    (mine,) = load(suite).personas
    base = load("reuse: {personas: [Jun Takeda]}\nnow: 2024-09-06\n" + tasks).personas[0]
    assert mine.preferences["music"]["volume"] == base.preferences["music"]["volume"] | {
        "evening": {"min": 1, "max": 2}
    }
    assert base.preferences["music"]["volume"]["evening"]["min"] > 2
    assert (mine.history, mine.profile) == (base.history, base.profile)
    assert "Did you mean 'evening'?" in refusal(suite.replace("{evening", "{evenning"))[2]


def test_added_rows_reach_the_tools_beside_the_bundled_ones(load):
    catalogues = """\
catalogues:
  products: products.csv
  restaurants:
    - {name: Tasca Nova, city: Lisbon, cuisines: Portuguese, average_cost: 20}
    - {name: Mine, city: NYC, cuisines: [Thai], average_cost: 9}
  flights:
    - {flight_number: X1, origin_city: lisbon, destination_city: Boston, price: 400,
       departure_time: 2024-09-20 10:00, arrival_time: 2024-09-20 13:00}
"""
    products = "product_id;product_name;price;allergens\nX1;Bone folder;12,5;soy, eggs\n"
    suite = load(SUITE + catalogues, {"products.csv": products})
    sandbox = suite.sandbox("Zoë Quill")
    assert [place["name"] for place in data(sandbox, "find_restaurants", city="lisbon")] == ["Tasca Nova"]
    assert suite.catalogues.restaurants["New York"][-1].name == "Mine"
    assert len(suite.catalogues.restaurants["New York"]) > 25
    assert (suite.catalogues.products[-1].price, suite.catalogues.products[-1].allergens) == (12.5, ("soy", "eggs"))
    assert "Bone folder" in str(data(sandbox, "search_products_in_shopping_manager", query="bone folder"))
    trip = {"destination_city": "Boston", "departure_date": "2024-09-20"}
    assert [flight["flight_number"] for flight in data(sandbox, "find_flight", origin_city="Lisbon", **trip)] == ["X1"]
    assert data(sandbox, "find_flight", origin_city="Miami", **trip)


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("search_products_in_shopping_manager", {"query": "tea"}),
        ("search_from_wikipedia", {"query": "tea"}),
        ("search_heat_news", {}),
        ("find_restaurants", {"city": "Boston"}),
        ("get_today_weather", {"location": "Boston"}),
    ],
)
def test_catalogues_that_are_not_kept_are_empty(load, tool, args):
    assert data(load(SUITE).sandbox("Zoë Quill", "2024-09-06"), tool, **args)
    assert not data(load(SUITE + "reuse: {catalogues: none}").sandbox("Zoë Quill", "2024-09-06"), tool, **args)


def test_a_city_with_no_weather_is_noted_if_a_task_needs_weather(load):
    text = edited("Seattle", "Seatle")
    assert load(text).notes == ()
    assert "Did you mean 'Seattle'?" in load(text.replace("tools: [", "tools: [get_today_weather, ")).notes[0]


def test_a_product_id_cannot_shadow_a_bundled_one(refusal):
    assert "bundled product" in refusal(SUITE + "catalogues: {products: [{product_id: P1001, product_name: Tea}]}")[2]


def test_a_tool_from_a_file_runs_and_reveals_its_preferences(load):
    suite = load(GARDEN + "tools: tools.py", {"tools.py": TOOLS})
    sandbox = suite.case_sandbox(suite.cases[0])
    assert data(sandbox, "count_plants") == 3
    assert "90" in EpisodeContext(sandbox, setting="given", tools=["count_plants"]).memory_prompt
    assert (
        "90"
        not in EpisodeContext(suite.case_sandbox(suite.cases[0]), setting="given", tools=["play_music"]).memory_prompt
    )


def test_a_tools_code_is_in_the_fingerprint_but_not_its_layout(load):
    sources = [TOOLS, TOOLS.replace("return 3", "return 3  # three\n").replace("\n", "\r\n"), TOOLS.replace("3", "4")]
    clean, untidy, changed = (load(GARDEN + "tools: [tools.py]", {"tools.py": s}).fingerprint for s in sources)
    assert clean == untidy != changed


def test_a_tool_from_python_is_fingerprinted_with_what_it_uses(load):
    def counting(number):
        def helper():
            return number

        @sandbox_tool(preferences="garden")
        def count_plants() -> int:
            """Count the plants."""
            return helper()

        return load(GARDEN, tools=[count_plants])

    assert data(counting(5).sandbox("Zoë Quill"), "count_plants") == 5
    assert counting(5).fingerprint == counting(5).fingerprint != counting(6).fingerprint


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        (TOOLS + "1 / 0\n", 7, "ZeroDivisionError"),
        (TOOLS + "def (\n", 7, "SyntaxError"),
        (TOOLS.replace("count_plants", "search_tools"), 3, "already a tool named 'search_tools'"),
        (TOOLS.replace('"""Count the plants."""', "pass"), 3, "needs a docstring"),
    ],
)
def test_a_broken_tools_file(refusal, source, line, cause):
    name, found_line, found = refusal(SUITE + "tools: [tools.py]", {"tools.py": source})
    assert cause in found
    assert (name, found_line) == ("tools.py", line)


def test_tools_are_refused_where_they_cannot_be_used(load):
    with pytest.raises(EtappError, match="declared with @sandbox_tool"):
        load(SUITE, tools=[len])
    with pytest.raises(EtappError, match="suite of your own"):
        load_suite(tools=[len])


def test_the_examples_solutions_pass_their_checks(tmp_path):
    write_example(tmp_path)
    suite = load_suite(tmp_path)
    solved = [case for case in suite.cases if case.task.solution]
    assert (len(suite.cases), len(solved)) == (6, 4)
    for case in solved:
        verdict = check_episode(suite, case, script_episode(suite, case, reference_script(suite, case)))
        assert list(verdict.scores.values()) == [1, 1, 1]
    assert load_suite(suite.source).fingerprint == suite.fingerprint
