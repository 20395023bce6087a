"""Reading a reply in ReAct's text format: Thought, then Action and Action Input, or Final Answer."""

import json
import re
from collections.abc import Container
from dataclasses import replace

from langchain_core.messages import AIMessage

from etapp_langgraph.graphs.readers.loose_json import (
    CutOff,
    Unreadable,
    read_keywords,
    read_value,
    strip_fence,
)
from etapp_langgraph.graphs.readers.native import read_native
from etapp_langgraph.graphs.readers.reading import (
    CUT_OFF,
    ParsedCall,
    ParsedReply,
    bad_call,
    refusal_in,
    spoken_text,
    was_cut_off,
)
from etapp_langgraph.graphs.readers.written_calls import as_arguments, tool_name
from etapp_langgraph.schema.base import JsonDict

# At the start of a line a label may be in any case, numbered, or dressed in Markdown. Within a line it must be exact.
_LABEL = re.compile(
    r"""(?: ^[ \t>#*_`-]*+ (?:\d+[.)][ \t*_]*+)?
            (?P<leading>(?i:thought|action[ _]?input|action|observation|final[ _]?answer))
            (?:[ ]?\d+)? [ \t*_`]*+ (?:[:：]|$)
          | (?<![\w"'`*]) \**+ (?P<inline>Action[ ]Input|Action|Observation|Final[ ]Answer) \**+ [:：]
        ) (?:[*_]++(?=\s|$|[{`]))?""",
    re.M | re.X,
)
_NAME = re.compile(r"""[\s*`"'\[<]*+(?!json\b)([^\W\d][\w.-]*+)[*`"'\]>]*+[ \t]*+""")
_NO_TOOL = re.compile(r"[\W_]*+(?:(?:none|null|nil|n/?a|nothing|no)\b.*)?", re.I | re.S)
_FINISH = re.compile(r"\W*+(?:finish|final[ _]?answer)\W*", re.I)
_NO_INPUT = re.compile(r"[\s*`(]*+(?:none|null|n/?a|empty|no (?:input|argument|parameter)[\w ]*+|-)?[\s*`).]*+", re.I)
_BEFORE_INPUT = re.compile(r"(?:[\s*]|`+(?:json5?|python|javascript)?)*+", re.I)
_AFTER_INPUT = re.compile(r"[ \t]*\)?(?:\s*`+)?")
_PARTIAL_STOP = re.compile(r"\n[ \t*]*O(?:b(?:s(?:e(?:r(?:v(?:a(?:t(?:i(?:on?)?)?)?)?)?)?)?)?)?\**\s*\Z")
_CONTINUES = re.compile(r"""[ \t]*,\s*["']\w+["']\s*:""")


def write_action(call: ParsedCall) -> str:
    return f"Action: {call.name}\nAction Input: {json.dumps(call.args, ensure_ascii=False)}"


def read_react(reply: AIMessage, known: Container[str] = ()) -> ParsedReply:
    """Read the first step of the reply. Whatever follows an action was written without its result, and is dropped."""
    if unparsed := bad_call(reply):
        return unparsed
    if (refusal := refusal_in(reply)) and not spoken_text(reply):
        return ParsedReply(f"Final Answer: {refusal}", answer=refusal)
    reading = _read(reply, known)
    if not reading.calls:
        return reading
    # The conversation is what gets run, so the kept text must say this very call.
    for text in (reading.text, write_action(reading.calls[0])):
        if _read(AIMessage(text), ()).calls == reading.calls:
            return replace(reading, text=text)
    return ParsedReply(reading.text, problem="Action must be a tool's name.")


def _read(reply: AIMessage, known: Container[str]) -> ParsedReply:
    text = strip_fence(spoken_text(reply).replace("\r\n", "\n"))
    reading = _read_labelled(text)
    if reading is None or (reply.tool_calls and not reading.calls):
        reading = _read_unlabelled(reply, text, known)
    # An action is whole if its input closed, and the cut came in whatever the model wrote after that.
    is_whole = reading.calls and reading.text.endswith("}") and text.startswith(f"{reading.text}\n")
    if reading.answer is None and not is_whole and was_cut_off(reply):
        return ParsedReply(reading.text, problem=CUT_OFF)
    return reading


def read_plan(reply: AIMessage) -> str:
    """A plan's text, without any action that the model ran ahead to."""
    text = spoken_text(reply)
    return _before_steps(text) if read_react(reply).calls else text


def _before_steps(text: str) -> str:
    """The text up to its first action or final answer."""
    step = next((label for label in _LABEL.finditer(text) if _kind(label) != "thought"), None)
    return text[: step.start()].strip() if step else text


