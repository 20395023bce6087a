"""A provider's fault gets one treatment, whether a built-in graph, a user's own agent or a judge meets it."""

import json
import re
import warnings

import httpx2
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_model_call
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI

from etapp_langgraph import Budget, EtappError, RequestPolicy, evaluate, get_tools, load_model
from etapp_langgraph.models import RequestManager
from tests.support.server import Fault, completion, tool_call

NO_TOKENS = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
PASSING = {
    "broken off": completion("Let me look at", "error"),
    "blank": completion("", None, usage=NO_TOKENS),
    "blank that says stop": completion("", usage=NO_TOKENS),
    "no choices": Fault(200, {"choices": []}),
    "busy": Fault.error(500, "Context size has been exceeded."),
}
AGENTS = ["fc", "react", "own"]


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(RequestManager, "backoff", lambda *args: 0)


@pytest.fixture
def play(tmp_path_factory):
    """Runs one case, and gives the run and its warnings."""

    def run(agent, server=None, *, model_options=None, cache=False, **options):
        settings = model_options or {}
        if agent == "own":
            model = ChatOpenAI(model="m", base_url=server.url, api_key="unused", max_retries=0, **settings)
            agent = create_agent(model, get_tools())
        elif server:
            options["model"] = load_model("openai:m", base_url=server.url, **settings)
        options = {"limit": 1, "requests": RequestPolicy(retries=1, cache=cache), **options}
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            finished = evaluate(agent, out=tmp_path_factory.mktemp("run"), **options)
        return finished, " ".join(str(each.message) for each in caught)

    return run


def only(played):
    (episode,) = played[0].episodes()
    return episode


def done(request):
    return "Done." if request.get("tools") else "Final Answer: Done."


def turns(request):
    return [message for message in request["messages"] if message["role"] == "assistant"]


def verdict(request):
    count = max(map(int, re.findall(r'"id":(\d+),"dimension"', request["messages"][1]["content"])))
    marks = [{"id": n + 1, "reason": "Met.", "mark": 2} for n in range(count)]
    return json.dumps({"key_points": marks, "scores": {"procedure": 4, "personalization": 4, "proactivity": 4}})


def judged(play, server):
    run, _ = play("idle", judge=load_model("openai:m", base_url=server.url))
    return next(each for each in run.verdicts() if each.judge != "checks")


@pytest.mark.parametrize("agent", ["fc", "own"])
@pytest.mark.parametrize("fault", PASSING.values(), ids=PASSING)
def test_a_servers_fault_is_retried_then_an_error_and_never_cached(serve, play, tmp_path, agent, fault):
    server = serve(fault)
    failed = only(play(agent, server, cache=tmp_path))
    assert (failed.stop_reason, failed.fault, len(server.requests)) == ("error", "infrastructure", 2)
    server.respond = lambda request: done(request) if len(server.requests) > 3 else fault
    assert only(play(agent, server, cache=tmp_path)).answer == "Done."


@pytest.mark.parametrize("agent", ["fc", "own"])
def test_a_stream_with_no_finish_reason_is_an_error_unless_the_user_waives_it(serve, play, tmp_path, agent):
    event = {"choices": [{"index": 0, "delta": {"role": "assistant", "content": "I will"}}]}
    server = serve(Fault(200, f"data: {json.dumps(event)}\n\n", {"Content-Type": "text/event-stream"}))
    assert "no finish reason" in only(play(agent, server, model_options={"streaming": True}, cache=tmp_path)).error
    assert not list(tmp_path.rglob("*.json"))
    if "require_finish_signal" not in ChatOpenAI.model_fields:
        pytest.skip("This langchain-openai has no option to waive it.")
    waived = {"streaming": True, "require_finish_signal": False}
    assert only(play(agent, server, model_options=waived)).answer == "I will"


def test_a_later_reply_does_not_make_up_for_a_broken_one_that_the_agent_used(serve, play):
    broken = completion(None, "error", tool_calls=tool_call("view_today_alarms")["tool_calls"])
    assert "broke off" in only(play("own", serve(lambda request: "Done." if turns(request) else broken))).error


@pytest.mark.parametrize("agent", ["fc", "own"])
def test_a_model_that_chooses_to_say_nothing_is_scored(serve, play, agent):
    assert only(play(agent, serve(completion("")))).error is None


