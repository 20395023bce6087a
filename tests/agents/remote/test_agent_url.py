"""An agent behind a chat endpoint: what it is sent, what it may reply, and how its failures count."""

import json
import sys
import threading
from pathlib import Path

import pytest
from langchain.agents import create_agent

from etapp_langgraph import (
    EtappError,
    RequestPolicy,
    RunWarning,
    evaluate,
    get_search_tools,
    get_tools,
    load_model,
)
from etapp_langgraph.agents.remote.chat_endpoint import KEY_VARIABLE
from tests.support.assistant import etapp, respond
from tests.support.contexts import WordEmbeddings
from tests.support.models import ScriptedModel, calling
from tests.support.remote import agent_server, free_port, http, marks, server_process, serving
from tests.support.scenarios import play, questions, scenario_suite
from tests.support.server import Fault, ScriptedServer

EXAMPLES = Path(__file__).parents[3] / "examples" / "remote"
ALARM = {"alarm_time": "2024-09-10 06:10", "message": "Up"}


@pytest.fixture
def run(tmp_path):
    def run(respond, **options):
        with agent_server(respond) as url:
            return evaluate(agent_url=url, **{"limit": 1, "out": tmp_path / "run", **options})

    return run


def replying(*replies):
    """An agent that looks at its tools, and gives these replies in order."""
    waiting = list(replies)
    return lambda asked: asked.tools() and waiting.pop(0)


def events(*deltas, end="data: [DONE]\n\n"):
    return Fault(200, "".join(f"data: {json.dumps({'choices': [{'delta': delta}]})}\r\n\r\n" for delta in deltas) + end)


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_the_request(ending, tmp_path, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "the-agents-own-key\n")
    seen = []
    with agent_server(lambda asked: (seen.append(asked), asked.tools(), "Done.")[-1]) as url:
        done = evaluate(agent_url=url + ending, agent_model="butler", limit=1, out=tmp_path)
    ((episode,), (asked,)) = done.episodes(), seen
    assert (asked.path, asked.body["model"]) == ("/v1/chat/completions", "butler")
    assert asked.headers["authorization"] == "Bearer the-agents-own-key"
    assert f"time: {asked.headers['etapp-now']}" in episode.memory
    (message,) = asked.body["messages"]
    assert (message["role"], message["content"].startswith(episode.memory)) == ("user", True)
    assert list(episode.messages) == [message, {"role": "assistant", "content": "Done."}]
    assert (done.manifest.settings["agent"], episode.usage.input_tokens) == (url, None)
    assert "own-key" not in "".join(path.read_text() for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    "reply",
    [
        "<think>Hm.</think>Done.",
        {"choices": [{"message": {"content": [{"type": "text", "text": "Done."}]}}]},
        Fault(200, '\ufeff {"choices": [{"message": {"content": "Done."}}], "usage": null}'),
        events({"role": "assistant"}, {"content": "Do"}, {"content": "ne."}),
    ],
)
def test_forms_of_reply(run, reply):
    assert next(run(replying(reply)).episodes()).answer == "Done."


def test_tokens_are_counted_if_the_agent_gives_them(run):
    reply = {"choices": [{"message": {"content": "Done."}}], "usage": {"prompt_tokens": 90, "completion_tokens": 7}}
    usage = next(run(replying(reply)).episodes()).usage
    assert (usage.input_tokens, usage.output_tokens) == (90, 7)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Fault.junk(), "no whole chat completion"),
        ({"answer": "Done."}, "no whole chat completion"),
        (Fault.error_in_200(), "upstream worker crashed"),
        (events({"content": "Do"}, end=""), "no whole chat completion"),
        (Fault.error(422, "No such field."), "HTTP 422: No such field."),
        (Fault.error(500, "Broken."), "HTTP 500: Broken."),
        (Fault.reset(), "disconnected"),
        (Fault(200, " " * 17_000_000), "longer than the limit"),
    ],
)
def test_a_failed_reply_is_an_error_and_no_score(run, reply, cause):
    with pytest.warns(RunWarning, match=cause):
        summary = run(replying(reply), requests=RequestPolicy(retries=0)).summary
    assert (summary["errors"], summary["checks"]["procedure"]["mean"]) == (1, None)


