"""What an episode's sandbox URL answers, seen from an agent in a real run."""

import asyncio
import json
import logging
import signal
import socket
import sys
import threading
import time
from urllib.parse import urlsplit

import httpx2
import pytest

from etapp_langgraph import EtappError, Limits, evaluate, get_tools, load_suite
from etapp_langgraph.agents.remote import monitor
from etapp_langgraph.agents.remote.address import SandboxAddress
from etapp_langgraph.agents.remote.routes import MAX_BODY_BYTES
from etapp_langgraph.tools.sandbox_url import new_token
from tests.support.contexts import WordEmbeddings
from tests.support.mcp_client import connected
from tests.support.remote import agent_server, free_port, http
from tests.support.server import Fault

ALARM = {"alarm_time": "2024-09-12 06:00:00", "message": "Glaze"}


@pytest.fixture
def play(tmp_path):
    def play(respond, **options):
        with agent_server(respond) as url:
            return evaluate(url, **{"limit": 1, "out": tmp_path / "run", **options})

    return play


def test_schemas_and_results_are_the_sandboxes_own(play):
    case = load_suite().cases[0]
    twin = load_suite().case_sandbox(case)
    calls = [("add_alarm", ALARM), ("add_alarm", {"alarm_time": "banana"}), ("view_today_alarms", {})]

    def respond(asked):
        assert http.get(f"{asked.sandbox}/tools").json() == [api.schema for api in twin.apis.values()]
        for name, args in calls:
            response = http.post(f"{asked.sandbox}/tools/{name}", json=args)
            assert (response.status_code, response.text) == (200, twin.call(name, args).result)
        return "Done."

    (episode,) = play(respond, tasks=case.task.id, personas=case.persona.name).episodes()
    assert (episode.answer, list(episode.tool_calls)) == ("Done.", twin.calls)


def test_sixteen_episodes_at_once_each_see_only_their_own_world(play):
    together, urls = threading.Barrier(16, timeout=60), []

    def respond(asked):
        user = asked.body["user"]
        asked.call("add_alarm", {"alarm_time": "2024-09-12 06:00:00", "message": user})
        urls.append(asked.sandbox)
        together.wait()
        return user

    run = play(respond, limit=32)
    assert len(set(urls)) == 32 == run.summary["scored"]
    for episode in run.episodes():
        assert [change.row["message"] for change in episode.changes] == [episode.answer]


def test_a_url_is_on_loopback_shows_no_answers_and_ends_with_its_episode(play):
    urls = []

    def respond(asked):
        asked.tools()
        address = urlsplit(asked.sandbox)
        assert address.hostname == "127.0.0.1"
        assert len(address.path.rpartition("_")[2]) * 4 >= 128
        base = f"http://{address.netloc}"
        refused = [base, f"{base}/tools", f"{base}/{new_token()}/tools", *(f"{url}/tools" for url in urls)]
        for url in [*refused, asked.sandbox, f"{asked.sandbox}/case", f"{asked.sandbox[:-1]}/tools"]:
            response = http.get(url)
            assert (response.status_code, response.json().keys()) == (404, {"status", "message"})
        for url in urls:
            assert http.post(f"{url}/tools/add_alarm", json=ALARM).status_code == 404
        assert http.get(f"{asked.sandbox}/tools/add_alarm").status_code == 405
        shown = json.dumps([asked.body, asked.headers]) + http.get(f"{asked.sandbox}/tools").text
        assert not any(point.text in shown for point in load_suite().task("focus-music").key_points)
        urls.append(asked.sandbox)
        return "Done."

    run = play(respond, tasks="focus-music", limit=3, concurrency=1)
    assert [episode.tool_calls for episode in run.episodes()] == [()] * 3


def test_the_token_reaches_no_file_and_no_log(play, caplog):
    urls = []

    def respond(asked):
        urls.append(asked.sandbox)
        asked.call("add_alarm", {**ALARM, "message": asked.sandbox})
        asked.call(asked.sandbox.rpartition("/")[2])
        return Fault.error(400, f"Bad: {asked.sandbox}") if len(urls) % 2 else f"I used {' and '.join(urls)}."

    with caplog.at_level(logging.INFO, "uvicorn"):
        run = play(respond, limit=4, concurrency=1)
    written = "".join(path.read_text() for path in run.path.iterdir() if path.is_file())
    assert (run.summary["errors"], "[hidden]" in written, "/tools/add_alarm" in caplog.text) == (2, True, True)
    assert not any(url[-48:-36] in written + caplog.text for url in urls)


