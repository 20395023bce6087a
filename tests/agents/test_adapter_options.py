"""AgentAdapter's config, context and seed."""

from dataclasses import dataclass

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, dynamic_prompt, wrap_model_call
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_config
from langgraph.store.memory import InMemoryStore

from etapp_langgraph import AgentAdapter, EtappError, evaluate, get_tools
from tests.support.models import ScriptedModel, calling


@dataclass
class User:
    user_id: str


@dynamic_prompt
def from_store(request):
    stored = request.runtime.store.search(("users",))
    assert [item.key for item in stored] == [request.runtime.context.user_id]
    return stored[0].value["name"]


@wrap_model_call
def sync_only(request, handler):
    return handler(request)


def seed(given, store):
    store.put(("users",), given.user_id, given.memory["profile"])


async def aseed(given, store):
    await store.aput(("users",), given.user_id, given.memory["profile"])


def echo(*middleware, **options):
    model = ScriptedModel(lambda messages: messages[0].text)
    return create_agent(model, get_tools(), middleware=list(middleware), context_schema=User, **options)


@pytest.mark.parametrize(("fill", "middleware"), [(seed, []), (aseed, [sync_only])])
def test_each_episode_has_its_own_context_and_seeded_store(fill, middleware, tmp_path):
    own = InMemoryStore()
    agent = AgentAdapter(echo(from_store, *middleware, store=own), context=lambda given: User(given.user_id), seed=fill)
    episodes = list(evaluate(agent, limit=6, trials=2, out=tmp_path).episodes())
    assert len(episodes) == 12 and [episode.answer for episode in episodes] == [episode.persona for episode in episodes]
    assert own.search(()) == []


def test_the_context_is_given_again_after_an_interrupt(tmp_path):
    call = calling("view_today_alarms")
    model = ScriptedModel(lambda messages: messages[0].text if messages[-1].type == "tool" else call)
    middleware = [from_store, HumanInTheLoopMiddleware({"view_today_alarms": True})]
    graph = create_agent(model, get_tools(), middleware=middleware, context_schema=User, checkpointer=InMemorySaver())
    approve = {"decisions": [{"type": "approve"}]}
    agent = AgentAdapter(graph, context=lambda given: User(given.user_id), seed=seed, on_interrupt=lambda _: approve)
    (episode,) = evaluate(agent, limit=1, out=tmp_path).episodes()
    assert episode.answer == episode.persona


def test_the_config_is_added_and_cannot_make_episodes_share_a_thread(tmp_path):
    @dynamic_prompt
    def from_config(request):
        found = get_config()["configurable"]
        return f"{found['user_id']} {found['region']} {len(request.messages)}"

    def config(given):
        return {"configurable": {"user_id": f"{given.case_id}#{given.trial}", "thread_id": "one"}, "region": "eu"}

    agent = AgentAdapter(echo(from_config, checkpointer=InMemorySaver()), config=config)
    episodes = list(evaluate(agent, limit=2, trials=2, concurrency=1, out=tmp_path).episodes())
    assert [episode.answer for episode in episodes] == [f"{e.case_id}#{e.trial} eu 1" for e in episodes]


@pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seed": seed}, "Give it a context: AgentAdapter(graph, context="),
        ({"seed": lambda given, store: 1 / 0}, "ZeroDivisionError"),
        ({"config": lambda given: "eu"}, "config= returned str"),
    ],
)
def test_a_mistake_in_them_is_an_error_that_names_the_cause(options, cause, tmp_path):
    (episode,) = evaluate(AgentAdapter(echo(from_store), **options), limit=1, out=tmp_path).episodes()
    assert cause in episode.error


def test_a_value_in_place_of_a_function_is_refused():
    with pytest.raises(EtappError, match="context= is a function"):
        AgentAdapter(echo(), context=User("one"))


def test_a_graph_that_keeps_its_own_store_keeps_its_own_user(tmp_path):
    graph = echo(dynamic_prompt(lambda request: get_config()["configurable"].get("user_id", "its own")))
    seeded = AgentAdapter(graph, seed=lambda given, store: None)
    own, ours = (
        next(evaluate(agent, limit=1, out=tmp_path / name).episodes()).answer
        for name, agent in (("own", graph), ("seeded", seeded))
    )
    assert (own, ours[:5]) == ("its own", "user-")
