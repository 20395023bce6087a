import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage

from etapp_langgraph.graphs.readers import ParsedCall, read_native, read_react
from etapp_langgraph.graphs.readers.loose_json import CutOff, Unreadable, find_json, loads
from etapp_langgraph.graphs.readers.react import read_plan
from etapp_langgraph.models.reasoning import strip_reasoning

KNOWN = {"play_music", "view_today_alarms"}
PLAY = ParsedCall("play_music", {"music_name": "Tide", "volume_level": 5})
ARGS = json.dumps(PLAY.args)
WRITTEN = json.dumps({"name": PLAY.name, "arguments": PLAY.args})

# Fragments of the formats themselves, which are what could mislead a reader.
fragments = st.sampled_from(
    [
        *("Thought:", "Action:", " Action: play_music", "Action Input:", "\nObservation:", "Final Answer:", "None"),
        *("<think>", "</think>", "<tool_call>", "</tool_call>", "<function=play_music>", "[TOOL_CALLS]", "Finish"),
        *("```", "```json", "**", ARGS, WRITTEN, "play_music", "a=1", "#", "//", *"\n {}[]()\"'\\,:"),
    ]
)
texts = st.lists(fragments | st.text(max_size=4), max_size=12).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)
arguments = st.dictionaries(st.from_regex(r"[a-z][a-z_]{0,8}", fullmatch=True), values, min_size=1, max_size=3)
spellings = st.sampled_from([json.dumps, lambda value: json.dumps(value, indent=2, ensure_ascii=False), repr])


def react(text, **fields):
    return read_react(AIMessage(text, **fields), KNOWN)


def native(text, **fields):
    return read_native(AIMessage(text, **fields), KNOWN)


@pytest.mark.parametrize(
    "text",
    [
        f"action: play_music\naction input: {ARGS}",
        f"**Action**: `play_music`\n**Action Input**: `{ARGS}`",
        f"### Action\nplay_music\n### Action Input\n{ARGS}",
        f"- Action 1: functions.play_music\n- Action_Input 1: {ARGS}",
        f"1. Thought: Go.\n2. Action: [play_music]\n3. Action Input: {ARGS}.",
        f"Thought: Go. Action: play_music Action Input: {ARGS} Observation: played",
        f"Thought: My next Action: start a song.\nAction: play_music\nAction Input: {ARGS}",
        f'Action: "play_music"\nAction Input: {json.dumps(ARGS)}',
        f"Action: play_music()\nAction Input: {ARGS}",
        f"Action: play_music\n{ARGS}",
        f"Action: play_music\nAction Input: {ARGS}\nAction: view_today_alarms\nAction Input: {{}}",
        "Action: play_music(music_name='Tide', volume_level=5)",
        'Action: play_music\nAction Input: music_name="Tide", volume_level=5',
        "Action: play_music\nAction Input: {music_name: “Tide”, volume_level: 5 // quiet\n}",
        f'Action:\n```json\n{{"action": "play_music", "action_input": {ARGS}}}\n```',
        f"Action: view_today_alarms\nno.</think>\nAction: play_music\nAction Input: {ARGS}",
        f"<tool_call>{WRITTEN}</tool_call>",
    ],
)
def test_react_reads_a_call_however_it_is_dressed(text):
    reading = react(text)
    assert reading.calls == (PLAY,)
    assert react(reading.text).calls == (PLAY,) and "Observation" not in reading.text


