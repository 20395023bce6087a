import sqlite3

import httpx2
import openai
import pytest
from langchain_openai import ChatOpenAI

from etapp_langgraph.models import RequestManager, classify, describe_error
from etapp_langgraph.models.error_details import retry_after
from tests.support.server import Fault


def http_error(status, message="No.", headers=None):
    response = httpx2.Response(status, headers=headers, request=httpx2.Request("POST", "http://127.0.0.1/v1"))
    return openai.APIStatusError(message, response=response, body={"message": message})


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (Fault.rate_limit(), "transient"),
        (Fault.error(503), "transient"),
        (Fault.reset(), "transient"),
        (Fault.error_in_200(), "transient"),
        (Fault(200, {"error": "overloaded"}), "transient"),
        (Fault.junk(), "transient"),
        (Fault(200, '{"choi'), "transient"),
        (Fault(200, {"choices": None}), "transient"),
        (Fault.bad_key(), "fatal"),
        (Fault.unknown_model(), "fatal"),
        (Fault.no_quota(), "fatal"),
        (Fault.overflow(), "overflow"),
        (Fault.error(400, "Malformed."), "rejected"),
    ],
)
def test_what_a_users_own_chat_openai_raises(serve, fault, kind):
    model = ChatOpenAI(model="m", base_url=serve(fault).url, api_key="unused", max_retries=0)
    with RequestManager().active(), pytest.raises(Exception) as caught:
        model.invoke("Hello")
    assert classify(caught.value) == kind


@pytest.mark.parametrize(
    ("status", "message", "kind"),
    [
        (400, "This model's maximum context length is 8192 tokens. However, you requested 9000.", "overflow"),
        (400, "the request exceeds the available context size, try increasing it", "overflow"),
        (500, "The prompt (9000 tokens) is longer than the maximum model length of 8192.", "overflow"),
        (400, "prompt is too long: 210000 tokens > 200000 maximum", "overflow"),
        (400, "Your credit balance is too low.", "fatal"),
        (400, "model 'lama3' not found", "fatal"),
        (429, "You exceeded your current quota.", "fatal"),
        (429, "You exceeded your current quota. Please retry in 12.5s.", "transient"),
        (403, "Your input was flagged by moderation.", "rejected"),
        (503, "Loading model", "transient"),
    ],
)
def test_servers_wordings(status, message, kind):
    assert classify(http_error(status, message)) == kind


def test_an_agents_own_errors_are_not_the_servers():
    response = httpx2.Response(404, request=httpx2.Request("GET", "http://127.0.0.1/recipes"))
    missing = httpx2.HTTPStatusError("Not found", request=response.request, response=response)
    for error in (ValueError("model not found"), KeyError({"message": "x", "code": 401}), missing):
        assert classify(error) == "other"


@pytest.mark.parametrize("field", ["sqlstate", "pgcode"])
@pytest.mark.parametrize(
    ("name", "state", "kind"),
    [
        ("OperationalError", "57P01", "transient"),
        ("OperationalError", None, "transient"),
        ("ConnectionDoesNotExistError", "08003", "transient"),
        ("TooManyConnectionsError", "53300", "transient"),
        ("OperationalError", "54001", "other"),
        ("ProgrammingError", "42P01", "other"),
        ("ProgrammingError", None, "other"),
    ],
)
def test_a_database_that_is_down_is_told_from_a_wrong_query(field, name, state, kind):
    assert classify(type(name, (Exception,), {field: state})()) == kind


def test_a_missing_sqlite_table_is_the_agents_own_error():
    assert classify(sqlite3.OperationalError("no such table: notes")) == "other"


def test_a_wrapped_error_keeps_its_kind():
    wrapper = RuntimeError("The step failed.")
    wrapper.__cause__ = http_error(401)
    assert classify(ExceptionGroup("several", [ValueError(), wrapper])) == "fatal"


@pytest.mark.parametrize(
    ("headers", "message", "seconds"),
    [
        ({"Retry-After": "7"}, "", 7),
        ({"Retry-After": "0.25"}, "", 0.25),
        ({"Retry-After": "0"}, "", 0),
        ({"Retry-After": "2s"}, "", 2),
        ({"Retry-After-Ms": "1500", "Retry-After": "2"}, "", 1.5),
        ({"Retry-After": "Sun, 01 Sep 2024 10:00:30 GMT", "Date": "Sun, 01 Sep 2024 10:00:00 GMT"}, "", 30),
        ({"Retry-After": "Sun, 01 Sep 2024 10:00:30 GMT"}, "", 0),
        ({}, "Please try again in 1m2.5s.", 62.5),
        ({}, "Please try again in 20ms.", 0.02),
        ({}, "Please retry after 9 seconds.", 9),
        *(({"Retry-After": junk}, "", None) for junk in ("soon", "-5", "nan", "inf", "")),
    ],
)
def test_the_forms_of_retry_after(headers, message, seconds):
    error = http_error(429, message, headers)
    assert retry_after(error) == seconds
    assert (seconds or 0) <= RequestManager().backoff(0, error) <= (seconds or 0) + 0.5


def test_a_description_is_one_line_with_no_key(monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", "correct-horse")
    error = ValueError("correct-horse\nsk-abcdef123456 Bearer abcdefgh1 http://me:hunter2@127.0.0.1/?key=swordfish")
    expected = "ValueError: [hidden] [hidden] Bearer [hidden] http://[hidden]@127.0.0.1/?key=[hidden]"
    assert describe_error(error) == expected
