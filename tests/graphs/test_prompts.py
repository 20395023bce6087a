import json
from itertools import takewhile
from statistics import mean

import pytest

from etapp_langgraph.graphs import METHODS, build_graph
from etapp_langgraph.suites import load_suite
from etapp_langgraph.tools import EpisodeContext
from tests.support.contexts import small_sandbox
from tests.support.models import ScriptedModel


@pytest.mark.parametrize(("method", "budget"), [("fc", 6200), ("react", 7500)])
def test_the_first_request_on_the_release_keeps_to_its_budget(etapp_release, method, budget):
    suite, sizes = load_suite(etapp_release), []
    for case in suite.cases:
        context = EpisodeContext(suite.case_sandbox(case), setting="given", tools=case.task.tools)
        schemas = json.dumps(context.schemas) if method == "fc" else ""
        sizes.append(len(METHODS[method].system_prompt(context)) + len(case.request) + len(schemas))
    print(f"{method}: {mean(sizes):.0f} characters")
    assert mean(sizes) <= budget


@pytest.mark.parametrize("method", ["fc", "react"])
def test_the_first_request_is_the_prompt_the_request_and_the_schemas(method):
    model, context = (
        ScriptedModel(["Final Answer: Hi."]),
        EpisodeContext(small_sandbox(), setting="given", tools=["play_music"]),
    )
    build_graph(method, model).invoke({"messages": "Hello."}, context.config)
    assert [message.text for message in model.requests[0]] == [METHODS[method].system_prompt(context), "Hello."]
    assert model.options[0].get("tools") == (context.schemas if method == "fc" else None)


def test_react_is_told_every_parameter_and_choice():
    context = EpisodeContext(small_sandbox())
    prompt = METHODS["react"].system_prompt(context)
    for api in context.sandbox.apis.values():
        lines = prompt.partition(f"\n{api.name}: {api.description}\n")[2].splitlines()
        described = "\n".join(takewhile(lambda line: line.startswith("  - "), lines))
        assert '{"type"' not in described
        for name, schema in api.parameters["properties"].items():
            facts = [name, *schema.get("enum", ()), schema.get("description", ""), schema.get("maximum", "")]
            assert all(str(fact) in described for fact in facts)
            assert (f" {name} (optional)" in described) == (name not in api.parameters.get("required", ()))


@pytest.mark.parametrize("method", METHODS)
def test_only_the_end_of_the_prompt_depends_on_the_time(method):
    early, late = (
        METHODS[method].system_prompt(EpisodeContext(small_sandbox(f"2024-09-06 {h}:00"))) for h in ("07", "21")
    )
    assert early != late and early.splitlines()[:-1] == late.splitlines()[:-1]
