"""The providers' own LangChain clients, against scripted servers."""

import json

import pytest
from langchain_core.messages import HumanMessage

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.models import ModelUnavailable, RequestManager, RequestRejected, ask, load_model
from etapp_langgraph.models.reply_check import how_it_ended
from tests.support.server import Fault, completion

HELLO = [HumanMessage("Hello")]
ROUTES = {
    "anthropic": "/v1/messages",
    "google_genai": "/v1beta/models/m:generateContent",
    "ollama": "/api/chat",
    "openrouter": "/chat/completions",
}


def anthropic(reason):
    usage, content = {"input_tokens": 9, "output_tokens": 2}, [{"type": "text", "text": "Fine."}]
    fields = {"id": "r", "type": "message", "role": "assistant", "model": "m"}
    return Fault(200, {**fields, "content": content, "stop_reason": reason, "usage": usage})


def gemini(reason):
    return Fault(200, {"candidates": [{"content": {"parts": [{"text": "Fine."}]}, "finishReason": reason}]})


def ollama(done=True):
    ending = {"done_reason": "stop"} if done else {}
    return Fault(200, json.dumps({"message": {"role": "assistant", "content": "Fine."}, "done": done, **ending}) + "\n")


def openrouter(reason):
    return Fault(200, {**completion("Fine.", reason), "system_fingerprint": "f"})


@pytest.fixture
def client(serve, monkeypatch):
    def build(provider, *replies, **options):
        pytest.importorskip(f"langchain_{provider}")
        monkeypatch.setenv("SCRIPTED_KEY", "unused")
        server = serve(*replies, route=ROUTES[provider])
        key = {} if provider == "ollama" else {"api_key_env": "SCRIPTED_KEY"}
        return load_model(f"{provider}:m", base_url=server.url.removesuffix("/v1"), **key, **options), server

    return build


@pytest.mark.parametrize("provider", ROUTES)
def test_a_clients_own_retries_are_off(client, say, provider):
    model, server = client(provider, Fault.error(503, "Overloaded", code=503))
    with RequestManager(retries=1, first_backoff=0.001).active(), pytest.raises(ModelUnavailable, match="Overloaded"):
        say(model)
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("provider", "fault", "reply"),
    [
        ("ollama", ollama(done=False), ollama()),
        ("ollama", Fault(200, '{"error": "the runner stopped"}\n'), ollama()),
        ("openrouter", openrouter("error"), openrouter("stop")),
        ("openrouter", Fault.error(200, "Down.", code=502), openrouter("stop")),
        ("google_genai", Fault(200, {}), gemini("STOP")),
        ("google_genai", Fault.error(429, "You exceeded your current quota. Please retry in 0.01s."), gemini("STOP")),
    ],
)
def test_a_passing_fault_is_retried(client, provider, fault, reply):
    model, server = client(provider, fault, reply)
    with RequestManager(first_backoff=0.001).active():
        assert ask(model, HELLO).text == "Fine."
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("provider", "reply", "raised"),
    [
        ("anthropic", anthropic("refusal"), RequestRejected),
        ("anthropic", Fault.error(400, "You have reached your specified API usage limits."), ModelSetupError),
        ("google_genai", gemini("SAFETY"), RequestRejected),
        ("google_genai", Fault(200, {"promptFeedback": {"blockReason": "OTHER"}}), RequestRejected),
        ("google_genai", Fault.error(400, "API key expired.", code=400), ModelSetupError),
        ("ollama", Fault(404, {"error": "model 'm' not found"}), ModelSetupError),
        ("openrouter", Fault.error(403, "A guardrail blocked this.", code=403), RequestRejected),
        ("openrouter", Fault.error(200, "Add credits.", code=402), ModelSetupError),
    ],
)
def test_a_lasting_fault_is_not_retried(client, provider, reply, raised):
    model, server = client(provider, reply)
    with pytest.raises(raised):
        ask(model, HELLO)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("provider", "reply"),
    [("ollama", Fault(500, {"error": "error parsing tool call"})), ("google_genai", gemini("MALFORMED_FUNCTION_CALL"))],
)
def test_an_unparsable_call_is_the_models(client, provider, reply):
    assert how_it_ended(ask(client(provider, reply)[0], HELLO)) == "bad_call"


def test_a_models_own_stop_words_are_kept_beside_ours(client):
    model, server = client("ollama", ollama(), stop=["<|end|>"])
    ask(model, HELLO, stop=["End"])
    assert server.requests[0]["options"]["stop"] == ["<|end|>", "End"]