def _read_labelled(text: str) -> ParsedReply | None:
    labels = list(_LABEL.finditer(text))
    declined = False
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        kind, end = _kind(label), following.start() if following else len(text)
        body = text[label.end() : end]
        has_input = following is not None and _kind(following) == "actioninput"
        if kind == "finalanswer":
            return _final(text, text[label.end() :], fenced=text.count("```", 0, label.start()) % 2 == 1)
        if kind == "observation" and label["leading"] and not declined:
            return ParsedReply(text[: label.start()].strip(), problem="Only a tool can give an Observation.")
        if kind != "action":
            continue
        if _NO_TOOL.fullmatch(body.strip()):
            declined = True
        elif _FINISH.fullmatch(body):
            if following and has_input:
                return _final(text, _unwrapped(text[following.end() :]))
        elif label["leading"] or has_input or re.fullmatch(r"\s*+[^\W_]++_\w++\s*+(?:[({].*)?", body, re.S):
            return _action(text, label.end(), end, following if has_input else None)
    if declined:
        return ParsedReply(text, problem="Action names no tool. If you need none, give the Final Answer.")
    return None


def _read_unlabelled(reply: AIMessage, text: str, known: Container[str]) -> ParsedReply:
    """A model tuned for function calling may fall back on it. Its first call is taken as the action."""
    native = read_native(reply, known)
    if call := next((call for call in native.calls if not call.problem), None):
        return ParsedReply(f"{_before_steps(native.text)}\n{write_action(call)}".strip(), calls=(call,))
    if native.answer is None:
        return replace(native, text=text)
    return ParsedReply(text, problem="The reply has neither an Action nor a Final Answer.")


def _final(text: str, answer: str, *, fenced: bool = False) -> ParsedReply:
    answer = (answer.strip().removesuffix("```") if fenced else answer).strip()
    return ParsedReply(text, answer=answer) if answer else ParsedReply(text, problem="The Final Answer is empty.")


def _unwrapped(written: str) -> str:
    """The answer in the input of `Action: Finish`."""
    try:
        value, _ = read_value(written)
    except Unreadable:
        return written
    if isinstance(value, dict):
        value = value.get("final_answer", value.get("answer", ""))
    return value if isinstance(value, str) and written.rstrip()[-1] in "\"'}" else written


def _action(text: str, start: int, end: int, input_label: re.Match[str] | None) -> ParsedReply:
    named = _NAME.match(text, start, end)
    try:
        if not named:
            return _action_as_json(text, start)
        name, rest = tool_name(named[1].rstrip(".")), text[named.end() : end]
        if input_label and not re.match(r"\(\s*(?:\{|\w+\s*=)|\{", rest):
            args, end = _input(text, input_label.end())
        elif re.match(r"[\s`]*(?:json\s*)?[({]", rest):
            args, end = _input(text, named.end())
        elif _NO_INPUT.fullmatch(_PARTIAL_STOP.sub("", rest)):
            args, end = {}, named.end()
        else:
            raise Unreadable("Action takes only a tool's name, and its arguments go in Action Input")
    except CutOff:
        return ParsedReply(text, problem=CUT_OFF)
    except Unreadable as error:
        invented = (label for label in _LABEL.finditer(text, start) if _kind(label) in ("observation", "finalanswer"))
        kept = text[: next((label.start() for label in invented), len(text))]
        return ParsedReply(kept.strip(), problem=f"The action could not be read: {error}.")
    return ParsedReply(text[:end].strip(), calls=(ParsedCall(name, args),))


def _action_as_json(text: str, start: int) -> ParsedReply:
    value, end = _input(text, start)
    name = value.get("action", value.get("name"))
    if not isinstance(name, str) or value.keys() - {"action", "name", "action_input", "arguments"}:
        raise Unreadable("Action must be a tool's name")
    given = value.get("action_input", value.get("arguments"))
    if _FINISH.fullmatch(name):
        return _final(text, given if isinstance(given, str) else "")
    return ParsedReply(text[:end].strip(), calls=(ParsedCall(tool_name(name), as_arguments(given)),))


def _input(text: str, start: int) -> tuple[JsonDict, int]:
    """The arguments at `start`, and the position after them and their fence."""
    following = _LABEL.search(text, start)
    written = _PARTIAL_STOP.sub("", text[start : following.start() if following else len(text)])
    if _NO_INPUT.fullmatch(written) and written.count("(") == written.count(")"):
        return {}, start + len(written)
    position = _skip(_BEFORE_INPUT, text, start)
    if opened := re.compile(r"\(\s*(?=\{)").match(text, position):
        position = opened.end()
    if text.startswith("(", position):
        value, end = read_keywords(text, position)
    elif re.compile(r"\w+\s*=").match(text, position):
        end = start + len(written)
        value, _ = read_keywords("(" + text[position:end].rstrip("` \n") + ")")
    elif text[position : position + 1] in ("{", '"', "'", "[", ""):
        value, end = read_value(text, position)
    else:
        raise Unreadable("Action Input must be one JSON object of names and values")
    if _CONTINUES.match(text, end):
        raise Unreadable("more arguments follow the closing brace")
    return as_arguments(value), _skip(_AFTER_INPUT, text, end)


def _kind(label: re.Match[str]) -> str:
    return re.sub("[ _]", "", (label["leading"] or label["inline"]).lower())


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    skipped = pattern.match(text, position)
    return skipped.end() if skipped else position
