import json

import pytest

from etapp_langgraph.sandbox import BUILTIN_APIS, sandbox_tool
from etapp_langgraph.tools import EpisodeContext, ToolRetriever, get_search_tools, get_tools
from tests.support.contexts import NOOR, WordEmbeddings, small_sandbox

PLAY = {"music_name": "Slow Harbour", "volume_level": 30}
RETRIEVER = ToolRetriever(embeddings=WordEmbeddings())


def retrieval(sandbox=None, **options):
    return EpisodeContext(sandbox or small_sandbox(), setting="retrieval", retriever=RETRIEVER, **options)


def result(context, name, **args):
    return json.loads(context.call(name, args).result)


def test_given_offers_only_its_tools_and_their_preferences():
    context = EpisodeContext(small_sandbox(), setting="given", tools=["play_music"])
    get_search_tools()[1].invoke({"tools_name": "add_alarm"}, context.config)
    get_tools(context.sandbox, names=["add_alarm"])[0].invoke({})
    for name in ("add_alarm", "search_tools", "play_musik"):
        context.call(name)
    assert [call.failure for call in context.sandbox.calls] == [None, *["not_offered"] * 3, "unknown_tool"]
    assert "'play_music'" in context.sandbox.calls[-1].result and "06:40" not in context.sandbox.calls[0].result
    assert ([tool.name for tool in context.tools], list(context.memory["preferences"])) == (["play_music"], ["music"])


def test_reading_a_doc_unlocks_the_tool_and_reveals_its_preferences_once():
    context = retrieval()
    prompt = context.memory_prompt
    assert "get_tool_doc" in result(context, "play_music", **PLAY)["message"]
    result(context, "search_tools", keywords="play music")
    assert not context.offered

    doc = result(context, "get_tool_doc", tools_name="play_music")["data"]["play_music"]

    assert doc["parameters"] == BUILTIN_APIS["play_music"].parameters
    assert "morning: 25-35" in doc["user_preferences"]["music"]
    assert context.call("play_music", PLAY).ok and context.sandbox.offered == context.offered == ("play_music",)
    assert (list(context.memory["preferences"]), context.memory_prompt) == (["music"], prompt)
    assert "bossa" not in prompt + context.call("get_tool_doc", {"tools_name": "get_music_list_in_favorites"}).result


@pytest.mark.parametrize(("mode", "in_prompt"), [("all", True), ("none", False)])
def test_other_modes_reveal_nothing_with_a_doc(mode, in_prompt):
    context = retrieval(preferences=mode)
    assert "bossa" not in context.call("get_tool_doc", {"tools_name": "play_music"}).result
    assert ("bossa" in context.memory_prompt) == ("music" in context.memory["preferences"]) == in_prompt


@pytest.mark.parametrize("shown", [None, NOOR.model_copy(update={"name": "Kai", "email": "k", "preferences": {}})])
def test_another_personas_memory_leaks_nothing_but_time_and_place(shown):
    context = retrieval(persona_shown=shown)
    seen = context.memory_prompt + context.call("get_tool_doc", {"tools_name": "play_music"}).result
    assert "noor" not in seen.lower() and "bossa" not in seen
    assert "Boston" in seen and "2024-09-06 07:00:00 (Friday)" in seen and ("Kai" in seen) == bool(shown)


@pytest.mark.parametrize("keywords", [["kettle", "curtains"], '["kettle", "curtains"]', "kettle, curtains"])
def test_a_search_gives_three_tools_for_each_keyword_best_first(keywords):
    found = result(retrieval(), "search_tools", keywords=keywords, K=1)["data"]
    assert {tool["name"] for tool in found} == {"boil_water_in_home", "control_curtains_in_home"}
    found = result(retrieval(), "search_tools", keywords="kettle")["data"]
    assert len(found) == 3
    assert found[0] == {"name": "boil_water_in_home", "description": BUILTIN_APIS["boil_water_in_home"].description}


@pytest.mark.parametrize("args", [{}, {"keywords": []}, {"keywords": " "}, {"keywords": "a", "K": 0}, {"query": "a"}])
def test_a_bad_search_is_an_error_result(args):
    assert not retrieval().call("search_tools", args).ok
    assert json.loads(get_search_tools(retriever=RETRIEVER)[0].invoke(args))["status"] == "error"


def test_an_unknown_name_gets_the_nearest_names():
    context = retrieval()
    assert "get_today_weather" in result(context, "get_tool_doc", tools_name="weather")["message"]
    mixed = result(context, "get_tool_doc", tools_name=["add_products_to_cart", "add_alarm"])
    assert list(mixed["data"]) == list(context.offered) == ["add_alarm"] and "add_product_to_cart" in mixed["note"]


def test_docs_that_do_not_fit_are_named_and_stay_locked():
    context = retrieval()
    call = context.call("get_tool_doc", {"tools_name": list(BUILTIN_APIS)})
    docs = json.loads(call.result)
    assert len(call.result) <= 8192 and 0 < len(context.offered) < 33 and tuple(docs["data"]) == context.offered
    assert all(doc["parameters"] == BUILTIN_APIS[name].parameters for name, doc in docs["data"].items())
    assert all(name in docs["note"] for name in BUILTIN_APIS.keys() - context.offered)


def test_a_suites_own_tools_are_found():
    @sandbox_tool()
    def feed_cat() -> str:
        """Fill the cat's bowl."""
        return "Fed."

    context = retrieval(small_sandbox(apis={**BUILTIN_APIS, "feed_cat": feed_cat}))
    assert result(context, "search_tools", keywords="cat bowl")["data"][0]["name"] == "feed_cat"
    context.call("get_tool_doc", {"tools_name": "feed_cat"})
    assert json.loads(get_tools(extra=[feed_cat])[-1].invoke({}, context.config))["data"] == "Fed."


async def test_the_search_tools_work_outside_an_episode_and_unlock_within_one():
    search, read = get_search_tools(retriever=RETRIEVER)
    assert json.loads(await search.ainvoke({"keywords": "kettle"}))["data"][0]["name"] == "boil_water_in_home"
    assert "volume_level" in read.invoke({"tools_name": "play_music"})
    assert "bossa" in get_search_tools(small_sandbox())[1].invoke({"tools_name": "play_music"})
    context = retrieval()
    await read.ainvoke({"tools_name": "play_music"}, context.config)
    assert context.offered == ("play_music",)
