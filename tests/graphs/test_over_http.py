"""Odd replies, through a real client and the whole graph."""

import json
from pathlib import Path

import pytest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI

from etapp_langgraph.graphs import build_graph
from etapp_langgraph.tools import EpisodeContext, ToolRetriever
from tests.support.contexts import WordEmbeddings, small_sandbox
from tests.support.server import ScriptedServer, tool_call

ASK = {"messages": [("user", "Hello.")]}
EXAMPLES = [
    pytest.param(method, example, id=f"{method}-{example['kind']}")
    for method in ("fc", "react")
    for example in map(json.loads, (Path(__file__).parent / f"replies/{method}.jsonl").read_text("utf-8").splitlines())
]
HALF_A_MAIL = '{"receiver": "a@example.com", "subject": "Late", "content": "I expect to arrive at'


@pytest.fixture(scope="module")
def server():
    with ScriptedServer(None) as server:
        yield server


@pytest.fixture(scope="module")
def model(server):
    return ChatOpenAI(model="scripted", base_url=server.url, api_key="none")


def first_then_done(server, reply):
    server.requests.clear()
    server.respond = lambda request: reply if len(request["messages"]) == 2 else "Final Answer: Done."


def final_state(graph, config, streaming):
    if not streaming:
        return graph.invoke(ASK, config)
    return [part for mode, part in graph.stream(ASK, config, stream_mode=["messages", "values"]) if mode == "values"][
        -1
    ]


@pytest.mark.parametrize("streaming", [False, True])
@pytest.mark.parametrize(("method", "example"), EXAMPLES)
def test_every_example_is_read_as_stated(server, model, method, example, streaming):
    first_then_done(server, example.get("message", example.get("reply")))
    context = EpisodeContext(small_sandbox(), setting="retrieval", retriever=ToolRetriever(embeddings=WordEmbeddings()))
    context.unlock(context.sandbox.apis)

    state = final_state(build_graph(method, model), context.config, streaming)

    expect, calls = example["expect"], context.sandbox.calls
    assert state["format_errors"] == expect.get("format_error", 0)
    assert expect.get("final_contains", "Done.") in state["answer"]
    if "tool" in expect:
        args = {
            **expect["args"],
            **({"keywords": ["lighting"]} if expect["args"].get("keywords") == "lighting" else {}),
        }
        assert (calls[0].name, calls[0].args) == (expect["tool"], args)
    else:
        assert not calls
    sent = server.requests[-1]["messages"]
    ids = [call["id"] for message in sent for call in message.get("tool_calls", ())]
    assert ids == [message["tool_call_id"] for message in sent if message["role"] == "tool"]
    assert ids == ["call00001", "call00002"][: len(ids)]
    assert not any("Observ" in (message["content"] or "") for message in sent if message["role"] == "assistant")


@pytest.mark.parametrize("streaming", [False, True])
@pytest.mark.parametrize(("arguments", "finish"), [(HALF_A_MAIL, "tool_calls"), (HALF_A_MAIL + '"}', "length")])
def test_a_cut_off_call_is_never_run(server, model, arguments, finish, streaming):
    message = tool_call("send_email")
    message["tool_calls"][0]["function"]["arguments"] = arguments
    first_then_done(server, {"choices": [{"index": 0, "message": message, "finish_reason": finish}]})
    context = EpisodeContext(small_sandbox())

    state = final_state(build_graph("fc", model), context.config, streaming)

    assert (context.sandbox.calls, state["format_errors"]) == ([], 1)
    assert "cut off" in server.requests[-1]["messages"][-1]["content"]
    assert not any("tool_calls" in message for message in server.requests[-1]["messages"])


class Streamer(BaseChatModel):
    """Another provider's model, which streams its arguments and gives no finish reason."""

    arguments: str

    @property
    def _llm_type(self):
        return "streamer"

    def bind_tools(self, tools):
        return self

    def _generate(self, *args, **kwargs):
        raise AssertionError("it should have been streamed")

    def _stream(self, messages, *args, **kwargs):
        pieces = [("send_email", self.arguments[:9]), (None, self.arguments[9:])]
        chunks = [AIMessageChunk("", tool_call_chunks=[{"name": n, "args": a, "index": 0}]) for n, a in pieces]
        for chunk in chunks if len(messages) == 2 else [AIMessageChunk("Done.")]:
            yield ChatGenerationChunk(message=chunk)


@pytest.mark.parametrize(("ending", "sent"), [("", 0), ('"', 0), ('"}', 1), ('",}', 1)])
def test_langchains_repair_of_any_providers_stream_is_undone(ending, sent):
    context = EpisodeContext(small_sandbox())
    final_state(build_graph("fc", Streamer(arguments=HALF_A_MAIL + ending)), context.config, streaming=True)
    assert [call.ok for call in context.sandbox.calls] == [True] * sent


async def test_tokens_and_results_stream_once_each(server, model):
    first_then_done(server, tool_call("view_today_alarms"))
    graph = build_graph("fc", model, sandbox=small_sandbox())
    messages = [message async for message, _ in graph.astream(ASK, stream_mode="messages")]
    assert [message.text for message in messages if message.text and message.type != "tool"] == [
        "Final An",
        "swer: Do",
        "ne.",
    ]
    assert [message.type for message in messages].count("tool") == 1