@pytest.mark.parametrize("ending", ["", "()", "\nAction Input:", "\nAction Input: None", "\nAction Input: N/A\nObs"])
def test_react_reads_a_call_with_no_arguments(ending):
    assert react(f"Action: view_today_alarms{ending}").calls == (ParsedCall("view_today_alarms", {}),)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("FINAL ANSWER: Rest.", "Rest."),
        ("Final Answer: **Rest** now.", "**Rest** now."),
        ("Final Answer:**Rest** now.", "**Rest** now."),
        ("Thought: Done. Final Answer: Rest.", "Rest."),
        ("Final Answer: Rain.\nAction: bring an umbrella", "Rain.\nAction: bring an umbrella"),
        ("Action: N/A\nAction Input: N/A\nFinal Answer: Rest.", "Rest."),
        ("Action: no tool is needed\nObservation: none\nFinal Answer: Rest.", "Rest."),
        ('Action: Finish\nAction Input: {"final_answer": "Rest."}', "Rest."),
        ("Action: Final Answer\nAction Input: Rest.", "Rest."),
        ("Here:\n```\nFinal Answer: Rest.\n```", "Rest."),
        ("```\nFinal Answer: Rest.\n```", "Rest."),
    ],
)
def test_react_reads_an_answer(text, answer):
    assert react(text).answer == answer


@pytest.mark.parametrize(
    "text",
    [
        "Let me look at your alarms.",
        "Final Answer:",
        "Action: play_music\nAction Input: something calm\nObservation: playing\nFinal Answer: Done.",
        "Action: play some music",
        'Action: play_music\nAction Input: {"music_name": "Tide"}, "volume_level": 5}',
        'Action: play_music\nAction Input: {"volume_level": NaN}',
        'Action: play_music\nAction Input: {"volume_level": 2 + 3}',
        "Action: play_music\nAction Input: {'music_name': __import__('os').getcwd()}",
        "Action: play_music\nAction Input: [1, 2]",
        "Action: play_music\nAction Input: ```json",
        "Action: play_music(",
        "Action: view_today_alarms\nAction Inp",
        "Thought: It is sunny.\nObservation: sunny\nFinal Answer: Sunny.",
    ],
)
def test_react_runs_nothing_on_a_guess(text):
    reading = react(text)
    assert reading.problem and not reading.calls and "Observation" not in reading.text


@pytest.mark.parametrize(
    "text",
    [
        f"One moment.\n<tool_call>{WRITTEN}",
        f"<think>Hm.</think><tool_call>\n```json\n{WRITTEN}\n```\n</tool_call>",
        f"[TOOL_CALLS][{WRITTEN}]",
        f"[TOOL_CALLS]play_music[ARGS]{ARGS}",
        f"<function=play_music>{ARGS}</function>",
        f'<|python_tag|>{{"name": "play_music", "parameters": {ARGS}}}',
        f"One moment.\n```json\n{WRITTEN}\n```",
        json.dumps({"type": "function", "function": {"name": "play_music", "arguments": ARGS}}),
        "```tool_code\nplay_music(music_name='Tide', volume_level=5)\n```",
    ],
)
def test_a_call_left_in_the_text_is_read(text):
    reading = native(text)
    assert reading.calls == (PLAY,) and reading.text in ("", "One moment.")


def test_several_written_calls_are_all_read():
    tagged = "<tool_call><function=play_music><parameter=music_name>\nTide\n</parameter></function></tool_call>"
    assert native(f"<tool_call>{WRITTEN}</tool_call>\n{tagged}").calls == (
        PLAY,
        ParsedCall(PLAY.name, {"music_name": "Tide"}),
    )


@pytest.mark.parametrize("text", ['Your card:\n{"name": "Noor", "age": 34}', '{"name": "Noor"}', f"I sent {WRITTEN}."])
def test_an_answer_that_shows_json_is_an_answer(text):
    assert native(text).answer == text


def test_a_refusal_is_the_answer():
    assert native("", additional_kwargs={"refusal": "I cannot."}).answer == "I cannot."


@pytest.mark.parametrize("metadata", [{"finish_reason": "length"}, {"stop_reason": "max_tokens"}])
def test_the_token_limit_voids_a_call_but_not_an_answer(metadata):
    assert "cut off" in react("Action: view_today_alarms", response_metadata=metadata).problem
    assert "cut off" in native(WRITTEN, response_metadata=metadata).problem
    assert react("Final Answer: Rest and", response_metadata=metadata).answer == "Rest and"


