import asyncio
import json
from dataclasses import dataclass

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, SystemMessage
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from etapp_langgraph import EtappError, PersonalizationMiddleware, asave_memory, evaluate, get_tools, save_memory
from tests.support.contexts import WordEmbeddings
from tests.support.models import ScriptedModel, calling

ASK = {"messages": [("user", "My usual, please.")]}
ORDER = calling("order_coffee", {"drink": "mocha"}, id="order")
READ = calling("get_tool_doc", {"tools_name": ["order_coffee"]}, id="read")


@pytest.fixture
def store():
    store = InMemoryStore()
    preferences = {"coffee": {"usual": "oat flat white"}, "taxi": {"seat": "front"}, "tax": {"bracket": "high"}}
    save_memory(store, "noor@example.com", profile={"name": "Noor"}, preferences=preferences)
    save_memory(store, 7, profile={"name": "Ivo"}, preferences={"coffee": {"usual": "ristretto"}})
    return store


@pytest.fixture(params=["sync", "async"])
def ask(request):
    def ask(agent, user="noor@example.com", thread="one", given=ASK, **options):
        config = {"configurable": {"user_id": user, "thread_id": thread}}
        if request.param == "sync":
            return agent.invoke(given, config, **options)
        return asyncio.run(agent.ainvoke(given, config, **options))

    return ask


def barista(replies, store, *, preferences="needed", situation=None, **options):
    orders = []

    def order_coffee(drink: str) -> str:
        """Order a coffee."""
        orders.append(drink)
        return "Ordered."

    def book_taxi() -> str:
        """Book a taxi."""

    coffee = StructuredTool.from_function(order_coffee, metadata={"preferences": "coffee"})
    taxi = StructuredTool.from_function(book_taxi, metadata={"preferences": ["taxi"]})
    middleware = PersonalizationMiddleware(
        [coffee], preferences=preferences, situation=situation, embeddings=WordEmbeddings()
    )
    model, options = ScriptedModel(replies), {"system_prompt": "Be brief.", **options}
    return create_agent(model, [taxi], middleware=[middleware], store=store, **options), model, orders


def offered(model, turn):
    return [tool["function"]["name"] for tool in model.options[turn]["tools"]]


def text(messages):
    return "\n".join(message.text for message in messages)


def test_reading_a_doc_unlocks_the_tool_and_reveals_its_preferences(store, ask):
    search = calling("search_tools", {"keywords": ["coffee"]})
    agent, model, orders = barista([search, READ, ORDER, "Done."], store, situation=lambda runtime: {"place": "Quay"})
    ask(agent)
    assert orders == ["mocha"]
    assert offered(model, 1) == ["search_tools", "get_tool_doc", "book_taxi"]
    assert offered(model, 2) == [*offered(model, 1), "order_coffee"]
    assert "order_coffee" in model.requests[1][-1].text
    (system,) = {request[0].text for request in model.requests}
    assert system.startswith("Be brief.")
    assert system.endswith("name: Noor\n# Preferences: taxi\nseat: front\n# Now\nplace: Quay")
    assert [text(request).count("oat flat white") for request in model.requests] == [0, 0, 1, 1]


@pytest.mark.parametrize("reply", [ORDER, AIMessage("", tool_calls=[*READ.tool_calls, *ORDER.tool_calls])])
def test_a_locked_tool_does_not_run(store, ask, reply):
    agent, _, orders = barista([reply, "Sorry."], store)
    refusal = ask(agent)["messages"][-2]
    assert (orders, refusal.status) == ([], "error")
    assert "get_tool_doc" in json.loads(refusal.text)["message"]


@pytest.mark.parametrize(("mode", "counts"), [("all", [1, 1, 1]), ("needed", [1, 1, 0]), ("none", [0, 0, 0])])
def test_modes_show_each_category_at_most_once(store, ask, mode, counts):
    again = calling("get_tool_doc", {"tools_name": ["order_coffee"]}, id="again")
    agent, model, _ = barista([READ, again, "Done."], store, preferences=mode)
    ask(agent)
    assert [text(model.requests[-1]).count(fact) for fact in ("oat flat", "front", "bracket")] == counts