@pytest.mark.parametrize("agent", AGENTS)
def test_a_filters_block_is_an_error_and_the_models_own_refusal_is_an_answer(serve, play, agent):
    for block in (completion("Your day", "content_filter"), Fault.error(400, "Stopped.", code="content_filter")):
        server = serve(block)
        assert "content filter" in only(play(agent, server)).error
        assert len(server.requests) == 1
    refused = only(play(agent, serve(completion(None, refusal="I cannot help with that."))))
    assert (refused.stop_reason, refused.answer) == ("answered", "I cannot help with that.")


def test_a_block_that_the_agent_hides_is_still_an_error(serve, play):
    @wrap_model_call
    async def apologize(request, handler):
        try:
            return await handler(request)
        except Exception:
            return AIMessage("Sorry.")

    model = ChatOpenAI(model="m", base_url=serve(Fault.error(403, "Flagged by moderation.")).url, api_key="unused")
    assert "Flagged" in only(play(create_agent(model, get_tools(), middleware=[apologize]))).error


@pytest.mark.parametrize("agent", AGENTS)
def test_a_call_that_the_server_cannot_parse_is_the_models_format_error(serve, play, agent):
    episode = only(play(agent, serve(Fault.error(500, "error parsing tool call: raw='{a'"))))
    assert (episode.stop_reason, episode.error) == ("format_errors", None)
    assert episode.format_errors == episode.usage.requests > 0


@pytest.mark.parametrize("agent", ["fc", "own"])
def test_a_spend_limit_stops_the_run(serve, play, agent):
    with pytest.raises(EtappError, match=r"spend limit.*specified API usage limits"):
        play(agent, serve(Fault.error(400, "You have reached your specified API usage limits.")))


@pytest.mark.parametrize("status", [401, 404, 413, 503])
def test_an_error_of_the_agents_own_tool_fails_only_its_episode(serve, play, status):
    @tool
    def crm() -> str:
        """Look the user up."""
        response = httpx2.Response(status, request=httpx2.Request("GET", "http://127.0.0.1/"))
        raise httpx2.HTTPStatusError("Invalid API key; model not found", request=response.request, response=response)

    server = serve(tool_call("crm"))
    episode = only(play(create_agent(ChatOpenAI(model="m", base_url=server.url, api_key="x"), [*get_tools(), crm])))
    assert (episode.stop_reason, episode.fault, len(server.requests)) == ("error", "agent", 1)


