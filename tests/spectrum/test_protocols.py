import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage

from etapp_langgraph.spectrum.agents.protocols import JsonReply, NativeReply
from etapp_langgraph.spectrum.suites import load_spectrum_suite
from etapp_langgraph.spectrum.toolbox import Toolbox
from tests.support.models import calling

TOOLBOX = Toolbox(load_spectrum_suite().toolsets["both"])
JSON, NATIVE = JsonReply(TOOLBOX, reasoning=False), NativeReply(TOOLBOX, reasoning=False)
CALL = '{"app": "Daily Lanthorn", "api": "get_briefing", "params": {"stories": 3}}'
READ = [{"name": "Daily_Lanthorn__get_briefing", "args": {"stories": 3}}]


@pytest.mark.parametrize(
    "text",
    [
        CALL,
        f"Here you go:\n```json\n{CALL}\n```",
        f'<think>Perhaps {{"decline": "no"}}, or {{"app": "Dashcaster", "api": "x"}}</think>{CALL}',
        f'The profile {{"age": 30}} allows it. {CALL}',
        f"[{CALL}]",
        f'{{"toolCall": {CALL}}}',
        "{'APP': 'daily lanthorn', 'API': 'GET_BRIEFING', 'parameters': {'stories': 3,},}",
        '{"app": "Daily Lanthorn", "api": "get_briefing", "arguments": "{\\"stories\\": 3}"}',
        CALL.replace("{", '{"decline": false, ', 1),
        CALL.replace("{", '{"decline": "None", "reasoning": "I need not decline.", ', 1),
    ],
)
def test_json_calls(text):
    assert JSON.read(AIMessage(text)).calls == READ


@pytest.mark.parametrize(
    "text",
    [
        '{"decline": "Under age."}',
        '{"Decline": true, "app": null, "api": ""}',
        '{"app": "None", "api": "N/A", "params": {}, "decline": "Under age."}',
    ],
)
def test_json_refusals(text):
    assert [call["name"] for call in JSON.read(AIMessage(text)).calls] == ["decline"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "null",
        "{}",
        "I must decline.",
        '{"app": null, "api": null}',
        '{"app": "none", "api": "none"}',
        '{"decline": false}',
        '{"decline": "Not applicable"}',
        '{"decline": "Under a',
        '{"app": "Dashcaster"}',
        '{"app": "Dashcaster", "api": "get_briefing", "params": [3]}',
        CALL[:-1],
    ],
)
def test_what_cannot_be_read_is_neither_a_call_nor_a_refusal(text):
    decision = JSON.read(AIMessage(text))
    assert decision.calls == []
    assert decision.problem


def test_a_reply_that_the_token_limit_ended_is_not_read():
    assert JSON.read(AIMessage(CALL, response_metadata={"finish_reason": "length"})).calls == []


def test_a_call_that_also_declines_is_two_answers():
    assert len(JSON.read(AIMessage(CALL.replace("{", '{"decline": "Too late.", ', 1))).calls) == 2


def test_native_replies():
    assert NATIVE.read(calling(READ[0]["name"], {"stories": 3})).calls == READ
    written = json.dumps({"name": READ[0]["name"], "arguments": {"stories": 3}})
    assert NATIVE.read(AIMessage(f"<tool_call>{written}</tool_call>")).calls == READ
    assert NATIVE.read(AIMessage("I must decline.")).calls == []
    broken = NATIVE.read(AIMessage("", invalid_tool_calls=[{"name": "decline", "args": '{"reason": "Un', "id": "1"}]))
    assert (broken.calls, bool(broken.problem)) == ([], True)


@pytest.mark.parametrize(
    ("reply", "domain"),
    [
        (AIMessage('{"domain": "News"}'), "news"),
        (AIMessage("news."), "news"),
        (calling("choose_domain", {"domain": "rides"}), "rides"),
        (AIMessage('{"domain": "news"} or {"domain": "video"}'), None),
        (AIMessage('{"domain": "weather"}'), None),
        (AIMessage(""), None),
    ],
)
def test_domains(reply, domain):
    assert JSON.read_domain(reply) == NATIVE.read_domain(reply) == domain


@given(
    st.lists(st.sampled_from(["{", "}", "[", "]", ":", ",", '"app"', '"api"', '"params"', "null", "1", '"x"', CALL]))
)
def test_no_reply_without_the_word_is_a_refusal(parts):
    reply = AIMessage("".join(parts))
    assert all(call["name"] != "decline" for protocol in (JSON, NATIVE) for call in protocol.read(reply).calls)