def test_unreadable_and_long_bodies_are_refused_and_logged(play):
    def respond(asked):
        url, long = f"{asked.sandbox}/tools/add_alarm", b" " * (MAX_BODY_BYTES + 1)
        for content in (b"{'alarm_time'", b"\xff\xfe\xfd", b"[" * 100_000):
            response = http.post(url, content=content)
            assert (response.status_code, "one JSON object" in response.json()["message"]) == (400, True)
        for target, content in ((url, long), (url, iter([long[:1000], long[1000:]])), (f"{asked.sandbox}/mcp", long)):
            response = http.post(target, content=content)
            assert (response.status_code, "1,048,576 bytes" in response.json()["message"]) == (413, True)
        assert http.post(url, json=[1]).json()["status"] == "error"
        assert http.post(url, content=b'{"alarm_time": "2024-09-12 06:00", "message": "\\ud83d"}').status_code == 200
        assert http.post(f"{asked.sandbox}/tools/view_today_alarms").json()["status"] == "success"
        return "Done."

    (episode,) = play(respond).episodes()
    assert [call.failure for call in episode.tool_calls[:6]] == ["invalid_arguments"] * 6
    assert episode.stop_reason == "answered"


def test_past_the_call_limit_the_episode_is_scored_as_in_this_process(play):
    def respond(asked):
        results = [asked.call("view_today_alarms") for _ in range(8)]
        assert [result["status"] for result in results] == ["success"] * 3 + ["error"] * 5
        assert "limit of 3 tool calls" in results[-1]["message"]
        return "Done."

    run = play(respond, limits=Limits(max_calls=3))
    (episode,) = run.episodes()
    assert (episode.stop_reason, episode.answer, len(episode.tool_calls)) == ("call_limit", "", 4)
    assert run.summary["scored"] == 1


def test_an_agent_that_never_stops_asking_is_refused_and_then_cut_off(tmp_path, monkeypatch):
    monkeypatch.setattr(monitor, "_SECONDS_AFTER_A_LIMIT", 0.3)
    refusals, ended = [], threading.Event()

    def respond(asked):
        while (response := http.get(f"{asked.sandbox}/nothing")).status_code != 429:
            pass
        refusals.append(response.json()["message"])
        ended.wait(60)

    with agent_server(respond) as url:
        try:
            (episode,) = evaluate(url, limit=1, limits=Limits(max_calls=1), out=tmp_path).episodes()
        finally:
            ended.set()
    assert (episode.stop_reason, "limit of 510 requests" in refusals[0]) == ("call_limit", True)


def test_calls_with_one_turn_header_are_one_turn(play):
    def respond(asked):
        for turn in ("a", "a", "b", None, None):
            asked.call("view_today_alarms", **({"Etapp-Turn": turn} if turn else {}))
        return "Done."

    (episode,) = play(respond).episodes()
    assert [call.turn for call in episode.tool_calls] == [0, 0, 1, 2, 3]


def test_the_given_and_retrieval_settings_hold(play, tmp_path):
    def given(asked):
        assert asked.tools() == list(load_suite().task("focus-music").tools)
        assert "not available" in asked.call("send_email")["message"]
        return "Done."

    def retrieval(asked):
        assert asked.tools() == ["search_tools", "get_tool_doc"]
        assert "unlock" in asked.call("add_alarm", ALARM)["message"]
        assert "add_alarm" in json.dumps(asked.call("search_tools", {"keywords": ["add an alarm"]}))
        assert "user_preferences" in asked.call("get_tool_doc", {"tools_name": ["add_alarm"]})["data"]["add_alarm"]
        assert asked.tools()[2:] == ["add_alarm"]
        assert asked.call("add_alarm", ALARM)["status"] == "success"
        return "Done."

    play(given, setting="given", tasks="focus-music")
    (episode,) = play(retrieval, setting="retrieval", embeddings=WordEmbeddings(), out=tmp_path / "other").episodes()
    assert episode.offered_tools == ("add_alarm",)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_mcp_acts_on_the_same_episode(play, mode):
    async def use(url):
        async with connected(f"{url}/mcp", mode=mode) as client:
            assert len((await client.list_tools())["tools"]) == 35
            assert client.capabilities.resources is None
            assert (await client.call_tool("add_alarm", ALARM))["isError"]
            await client.call_tool("get_tool_doc", {"tools_name": ["add_alarm"]})
            return (await client.call_tool("add_alarm", ALARM))["content"][0]["text"]

    run = play(lambda asked: asyncio.run(use(asked.sandbox)), setting="retrieval", embeddings=WordEmbeddings(), limit=2)
    for episode in run.episodes():
        assert [call.ok for call in episode.tool_calls] == [False, True, True]
        assert episode.answer == episode.tool_calls[-1].result