def truncating(window, **body):
    """Makes calls with long results, and reads at most `window` tokens as Ollama does."""

    def respond(request):
        tokens = len(json.dumps([request["messages"], request["tools"]])) * 2 // 7
        usage = {"prompt_tokens": tokens if tokens <= window else window // 2 + 2}
        calls = tool_call("get_music_list_in_favorites")["tool_calls"] if len(turns(request)) < 3 else None
        return {**completion("Done.", usage={**usage, "total_tokens": None}, tool_calls=calls), **body}

    return respond


@pytest.mark.parametrize("agent", ["fc", "own"])
def test_a_truncated_prompt_is_an_error_at_ollama_and_a_warning_elsewhere(serve, play, agent):
    at_ollama = only(play(agent, serve(truncating(4096, system_fingerprint="fp_ollama")), setting="all"))
    assert "truncated the prompt to 2,050 tokens" in at_ollama.error and "OLLAMA_CONTEXT_LENGTH" in at_ollama.error
    run, warned = play(agent, serve(truncating(4096)), setting="all")
    assert "truncated" in warned and "truncated" in " ".join(run.manifest.notes)
    whole = play(agent, serve(truncating(32768, system_fingerprint="fp_ollama")), setting="all")
    assert only(whole).error is None and "truncated" not in whole[1]


@pytest.mark.parametrize("agent", ["fc", "own"])
@pytest.mark.parametrize(
    "usage",
    [
        {"completion_tokens": 10, "total_tokens": 4910, "completion_tokens_details": {"reasoning_tokens": 4000}},
        {"completion_tokens": 4010, "total_tokens": 4910, "completion_tokens_details": {"reasoning_tokens": 4000}},
        {"completion_tokens": 10, "total_tokens": 910, "completion_tokens_details": {"reasoning_tokens": 4000}},
        {"completion_tokens": 10, "total_tokens": 4910},
    ],
)
def test_reasoning_tokens_count_once_wherever_they_are_reported(serve, play, agent, usage):
    run, _ = play(agent, serve(completion("Done.", usage=usage)), budget=Budget(price=(1, 5)))
    assert run.summary["usage"]["cost"] == pytest.approx((900 + 5 * 4010) / 1e6)


@pytest.mark.parametrize("agent", ["fc", "own"])
def test_input_that_the_provider_cached_has_its_own_price(serve, play, agent):
    server = serve(completion("Done.", usage={"prompt_tokens_details": {"cached_tokens": 800}}))
    for price, cost in [((1, 5), 900 + 45), ((1, 5, 0.1), 100 + 80 + 45)]:
        assert play(agent, server, budget=Budget(price=price))[0].summary["usage"]["cost"] == pytest.approx(cost / 1e6)


@pytest.mark.parametrize("agent", ["react", "e-react"])
@pytest.mark.parametrize(
    "cut",
    [
        completion(None, reasoning_content="Action: x"),
        completion("<think>I write\nAction: x"),
        completion("", usage={"completion_tokens": 80}),
    ],
    ids=["field", "tag", "hidden"],
)
def test_a_stop_word_that_ends_the_reasoning_is_dropped(serve, play, agent, cut):
    played = play(agent, serve(lambda request: cut if "stop" in request else "Final Answer: Done."))
    assert (only(played).answer, only(played).format_errors) == ("Done.", 0)
    assert "stop word" in played[0].manifest.adaptations[0]


@pytest.mark.parametrize("streaming", [False, True])
@pytest.mark.parametrize("own", [False, True])
def test_reasoning_and_signatures_go_back_as_they_came(serve, play, own, streaming):
    fields = {"reasoning_content": "Hm.", "reasoning_details": [{"type": "reasoning.encrypted", "data": "abc"}]}
    first = {**tool_call("view_today_alarms"), **fields}
    first["tool_calls"][0]["extra_content"] = {"google": {"thought_signature": "c2ln"}}
    server = serve(first, "Done.")
    model = load_model("openai:m", base_url=server.url, streaming=streaming)
    assert only(play(create_agent(model, get_tools())) if own else play("fc", model=model)).answer == "Done."
    (sent,) = turns(server.requests[1])
    assert {name: sent[name] for name in fields} == fields
    assert sent["tool_calls"][0]["extra_content"] == first["tool_calls"][0]["extra_content"]


def test_reasoning_is_left_out_for_a_server_that_refuses_it(serve, play):
    def respond(request):
        if any("reasoning" in message for message in turns(request)):
            return Fault.error(400, "messages.2: property 'reasoning' is unsupported")
        return "Done." if turns(request) else {**tool_call("view_today_alarms"), "reasoning": "Hm."}

    played = play("fc", serve(respond))
    assert only(played).answer == "Done." and "reasoning" in played[0].manifest.adaptations[0]


@pytest.mark.parametrize("agent", ["fc", "react"])
def test_gpt_oss_channels_in_the_text_give_the_call_and_then_the_answer(serve, play, agent):
    thought = "<|channel|>analysis<|message|>Mention an umbrella?<|end|><|start|>assistant<|channel|>"
    call = thought + "commentary to=functions.view_today_alarms <|constrain|>json<|message|>{}<|call|>"
    server = serve(lambda request: f"{thought}final<|message|>{done(request)}<|return|>" if turns(request) else call)
    episode = only(play(agent, server, setting="all"))
    assert ([call.name for call in episode.tool_calls], episode.answer) == (["view_today_alarms"], "Done.")


@pytest.mark.parametrize(
    "first",
    [
        completion("\n\n"),
        completion("<think>Hm"),
        Fault.error(400, "No.", code="json_validate_failed"),
        *PASSING.values(),
    ],
)
def test_a_judge_asks_again_and_sends_no_blank_turn(serve, play, first):
    server = serve(lambda request: verdict(request) if len(server.requests) > 1 else first)
    assert judged(play, server).scores["procedure"] == 4
    assert all(message["content"].strip() for message in server.requests[1]["messages"])


@pytest.mark.parametrize(
    "before",
    [
        'The call begins {"alarm_time": ... and is sound.\n',
        "It lists ['a', and more. ",
        '<|channel|>analysis<|message|>{"scores": 1}<|end|><|start|>assistant<|channel|>final<|message|>',
    ],
)
def test_a_judges_verdict_is_found_after_its_reasoning(serve, play, before):
    assert judged(play, serve(lambda request: before + verdict(request))).scores["procedure"] == 4


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(completion(None, "content_filter"), "content filter"), (completion("", "length"), "max_tokens")],
)
def test_a_judge_that_is_blocked_or_cut_off_says_so(serve, play, reply, cause):
    assert cause in judged(play, serve(reply)).unscored
