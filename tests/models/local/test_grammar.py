import json

import llguidance
import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from etapp_langgraph.models.local.grammar import Grammars
from etapp_langgraph.models.local.guidance import Choices, guided_choices, steps_so_far
from etapp_langgraph.models.local.reading import split_reply
from etapp_langgraph.models.local.rendering import call_text
from etapp_langgraph.sandbox import BUILTIN_APIS
from etapp_langgraph.tools.finder import search_apis
from tests.support.models import calling

BYTES = llguidance.LLTokenizer("byte")
TOOLS = tuple(api.schema for api in BUILTIN_APIS.values())
GRAMMARS = Grammars(string_chars=40, plain_answers=True, tags={})
PLAY = call_text("play_music", '{"music_name": "Slow Harbour", "volume_level": 25}')


def accepts(grammar, text):
    matcher = llguidance.LLMatcher(BYTES, grammar, log_level=0)
    assert not matcher.is_error(), matcher.get_error()
    return matcher.consume_tokens(BYTES.tokenize_str(text)) and matcher.is_accepting()


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        (PLAY, True),
        (f"{PLAY}\n{call_text('view_today_alarms', '{}')}", True),
        (f"Something calm suits the hour.\n{PLAY}", True),
        ("It is 3 < 4 degrees.\nTake a coat.", True),
        ("", False),
        ('{"status": "success"}', False),
        (PLAY.replace("25", "900"), False),
        (PLAY.replace("play_music", "play_tune"), False),
        (PLAY.replace("Slow Harbour", "x" * 41), False),
        (PLAY.replace("25", '25, "loud": true'), False),
        (PLAY.replace(', "volume_level": 25', ""), False),
        (PLAY[:-20], False),
    ],
)
def test_native_replies(text, allowed):
    assert accepts(GRAMMARS.native(Choices(TOOLS)), text) is allowed


@pytest.mark.parametrize(
    ("ending", "allowed"),
    [
        ('Action: boil_water_in_home\nAction Input: {"temperature": 80}', True),
        ("Final Answer: Done.\nEnjoy it.", True),
        ('Action: boil_water_in_home\nAction Input: {"temperature": "hot"}', False),
        ("Action: view_today_alarms\nAction Input: {}\nObservation: none", False),
        ("Final Answer: Done.\nAction: view_today_alarms", False),
        ("Final Answer: ", False),
    ],
)
def test_react_steps(ending, allowed):
    assert accepts(GRAMMARS.react(Choices(TOOLS)), f"Thought: Tea needs water.\n{ending}") is allowed


def test_a_call_can_be_demanded_or_ruled_out():
    forced, closed = GRAMMARS.native(Choices(TOOLS, must_call=True)), GRAMMARS.native(Choices(()))
    assert [accepts(forced, text) for text in (PLAY, f"Thought: Calm.\n{PLAY}", "Done.")] == [True, True, False]
    assert [accepts(closed, text) for text in (PLAY, f"Now {PLAY}", "Done.")] == [False, False, True]
    assert not accepts(GRAMMARS.react(Choices(TOOLS, must_call=True)), "Thought: No.\nFinal Answer: Done.")


def test_bounds_reach_nested_schemas_and_respect_their_own():
    point = {"type": "object", "properties": {"type": {"type": "string"}, "long": {"type": "string", "minLength": 50}}}
    schema = {"type": "array", "items": {"$ref": "#/$defs/point"}, "$defs": {"point": point}}
    documents = [[{"type": "x" * 40, "long": "y" * 50}], [{"type": "x" * 41}], [{}] * 31]
    assert [accepts(GRAMMARS.document(schema), json.dumps(d)) for d in documents] == [True, False, False]


def test_a_call_is_read_whole_or_not_at_all():
    quoted = call_text("send_email", '{"content": "</tool_call> <tool_call>"}')
    assert split_reply(f"Sending.\n{quoted}") == ("Sending.", [("send_email", {"content": "</tool_call> <tool_call>"})])
    assert split_reply(f"{PLAY}\n{PLAY[:-20]}")[1] == []


def after(names, *done):
    messages = [HumanMessage("Earlier"), calling("play"), ToolMessage("{}", tool_call_id="1"), HumanMessage("Now")]
    for name in done:
        status = "error" if name.endswith("!") else "success"
        messages += [calling(name.rstrip("!")), ToolMessage(json.dumps({"status": status}), tool_call_id="1")]
    tools = tuple({"function": {"name": name, "parameters": {"properties": {"text": {}}}}} for name in names)
    choices = guided_choices(Choices(tools), steps_so_far(messages))
    return [tool["function"]["name"] for tool in choices.tools], choices.must_call


def test_guidance_demands_one_working_call_and_then_an_end():
    assert after(["play"]) == after(["play"], "play!") == (["play"], True)
    assert after(["play"], "play") == (["play"], False)
    assert after(["play"], "play!", "play!", "play!") == ([], False)
    assert after(list("abcde"), *"abcdeabcde") == ([], False)


def test_guidance_leads_from_looking_tools_up_to_using_them():
    lookups = ["search_tools", "get_tool_doc"]
    assert after(lookups, "search_tools") == (["get_tool_doc"], True)
    assert after([*lookups, "play"], "search_tools", "get_tool_doc") == (["play"], True)


def test_react_steps_are_counted_too():
    step = AIMessage('Thought: Go.\nAction: play\nAction Input: {"volume": 3}')
    steps = steps_so_far([HumanMessage("Now"), step, HumanMessage('Observation: {"status":"error"}')])
    assert [(step.call, step.ok) for step in steps] == [(("play", {"volume": 3}), False)]


def test_a_lookup_by_name_takes_only_names_that_were_found():
    tools = tuple(api.schema for api in search_apis().values())
    search, read = (
        call_text("search_tools", '{"keywords": ["tea"]}'),
        call_text("get_tool_doc", '{"tools_name": ["%s"]}'),
    )
    first = GRAMMARS.native(guided_choices(Choices(tools), []))
    assert [accepts(first, text) for text in (search, read % "boil", f"{search}\n{search}")] == [True, False, False]
    found = ToolMessage('{"status":"success","data":[{"name":"boil"}]}', tool_call_id="1")
    second = GRAMMARS.native(guided_choices(Choices(tools), steps_so_far([calling("search_tools"), found])))
    assert [accepts(second, read % name) for name in ("boil", "tea")] == [True, False]
    assert "enum" not in json.dumps(tools)