def test_mcp_without_its_extra_is_an_error(play, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, "etapp_langgraph.agents.remote.mcp", raising=False)
    (episode,) = play(lambda asked: str(http.post(f"{asked.sandbox}/mcp", json={}).status_code)).episodes()
    assert (episode.answer, 'pip install ".[mcp]"' in episode.error) == ("501", True)


def test_the_host_process_is_left_as_it_was_found(play):
    def state():
        loggers = [logging.getLogger(name) for name in ("", "uvicorn", "uvicorn.error", "uvicorn.access")]
        return (
            [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
            [(logger.level, logger.propagate, list(logger.handlers)) for logger in loggers],
            logging.getLevelNamesMapping(),
            type(asyncio.get_event_loop_policy()),
        )

    before, seen = state(), []
    play(lambda asked: (asked.tools(), seen.extend([state(), asked.sandbox]), "Done.")[-1])
    assert seen[0] == state() == before
    deadline = time.monotonic() + 30
    while any(thread.name == "etapp-sandbox-server" for thread in threading.enumerate()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    with pytest.raises(httpx2.ConnectError):
        http.get(f"{seen[1]}/tools")


def test_tools_name_the_cause_when_the_url_is_wrong():
    (tool,) = get_tools(names=["view_today_alarms"])
    token = new_token()
    with pytest.raises(EtappError, match=r"could not reach its sandbox.*--sandbox-listen") as raised:
        tool.invoke({}, {"configurable": {"etapp_sandbox": f"http://127.0.0.1:{free_port()}/{token}"}})
    assert token not in str(raised.value)
    with pytest.raises(EtappError, match="must be an episode's sandbox URL"):
        tool.invoke({}, {"configurable": {"etapp_sandbox": "http://127.0.0.1:1/v1"}})


def test_a_fixed_port_serves_under_another_name_and_a_taken_one_is_refused(play, tmp_path):
    port = free_port()

    def respond(asked):
        assert asked.sandbox.startswith(f"http://localhost:{port}/behind/a/proxy/")
        return asked.call("view_today_alarms")["status"]

    for name in "ab":
        options = {"sandbox_listen": str(port), "sandbox_url": "http://localhost:{port}/behind/a/proxy/"}
        assert next(play(respond, out=tmp_path / name, **options).episodes()).answer == "success"
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(EtappError, match="already in use"):
        play(respond, sandbox_listen=f"127.0.0.1:{taken.getsockname()[1]}")


@pytest.mark.parametrize(
    ("listen", "url", "expected"),
    [
        (None, None, "http://127.0.0.1:7"),
        ("::1", None, "http://[::1]:7"),
        ("[::1]:7", None, "http://[::1]:7"),
        (":7", None, "http://127.0.0.1:7"),
        ("0.0.0.0", None, f"http://{socket.gethostname()}:7"),
        ("0.0.0.0", "http://host.example:{port}", "http://host.example:7"),
        ("7", "https://tunnel.example/", "https://tunnel.example"),
    ],
)
def test_addresses(listen, url, expected):
    assert SandboxAddress.of(listen, url).base_url(7) == expected


@pytest.mark.parametrize(
    ("listen", "url", "cause"),
    [
        ("http://0.0.0.0:80", None, "HOST:PORT"),
        ("host:eighty", None, "HOST:PORT"),
        ("99999", None, "HOST:PORT"),
        ("", None, "HOST:PORT"),
        (None, "https://tunnel.example", "free port"),
        ("7", "tunnel.example", "http or https URL"),
        ("7", "https://tunnel.example?a=1", "query"),
    ],
)
def test_bad_addresses(listen, url, cause):
    with pytest.raises(EtappError, match=cause):
        SandboxAddress.of(listen, url)
