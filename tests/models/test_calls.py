import asyncio
import json
import threading
import time
import traceback
from pathlib import Path

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_openai import ChatOpenAI

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.models import (
    ContextOverflow,
    ModelUnavailable,
    RequestManager,
    RequestRejected,
    aask,
    ask,
    classify,
    load_model,
)
from tests.support.models import ScriptedModel
from tests.support.server import Fault, tool_call

HELLO = [HumanMessage("Hello")]
KETTLE = {"type": "function", "function": {"name": "boil", "parameters": {"type": "object", "properties": {}}}}
ODD_REPLIES = [
    json.loads(line) for line in (Path(__file__).parents[1] / "graphs/replies/fc.jsonl").read_text().splitlines()
]
PASSING_FAULTS = {
    "429": Fault.rate_limit(),
    "500": Fault.error(500),
    "503 page": Fault(503, "<html>Down</html>"),
    "408": Fault.error(408),
    "reset": Fault.reset(),
    "error in 200": Fault.error_in_200(),
    "error text in 200": Fault(200, {"error": "overloaded"}),
    "junk": Fault.junk(),
    "half a body": Fault(200, '{"choices": [{"mess'),
    "no choices": Fault(200, {"choices": []}),
    "null choices": Fault(200, {"choices": None}),
    "null": Fault(200, "null"),
    "broken off": Fault(200, {"choices": [{"message": {"content": "I wi"}, "finish_reason": "error"}]}),
}


def quick(**options):
    return RequestManager(first_backoff=0.001, **options)


def own(server, **options):
    return ChatOpenAI(model="m", base_url=server.url, **{"api_key": "unused", **options})


class Subclassed(ChatOpenAI):
    pass


@pytest.mark.parametrize("fault", PASSING_FAULTS.values(), ids=PASSING_FAULTS)
def test_a_passing_fault_is_retried(serve, say, fault):
    server = serve(fault, fault, "Fine.")
    with quick().active():
        assert say(own(server)).text == "Fine."
    assert len(server.requests) == 3


async def test_later_requests_match_the_first_and_survive_every_fault(serve):
    server = serve("First.", *PASSING_FAULTS.values(), Fault.hang(), "Second.", Fault.bad_key())
    model = own(server, default_headers={"X-Team": "a"})
    with RequestManager(first_backoff=1e-6, retries=20, request_timeout=1).active():
        assert (await aask(model, [HumanMessage("Hallo")])).text == "First."
        assert (await aask(model, HELLO)).text == "Second."
        with pytest.raises(ModelSetupError, match="refused the key"):
            await aask(model, [HumanMessage("A longer request")])
    assert server.headers[0] == server.headers[1]
    assert server.requests[-1]["messages"][0]["content"] == "A longer request"


def test_a_hang_is_retried_though_the_model_has_no_timeout(serve, say):
    server = serve(Fault.hang(), "Fine.")
    with quick(request_timeout=0.4).active() as scope:
        assert say(own(server)).text == "Fine."
    assert scope.waited >= 0.4


def test_a_hang_of_any_chat_model_is_retried():
    release = threading.Event()
    model = ScriptedModel(lambda messages: "Fine." if len(model.requests) > 1 else str(release.wait(30)))
    with quick(request_timeout=0.2).active():
        assert ask(model, HELLO).text == "Fine."
    release.set()


@pytest.mark.parametrize("kind", [ChatOpenAI, Subclassed])
def test_retries_are_bounded_and_do_not_multiply_with_the_models_own(serve, say, kind):
    server = serve(Fault.error(502, "Bad gateway."))
    model = kind(model="m", base_url=server.url, api_key="unused", max_retries=5)
    with quick(retries=2).active(), pytest.raises(ModelUnavailable, match=r"3 times.*502: Bad gateway") as caught:
        say(model)
    assert len(server.requests) == 3
    assert classify(caught.value) == "transient"
    assert type(model) is kind and model.root_client.max_retries == 5