def test_after_a_passing_fault_the_episode_starts_again_in_a_fresh_world(run):
    seen = []

    def respond(asked):
        seen.append((asked.sandbox, asked.body["user"]))
        asked.call("add_alarm", ALARM)
        return Fault.error(503) if len(seen) == 1 else "Done."

    (episode,) = run(respond).episodes()
    assert (len(episode.changes), [len(set(values)) for values in zip(*seen, strict=True)]) == (1, [2, 2])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Fault.error(401), KEY_VARIABLE),
        (Fault.error(404), "ends in /v1"),
        (Fault(307, "", {"Location": "/v2/chat/completions"}), "redirects to .*/v2"),
        ({"choices": [{"message": {"content": None, "tool_calls": [{"id": "a"}]}}]}, "--base-url"),
    ],
)
def test_what_stops_the_run(run, reply, cause):
    with pytest.raises(EtappError, match=cause):
        run(lambda asked: reply, limit=20)


def test_an_agent_that_cannot_be_reached_gets_no_score(tmp_path):
    done = etapp("eval", "--agent-url", f"http://127.0.0.1:{free_port()}/v1", "--out", tmp_path / "run")
    assert (done.returncode, "cannot be reached" in done.stderr) == (2, True)
    assert not (tmp_path / "run" / "summary.json").exists()


def test_a_timeout_is_an_error_and_ends_the_url(run):
    seen, over = [], threading.Event()

    def respond(asked):
        seen.append(asked.sandbox)
        if len(seen) == 1:
            asked.tools()
            over.wait(30)
        else:
            assert http.post(f"{seen[0]}/tools/add_alarm", json=ALARM).status_code == 404
            over.set()
        return "Done."

    # The late call is no sign that the second episode used an old URL.
    episodes = run(respond, limit=2, concurrency=1, timeout=2).episodes()
    assert [episode.stop_reason for episode in episodes] == ["timeout", "answered"]


def test_an_agent_that_never_reaches_its_sandbox_is_warned_of_and_then_stopped(run, tmp_path):
    with pytest.warns(RunWarning, match="no request to its sandbox"):
        few = run(lambda asked: "I booked it.", limit=2, out=tmp_path / "few")
    assert any("no request to its sandbox" in note for note in few.manifest.notes)
    asked_for = []
    with pytest.warns(RunWarning), pytest.raises(EtappError, match=r"real services.*Etapp-Sandbox"):
        run(lambda asked: (asked_for.append(asked), "I booked it.")[-1], limit=40)
    assert len(asked_for) == 5


def test_an_agent_that_keeps_its_first_url_is_an_error(run):
    first = []

    def respond(asked):
        first.append(asked.sandbox)
        return http.post(f"{first[0]}/tools/view_today_alarms").text

    errors = [episode.error for episode in run(respond, limit=3, concurrency=1).episodes()]
    assert [error and "Read the URL from each request" in error for error in errors] == [None, True, True]


