import asyncio
import subprocess
import sys

import pytest
from langchain.agents import create_agent
from langchain_core.caches import InMemoryCache
from langchain_core.callbacks import UsageMetadataCallbackHandler
from langchain_core.globals import get_llm_cache, set_llm_cache
from langchain_core.messages import HumanMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from pydantic import create_model

from etapp_langgraph.errors import FileError
from etapp_langgraph.models import ModelUnavailable, RequestManager, ask, forget, from_cache
from tests.support.models import ScriptedModel
from tests.support.server import Fault, tool_call

HELLO = [HumanMessage("Hello")]
KETTLE = {"type": "function", "function": {"name": "boil", "parameters": {"type": "object", "properties": {}}}}


def own(server, **options):
    return ChatOpenAI(**{"model": "m", "base_url": server.url, "api_key": "first-secret", **options})


def run(folder, call, *, trial=0, **policy):
    with RequestManager(cache=folder, first_backoff=0.001, **policy).active(case_id="c", trial=trial):
        return call()


def test_a_repeat_makes_no_request_and_keeps_the_reply_and_its_tokens(serve, say, tmp_path):
    server, meter = serve(tool_call("boil", {"degrees": 80})), UsageMetadataCallbackHandler()
    first = run(tmp_path, lambda: say(own(server)))
    again = run(tmp_path, lambda: say(own(server, api_key="second-secret"), config={"callbacks": [meter]}))
    assert len(server.requests) == 1
    assert (from_cache(first), from_cache(again)) == (False, True)
    assert again.tool_calls == first.tool_calls
    assert meter.usage_metadata["m"]["input_tokens"] == first.usage_metadata["input_tokens"]
    assert not any(b"-secret" in path.read_bytes() for path in tmp_path.rglob("*.json"))


@pytest.mark.parametrize("through", ["ask", "invoke"])
def test_whatever_affects_a_reply_is_in_the_key(serve, tmp_path, through):
    server, other = serve("Fine."), serve("Fine.")

    def call(model, messages=HELLO, **options):
        return ask(model, messages, **options) if through == "ask" else model.invoke(messages, **options)

    variants = [
        lambda: call(own(server)),
        lambda: call(own(other)),
        lambda: call(own(server, model="n")),
        lambda: call(own(server, temperature=0.5)),
        lambda: call(own(server, extra_body={"top_k": 2})),
        lambda: call(own(server), [HumanMessage("Hello!")]),
        lambda: call(own(server), tools=[KETTLE]),
        lambda: call(own(server), stop=["End"]),
    ]
    assert not any(from_cache(run(tmp_path, variant)) for variant in variants)
    assert all(from_cache(run(tmp_path, variant)) for variant in variants)
    assert not from_cache(run(tmp_path, variants[0], trial=1))


def test_a_server_set_by_the_environment_is_in_the_key(serve, tmp_path, monkeypatch):
    def reply_of(server):
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        return run(tmp_path, lambda: ChatOpenAI(model="m", api_key="unused").invoke(HELLO)).text

    assert [reply_of(serve("One.")), reply_of(serve("Two."))] == ["One.", "Two."]


def test_models_that_langchain_cannot_tell_apart_do_not_share_replies(tmp_path):
    class Nameless(ScriptedModel):
        @property
        def _identifying_params(self):
            return {}

    replies = [run(tmp_path, lambda n=name: Nameless([n], model_name=n).invoke(HELLO)).text for name in "ab"]
    assert replies == ["a", "b"]


def test_failures_are_not_cached(serve, tmp_path):
    server = serve(Fault.error_in_200(), "Fine.")
    with pytest.raises(ModelUnavailable):
        run(tmp_path, lambda: ask(own(server), HELLO), retries=0)
    assert run(tmp_path, lambda: ask(own(server), HELLO)).text == "Fine."


def test_asking_again_gets_a_new_reply_and_a_forgotten_one_is_not_pinned(serve, tmp_path):
    server = serve("Mumble.", "Grumble.", "Clear.")

    def twice():
        return [ask(own(server), HELLO) for _ in range(2)]

    assert [reply.text for reply in run(tmp_path, twice)] == ["Mumble.", "Grumble."]
    run(tmp_path, lambda: forget(*twice()))
    assert len(server.requests) == 2
    assert run(tmp_path, lambda: ask(own(server), HELLO)).text == "Clear."