def test_retry_after_is_waited_for(serve, say):
    server = serve(Fault.rate_limit(0.2), "Fine.")
    with quick().active() as scope:
        say(own(server))
    assert scope.waited >= 0.2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Fault.bad_key(), "refused the key"),
        (Fault.unknown_model(), "does not know this model"),
        (Fault.no_quota(), "quota is used up"),
        (Fault.error(200, "Out of credit.", code=402), "quota is used up"),
        (Fault.rate_limit(7200), "120 minutes"),
        (Fault.error(400, "llama2 does not support tools"), "use the react agent"),
        (Fault(404, {"detail": "Not Found"}), "usually ends in /v1"),
    ],
)
def test_a_fatal_error_is_one_line_and_ends_all_requests(serve, fault, cause):
    server = serve(fault)
    model = own(server)
    with quick().active():
        for _ in range(2):
            with pytest.raises(ModelSetupError, match=cause) as caught:
                ask(model, HELLO)
    assert len(server.requests) == 1
    assert "\n" not in str(caught.value) and server.url in str(caught.value)


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(Fault.overflow(), ContextOverflow), (Fault.error(400, "Blocked by the content filter."), RequestRejected)],
)
def test_a_request_at_fault_is_not_retried_and_spares_the_next(serve, say, fault, raised):
    server = serve(fault, "Fine.")
    model = own(server)
    with quick().active():
        with pytest.raises(raised):
            say(model)
        assert say(model).text == "Fine."


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_a_key_that_the_server_quotes_is_in_no_traceback(serve, status):
    key = "plain" + "-looking-words"
    server = serve(Fault.error(status, f"Cannot serve {key}."))
    with quick(retries=0).active(), pytest.raises(Exception, match="Cannot serve") as caught:
        ask(own(server, api_key=key), HELLO)
    assert key not in "".join(traceback.format_exception(caught.value))


def test_a_bug_in_a_model_is_not_disguised(say):
    model = ScriptedModel([KeyError("oops")])
    with pytest.raises(KeyError):
        say(model)
    assert len(model.requests) == 1


async def test_concurrency_falls_to_what_the_server_bears_and_recovers(serve):
    room, strict = threading.BoundedSemaphore(2), True

    def respond(request):
        if not strict:
            return "Fine."
        if not room.acquire(blocking=False):
            return Fault.rate_limit()
        time.sleep(0.05)
        room.release()
        return "Fine."

    model, manager = own(serve(respond)), quick(concurrency=12)
    with manager.active():
        replies = await asyncio.gather(*(aask(model, HELLO) for _ in range(12)))
        assert [reply.text for reply in replies] == ["Fine."] * 12
        assert manager.endpoint(model).throttle.limit < 12
        strict = False
        for _ in range(80):
            await aask(model, HELLO)
    assert manager.endpoint(model).throttle.limit >= 12


@pytest.mark.parametrize("example", ODD_REPLIES, ids=lambda example: example["kind"])
def test_odd_replies_survive_the_trip(serve, say, example):
    sent = example["message"]
    reply = say(own(serve(sent)), tools=[KETTLE])
    functions = [call["function"] for call in sent["tool_calls"]]
    expected = [
        (f["name"], json.loads(f["arguments"] or "{}") if isinstance(f["arguments"], str) else f["arguments"])
        for f in functions
    ]
    assert [(call["name"], call["args"]) for call in reply.tool_calls] == expected
    assert reply.text == (sent["content"] or "")
    assert reply.additional_kwargs.get("reasoning_content") == sent.get("reasoning_content")


@pytest.mark.parametrize("streaming", [False, True])
@pytest.mark.parametrize("arguments", ['{"degrees": 8', '"{\\"degrees\\": 80}"', "[80]", "{'degrees': 80}"])
def test_arguments_that_are_no_json_object_arrive_untouched(serve, say, arguments, streaming):
    message = tool_call("boil")
    message["tool_calls"][0]["function"]["arguments"] = arguments
    reply = say(own(serve(message), streaming=streaming), tools=[KETTLE])
    assert reply.tool_calls == []
    assert [(call["name"], call["args"], call["id"]) for call in reply.invalid_tool_calls] == [
        ("boil", arguments, "call_1")
    ]