def test_there_is_one_system_message_and_its_blocks_are_kept(store, ask):
    block = {"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}
    agent, model, _ = barista(["Done."], store, system_prompt=SystemMessage([block]))
    ask(agent, given={"messages": [("system", "Speak Dutch."), ("user", "Hello")]})
    system, user = model.requests[0]
    assert (system.content[0], system.content[1]["text"], user.text) == (block, "Speak Dutch.", "Hello")


def test_threads_and_users_stay_apart(store, ask):
    agent, model, orders = barista(
        [READ, "Read.", ORDER, "Done.", ORDER, "Sorry."], store, checkpointer=InMemorySaver()
    )
    ask(agent)
    ask(agent)
    assert orders == ["mocha"]
    ask(agent, user=7, thread="two")
    assert orders == ["mocha"]
    assert "Ivo" in text(model.requests[-1])
    assert not any(fact in text(model.requests[-1]) for fact in ("Noor", "oat flat", "front"))
    with pytest.raises(EtappError, match="belongs to another user"):
        ask(agent, user=7)
    assert len(model.requests) == 6


def test_another_user_cannot_resume_a_paused_thread(store, ask):
    agent, model, _ = barista([READ, "Done."], store, checkpointer=InMemorySaver(), interrupt_before=["tools"])
    ask(agent)
    with pytest.raises(EtappError, match="belongs to another user"):
        ask(agent, user=7, given=Command(resume=True))
    ask(agent, given=None)
    assert "oat flat white" in text(model.requests[-1])


@dataclass
class Context:
    user_id: int


async def test_concurrent_users_each_get_their_own_memory():
    store = InMemoryStore()
    for user in range(8):
        await asave_memory(store, user, profile={"name": f"User {user}"})
    agent, _, _ = barista(lambda messages: messages[0].text, store, context_schema=Context)
    states = await asyncio.gather(*(agent.ainvoke(ASK, context=Context(user)) for user in range(8)))
    assert [state["messages"][-1].text.partition("name: ")[2] for state in states] == [f"User {n}" for n in range(8)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"user": None}, "No user is named"),
        ({"user": " "}, "A user id is"),
        ({"context": {"user_id": 7}}, "different users"),
    ],
)
def test_a_missing_user_is_an_error_before_any_request(store, ask, options, message):
    agent, model, _ = barista(["Done."], store)
    with pytest.raises(EtappError, match=message):
        ask(agent, **options)
    assert model.requests == []


def test_wrong_set_ups_are_named(store, ask):
    with pytest.raises(EtappError, match="no store"):
        ask(barista(["Done."], None)[0])
    with pytest.raises(EtappError, match="dict for each category"):
        save_memory(store, 7, profile={}, preferences={"volume": 30})
    with pytest.raises(EtappError, match="not JSON"):
        save_memory(store, 7, profile={"pet": object()})
    with pytest.warns(UserWarning, match="No tool has metadata"):
        ask(create_agent(ScriptedModel(["Done."]), middleware=[PersonalizationMiddleware()], store=store))


@pytest.mark.parametrize("setting", ["all", "given", "retrieval"])
@pytest.mark.parametrize("kind", ["compiled", "factory"])
def test_in_an_evaluation_the_episode_gives_the_memory_once(tmp_path, setting, kind):
    name, words = "get_music_list_in_favorites", WordEmbeddings()
    read = calling("get_tool_doc", {"tools_name": [name]}, id="read")
    model = ScriptedModel([calling(name), read, calling(name, id="again"), "Done."])

    def factory(tools, memory_prompt):
        middleware = PersonalizationMiddleware(tools, embeddings=words)
        return create_agent(model, system_prompt=memory_prompt, middleware=[middleware])

    agent = factory if kind == "factory" else factory(get_tools(), None)
    run = evaluate(agent, tasks="focus-music", limit=1, setting=setting, embeddings=words, out=tmp_path)
    (episode,), last = run.episodes(), model.requests[-1]
    assert [call.failure for call in episode.tool_calls] == ["not_offered", None, None]
    assert [message.type for message in last].count("system") == 1
    assert episode.memory in last[0].text
    assert text(last).count("# User profile") == 1
    assert text(last).count("# Preferences: music") + text(last).count("user_preferences") == 1
    assert last[1].text.endswith(run.cases[episode.case_id].request)