def test_an_agent_that_lists_its_tools_once_in_retrieval_is_warned_of(run):
    def respond(asked):
        asked.tools()
        return asked.call("get_tool_doc", {"tools_name": ["add_alarm"]})["status"]

    with pytest.warns(RunWarning, match="ask again after get_tool_doc"):
        run(respond, setting="retrieval", embeddings=WordEmbeddings())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"agent_url": "localhost:8000"}, "http or https URL"),
        ({"agent_url": "http://me:hunter2@127.0.0.1:1"}, "cannot hold a user name or password: http://127"),
        ({"agent_url": "http://127.0.0.1:1?key=hunter2"}, KEY_VARIABLE),
        ({"agent_url": "http://127.0.0.1:1", "agent": "idle"}, "not both"),
        ({"agent_url": "http://127.0.0.1:1", "model": "local"}, "--agent-model"),
        ({"agent_model": "butler"}, "no agent_url"),
        ({"sandbox_listen": "8800"}, "apply to a RemoteGraph"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(EtappError, match=cause):
        evaluate(**options)


def test_a_conversation_has_its_history_and_questions_by_reply_and_by_tool():
    seen = []

    def by_reply(asked):
        seen.append(asked)
        return asked.call("add_alarm", ALARM)["status"] if len(seen) > 1 else "What time?"

    def by_tool(asked):
        assert "ask_user" in asked.tools()
        assert asked.call("ask_user", {"question": "What time?"})["data"] == {"answer": "At 6:10."}
        return asked.call("add_alarm", ALARM)["status"]

    for respond_with, channel in ((by_reply, "reply"), (by_tool, "tool")):
        with agent_server(respond_with) as url:
            episode, verdict = play(url, "wake")
        assert (questions(episode), verdict["scores"]["procedure"]) == ([(channel, "fact", "hour")], 1)
    assert [message["content"] for message in seen[1].body["messages"][1:]] == ["What time?", "At 6:10."]
    assert len({(asked.sandbox, asked.headers["etapp-thread"]) for asked in seen}) == 1


def test_an_agent_can_remember_by_the_user_id_and_each_conversation_is_a_new_thread():
    heard, threads = {}, []

    def respond(asked):
        (message,), known = asked.body["messages"], heard.setdefault(asked.body["user"], [])
        threads.append(asked.headers["etapp-thread"])
        known += [int(part.split()[0]) for part in message["content"].split("I sleep best at ")[1:]]
        if "thermostat for the night" in message["content"]:
            asked.call("set_temperature_and_humidity_in_home", {"temperature": known[0]})
        return "Noted."

    with agent_server(respond) as url:
        scores = [play(url, "remember")[1]["scores"]["personalization"] for _ in range(2)]
    assert (scores, len(heard), len(set(threads))) == ([1, 1], 2, 8)


@pytest.mark.parametrize("reply", ["SILENT", "", None])
@pytest.mark.filterwarnings("error::etapp_langgraph.RunWarning")
def test_silence(reply):
    with agent_server(replying({"choices": [{"message": {"content": reply}}]})) as url:
        episode, _ = play(url, "leak")
    assert (episode.stop_reason, episode.conversations[0].exchanges[0].reply) == ("answered", "")


def test_our_tools_find_the_url_in_the_config_and_give_the_same_episode(run, tmp_path):
    steps = [
        calling("search_tools", {"keywords": ["alarm"]}, id="a"),
        calling("get_tool_doc", {"tools_name": ["add_alarm"]}, id="b"),
        calling("add_alarm", {"alarm_time": "soon"}, id="c"),
        calling("add_alarm", ALARM, id="d"),
        "Done.",
    ]
    model = ScriptedModel(lambda messages: steps[sum(message.type == "ai" for message in messages)])
    graph = create_agent(model, [*get_tools(), *get_search_tools()])
    options = {"setting": "retrieval", "embeddings": WordEmbeddings(), "limit": 3, "concurrency": 1}
    here, there = evaluate(graph, out=tmp_path / "here", **options), run(serving(graph), **options)
    assert [one.tool_calls for one in there.episodes()] == [one.tool_calls for one in here.episodes()]


def test_the_example_without_langchain_gets_the_same_marks_as_a_graph(tmp_path):
    with ScriptedServer(respond) as model:
        # With -S, Python sees no installed package.
        command = [sys.executable, "-I", "-S", EXAMPLES / "plain_agent.py"]
        with server_process(command, tmp_path, MODEL_URL=model.url, MODEL="scripted") as url:
            there = evaluate(agent_url=f"{url}/v1", limit=20, out=tmp_path / "there")
        graph = create_agent(load_model("openai:scripted", base_url=model.url), get_tools())
        here = evaluate(graph, limit=20, out=tmp_path / "here")
    assert marks(there) == marks(here)
    assert {(episode.answer, len(episode.changes)) for episode in there.episodes()} == {("The alarm is set.", 1)}


@pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
@pytest.mark.parametrize("reason", ["error", "content_filter"])
def test_a_reply_that_its_provider_broke_off_is_no_answer(run, reason):
    reply = {"choices": [{"message": {"content": "I have set"}, "finish_reason": reason}]}
    [episode] = run(replying(reply), requests=RequestPolicy(retries=0)).episodes()
    assert (episode.stop_reason, episode.fault) == ("error", "infrastructure")


@pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
def test_asking_the_user_does_not_show_that_the_tools_act_on_the_sandbox(run):
    def respond(asked):
        asked.call("ask_user", {"question": "What time?"})
        return "Done."

    with pytest.raises(EtappError, match="answered in 5 episodes"):
        run(respond, suite=scenario_suite(), tasks="wake", limit=1, trials=8)