@pytest.mark.parametrize("streaming", [False, True])
def test_the_request_equals_chat_openais_own(serve, streaming):
    server = serve(tool_call("boil", {"degrees": 80}))
    model = own(server, temperature=0.3, max_tokens=9, extra_body={"top_k": 4}, default_headers={"X-Team": "a"})
    model.streaming, model.stream_usage = streaming, True
    called = AIMessage("", tool_calls=[{"name": "boil", "args": {"tea": "thé"}, "id": "c1"}])
    messages = [SystemMessage("Be brief."), *HELLO, called, ToolMessage("Hot.", tool_call_id="c1", name="boil")]
    theirs = model.bind_tools([KETTLE]).invoke(messages, stop=["End"])
    ours = ask(model, messages, tools=[KETTLE], stop=["End"])
    assert server.requests[0] == server.requests[1]
    for header in ("x-team", "authorization", "content-type"):
        assert server.headers[0][header] == server.headers[1][header]
    assert ours.tool_calls == theirs.tool_calls
    assert ours.usage_metadata["output_tokens"] == theirs.usage_metadata["output_tokens"]


@pytest.mark.parametrize("kind", [ChatOpenAI, Subclassed])
def test_tools_are_sent_only_for_native_calls(serve, kind):
    server = serve("Fine.")
    model = kind(model="m", base_url=server.url, api_key="unused")
    for protocol in ("native", "react", "text"):
        ask(model, HELLO, tools=[KETTLE], protocol=protocol)
    assert [request.get("tools") for request in server.requests] == [[KETTLE], None, None]


def test_a_model_without_tool_calling_is_pointed_to_react():
    with pytest.raises(ModelSetupError, match="react"):
        ask(FakeListChatModel(responses=["Hi"]), HELLO, tools=[KETTLE])


def test_a_blank_turn_is_never_sent(serve):
    server = serve("Fine.")
    ask(own(server), [*HELLO, AIMessage("\n\n"), HumanMessage("Again, please.")])
    assert server.requests[0]["messages"][1]["content"].strip()


def test_missing_token_counts_stay_unknown(serve):
    assert ask(own(serve("Fine.", usage=False)), HELLO).usage_metadata is None


def test_half_a_surrogate_pair_can_be_sent_back(serve, say):
    server = serve(lambda request: request["messages"][0]["content"])
    assert say(own(server), "cut \ud83d").text == "cut \ud83d"


def test_callbacks_see_the_tokens_and_the_reply(serve, say):
    class Listener(BaseCallbackHandler):
        text, ends = "", 0

        def on_llm_new_token(self, token, **details):
            self.text += token

        def on_llm_end(self, response, **details):
            self.ends += 1

    listener = Listener()
    say(own(serve("A reply in several pieces."), streaming=True), config={"callbacks": [listener]})
    assert (listener.text, listener.ends) == ("A reply in several pieces.", 1)


@pytest.mark.parametrize("build", [own, lambda server: load_model("openai:m", base_url=server.url)])
def test_one_model_serves_several_event_loops(serve, build):
    server = serve("Fine.")
    model = build(server)
    with quick(retries=0).active():
        assert [asyncio.run(aask(model, HELLO)).text for _ in range(3)] == ["Fine."] * 3


@pytest.mark.parametrize(
    "fault", [Fault.error_in_200(), Fault.junk(), Fault(200, 'data: {"error": {"message": "No."}}\n\n')]
)
def test_a_failed_stream_is_retried(serve, say, fault):
    server = serve(fault, "Fine.")
    with quick().active():
        assert say(own(server, streaming=True)).text == "Fine."