def test_a_cached_run_still_records_its_adaptations(serve, tmp_path):
    server = serve(Fault.refuses("stop"), "Fine.")
    runs = [RequestManager(cache=tmp_path), RequestManager(cache=tmp_path)]
    for manager in runs:
        with manager.active():
            ask(own(server), HELLO, stop=["End"])
    assert runs[0].adaptations == runs[1].adaptations != ()
    assert len(server.requests) == 2


@pytest.mark.parametrize("damage", [b"", b'{"replies": [{"cont', b"\0\0\0", b"[]", b'{"replies": [5]}'])
def test_a_damaged_entry_is_asked_again_and_mended(tmp_path, damage):
    model = ScriptedModel(["Fine."])
    run(tmp_path, lambda: ask(model, HELLO))
    next(tmp_path.rglob("*.json")).write_bytes(damage)
    assert [from_cache(run(tmp_path, lambda: ask(model, HELLO))) for _ in range(2)] == [False, True]


def test_a_cache_that_cannot_be_written_loses_no_reply(tmp_path, caplog):
    folder = tmp_path / "cache"
    with RequestManager(cache=folder).active():
        folder.rmdir()
        folder.touch()
        assert ask(ScriptedModel(["Fine."]), HELLO).text == "Fine."
    assert "not being cached" in caplog.text
    with pytest.raises(FileError, match="reply cache"):
        RequestManager(cache=folder)


def test_another_process_finds_the_reply_without_importing_torch(serve, tmp_path):
    server = serve("Fine.")
    run(tmp_path, lambda: ask(own(server), HELLO, tools=[KETTLE]))
    script = f"""
import sys
from langchain_core.messages import HumanMessage
from langchain_openai import ChatOpenAI
from pydantic import create_model
from etapp_langgraph.models import RequestManager, ask, from_cache
with RequestManager(cache=sys.argv[1]).active(case_id="c"):
    reply = ask(ChatOpenAI(model="m", base_url=sys.argv[2], api_key="x"), [HumanMessage("Hello")], tools=[{KETTLE}])
print(from_cache(reply), "torch" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path, server.url], text=True)
    assert output.split() == ["True", "False"]


@pytest.mark.parametrize("usage", [True, False])
@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_users_own_agent_repeats_with_no_request(serve, tmp_path, mode, usage):
    @tool
    def boil() -> str:
        """Boil water."""
        return "Hot."

    server = serve(tool_call("boil"), "Done.", usage=usage)

    def episode():
        agent, request = create_agent(own(server), [boil]), {"messages": [("user", "Tea, please.")]}
        return (agent.invoke(request) if mode == "sync" else asyncio.run(agent.ainvoke(request)))["messages"][-1]

    first, again = run(tmp_path, episode), run(tmp_path, episode)
    assert len(server.requests) == 2
    assert (again.text, from_cache(first), from_cache(again)) == ("Done.", False, True)
    if usage:
        assert again.usage_metadata["input_tokens"] == first.usage_metadata["input_tokens"]
    else:
        assert again.usage_metadata is None
    assert get_llm_cache() is None


async def test_a_users_global_cache_serves_other_calls_and_is_put_back(tmp_path):
    theirs, model = InMemoryCache(), ScriptedModel(["One.", "Two."])
    entered, done = asyncio.Event(), asyncio.Event()

    async def episode():
        with RequestManager(cache=tmp_path).active():
            entered.set()
            await done.wait()

    set_llm_cache(theirs)
    try:
        episodes = asyncio.gather(episode(), episode())
        await entered.wait()
        assert [(await model.ainvoke(HELLO)).text for _ in range(2)] == ["One.", "One."]
        done.set()
        await episodes
        assert get_llm_cache() is theirs
    finally:
        set_llm_cache(None)
    assert not list(tmp_path.rglob("*.json"))


def test_structured_output_is_cached_by_its_schema_not_its_name(serve, tmp_path):
    server = serve('{"cups": 2}')

    def order(kind):
        schema = create_model("Order", cups=(kind, ...))
        return run(tmp_path, lambda: own(server).with_structured_output(schema).invoke(HELLO)).cups

    assert [order(int), order(int), order(float)] == [2, 2, 2]
    assert len(server.requests) == 2