def test_the_token_limit_spares_an_action_that_was_whole_before_it():
    text = '**Action:** view_today_alarms\n**Action Input:** {}\n\n**Observation:** {"status": "succ'
    (call,) = react(text, response_metadata={"finish_reason": "length"}).calls
    assert (call.name, call.args) == ("view_today_alarms", {})


@given(texts)
def test_any_text_reads_as_exactly_one_thing(text):
    for reading in (react(text), native(text)):
        assert [bool(reading.calls), reading.answer is not None, reading.problem is not None].count(True) == 1


@given(texts)
def test_what_the_history_keeps_holds_the_same_call(text):
    if calls := (reading := react(text)).calls:
        assert read_react(AIMessage(reading.text)).calls == calls


@given(arguments, spellings, st.sampled_from(["", "\nObserv", "\nObservation: ok\nFinal Answer: Done."]))
def test_arguments_arrive_as_written(args, spell, ending):
    call = (ParsedCall("play_music", args),)
    assert react(f"Thought: Go.\nAction: play_music\nAction Input: {spell(args)}{ending}").calls == call
    assert native(f"<tool_call>{spell({'name': 'play_music', 'arguments': args})}</tool_call>").calls == call
    assert native("", invalid_tool_calls=[{"name": "play_music", "args": spell(args), "id": "1"}]).calls == call


@given(arguments, spellings, st.data())
def test_a_call_cut_anywhere_is_never_completed(args, spell, data):
    def cut(value):
        return spell(value)[: data.draw(st.integers(1, len(spell(value)) - 1))]

    assert react(f"Action: play_music\nAction Input: {cut(args)}").problem
    assert native(f"<tool_call>{cut({'name': 'play_music', 'arguments': args})}").problem
    assert native("", invalid_tool_calls=[{"name": "play_music", "args": cut(args), "id": "1"}]).problem
    assert list(find_json(f"Here: {cut(args)}")) == []


def test_json_is_found_in_prose_but_not_inside_a_broken_value():
    text = 'A set {like this}. {"a": {"b": 1} oops} ```json\n{"c": [1,],}\n``` and [{"d": true}], {"e": {"f": 1}, "g'
    assert list(find_json(text)) == [{"c": [1]}, [{"d": True}]]


def test_reasoning_is_stripped_but_quoted_tags_stay():
    assert strip_reasoning("<think>a</think> b\n<THINKING>c</thinking>d\n<think>e") == "b\nd"
    assert strip_reasoning('{"say": "</think>"}') == '{"say": "</think>"}'


def test_hostile_values_are_refused_or_made_safe():
    assert loads(r'"\ud83d\ude00 \ud83d"') == "😀 \ufffd"
    for text in ("[" * 5000, "1e999", "9" * 5000, "{} {}"):
        with pytest.raises(Unreadable):
            loads(text)
    with pytest.raises(CutOff):
        loads('{"a": tr')


def test_nothing_is_kept_that_a_server_would_refuse_to_take_back():
    def sent(name, args):
        return native("", tool_calls=[{"name": name, "args": args, "id": "1"}])

    assert sent("play music<|channel|>json", PLAY.args).calls == (PLAY,)
    assert sent("play_music", {"volume_level": float("nan")}).problem and sent("", {}).problem
    assert native("Hi \ud83d").answer == "Hi ?"


def test_a_plan_keeps_a_line_that_only_looks_like_an_action():
    plan = "Proactivity:\n- Action: check the weather first\n- mention the alarm"
    assert read_plan(AIMessage(plan)) == plan


@pytest.mark.parametrize("unit", ["\n", " ", '{"name": "x"}\n', '{"name" x\n', "Action: None\n"])
def test_a_model_that_repeats_itself_makes_no_call(unit):
    assert react(f"Action: play_music\nAction Input: x{unit * 5000}x").problem
    assert not native(f"```\n{unit * 5000}x").calls


@pytest.mark.parametrize("name", ["None", "Finish"])
def test_react_takes_no_call_that_its_own_text_could_not_hold(name):
    assert react(f'<tool_call>{{"name": "{name}"}}').problem
