"""A conversation as the exact tokens that a local model reads. Inference and training share it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ChatMessage, ToolMessage, convert_to_messages

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.text import whole_characters

CALL_OPEN, CALL_CLOSE = "<tool_call>", "</tool_call>"
_RESULT_OPEN, _RESULT_CLOSE = "<tool_response>", "</tool_response>"
_ROLES = {"system": "system", "human": "user", "ai": "assistant", "tool": "tool"}

_HOW_TO_CALL = f"""\
To call a tool, write {CALL_OPEN}
{{"name": "the_tool", "arguments": {{...}}}}
{CALL_CLOSE}. When you have the results, answer the user in plain sentences."""

# Without it, a small model imitates its last turn and goes on calling.
_AFTER_RESULTS = "\nIf that is all you need, now tell me in a few sentences what you did or found."


@dataclass(frozen=True)
class EncodedChat:
    ids: list[int]
    assistant_spans: list[tuple[int, int]]
    """For each assistant turn, the slice of `ids` that the model would write, with its end-of-turn token.

    A template that rewrites past turns (to drop their reasoning, say) gives no span for those turns.
    """


def encode_chat(
    tokenizer: Any, messages: Sequence[BaseMessage | JsonDict], tools: Sequence[JsonDict] = ()
) -> EncodedChat:
    """Encode LangChain or OpenAI messages. Unless the last is the assistant's, the ids end with a prompt to reply.

    `tools` are the OpenAI tool dicts of a native request; a ReAct prompt already describes its tools, so give none.
    No text in a message or a tool can become a special token.
    """
    native = bool(tools) and has_tool_template(tokenizer)
    turns = _turns(convert_to_messages(messages), tools, native, _markers(tokenizer))
    if not _accepts_system_turn(tokenizer) and len(turns) > 1 and turns[0]["role"] == "system":
        turns[:2] = [{**turns[1], "content": f"{turns[0]['content']}\n\n{turns[1]['content']}"}]
    shown = _defused(list(tools), _markers(tokenizer)) if native else None

    def render(count: int) -> str:
        prompt = turns[count - 1]["role"] != "assistant"
        return str(
            tokenizer.apply_chat_template(turns[:count], tools=shown, tokenize=False, add_generation_prompt=prompt)
        )

    text = render(len(turns))
    encoded = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    spans = []
    for index, turn in enumerate(turns):
        if index and turn["role"] == "assistant":
            before, through = render(index), render(index + 1).rstrip()
            if through.startswith(before) and text.startswith(through):
                ends = enumerate(end for _, end in encoded["offset_mapping"])
                inside = [position for position, end in ends if len(before) < end <= len(through)]
                spans += [(inside[0], inside[-1] + 1)] if inside else []
    return EncodedChat(list(encoded["input_ids"]), spans)


def has_tool_template(tokenizer: Any) -> bool:
    """Whether the model's own template shows tools, and writes calls as JSON between the tags that we use."""
    return _probe(tokenizer, str(tokenizer.chat_template))[0]


def defuse(tokenizer: Any, text: str) -> str:
    """`text` with a space put into anything that would be read as a special token."""
    return str(_defused(text, _markers(tokenizer)))


def call_text(name: str, arguments: str) -> str:
    return f'{CALL_OPEN}\n{{"name": {json.dumps(name)}, "arguments": {arguments}}}\n{CALL_CLOSE}'


def _accepts_system_turn(tokenizer: Any) -> bool:
    return _probe(tokenizer, str(tokenizer.chat_template))[1]


@lru_cache(maxsize=8)
def _probe(tokenizer: Any, template: str) -> tuple[bool, bool]:
    def rendered(turns: list[JsonDict], tools: list[JsonDict] | None = None) -> str:
        try:
            return str(tokenizer.apply_chat_template(turns, tools=tools, tokenize=False))
        except Exception:  # A template refuses what it cannot show by raising anything it likes.
            return ""

    user = {"role": "user", "content": "Hi"}
    tool = {"type": "function", "function": {"name": "probe", "description": "SHOWN", "parameters": {"type": "object"}}}
    call = {"type": "function", "function": {"name": "probe", "arguments": {}}}
    with_call = rendered([user, {"role": "assistant", "content": "", "tool_calls": [call]}], [tool])
    with_system = rendered([{"role": "system", "content": "SHOWN"}, user])
    return "SHOWN" in with_call and call_text("probe", "{}") in with_call, "SHOWN" in with_system


@lru_cache(maxsize=8)
def _markers(tokenizer: Any) -> re.Pattern[str]:
    """Matches just after the first character of any text that has a meaning of its own in a prompt."""
    added = tokenizer.added_tokens_decoder.values()
    texts = {token.content for token in added if token.special or re.fullmatch(r"<.+>|\[.+]", token.content)}
    texts |= {CALL_OPEN, CALL_CLOSE, _RESULT_OPEN, _RESULT_CLOSE}
    return re.compile("|".join(f"{re.escape(text[0])}(?={re.escape(text[1:])})" for text in sorted(texts) if text[1:]))


def _defused(value: Any, markers: re.Pattern[str]) -> Any:
    if isinstance(value, str):
        return markers.sub(r"\g<0> ", whole_characters(value))
    if isinstance(value, dict):
        return {_defused(key, markers): _defused(item, markers) for key, item in value.items()}
    return [_defused(item, markers) for item in value] if isinstance(value, list | tuple) else value


def _turns(
    messages: Sequence[BaseMessage], tools: Sequence[JsonDict], native: bool, markers: re.Pattern[str]
) -> list[JsonDict]:
    turns: list[JsonDict] = []
    for message in messages:
        role = message.role if isinstance(message, ChatMessage) else _ROLES.get(message.type, "user")
        turn: JsonDict = {"role": role, "content": _defused(str(message.text), markers)}
        if isinstance(message, AIMessage):
            turn = _assistant_turn(turn["content"].strip(), _defused(_calls(message, tools), markers), native)
        elif isinstance(message, ToolMessage) and not native:
            turn = {"role": "user", "content": f"{_RESULT_OPEN}\n{turn['content']}\n{_RESULT_CLOSE}"}
        if turns and turns[-1]["role"] == turn["role"] in ("system", "user"):
            turns[-1]["content"] += "\n" + turn["content"]
        else:
            turns.append(turn)
    for turn in turns:
        if not native and turn["role"] == "user" and turn["content"].endswith(_RESULT_CLOSE):
            turn["content"] += _AFTER_RESULTS
    if tools and not native:
        # After the caller's text, so that unlocking a tool leaves the start of the prompt as it was.
        described = "\n".join(["# Tools", *(_defused(_signature(tool), markers) for tool in tools), _HOW_TO_CALL])
        system = [turns.pop(0)["content"]] if turns and turns[0]["role"] == "system" else []
        turns.insert(0, {"role": "system", "content": "\n\n".join([*system, described])})
    return turns


def _calls(message: AIMessage, tools: Sequence[JsonDict]) -> list[JsonDict]:
    """With arguments in the schema's order, which is the only order that the grammar lets a model write."""
    orders = {
        tool["function"]["name"]: (tool["function"].get("parameters") or {}).get("properties", {}) for tool in tools
    }
    calls: list[JsonDict] = []
    for call in message.tool_calls:
        known = {name: None for name in orders.get(call["name"], ()) if name in call["args"]}
        calls.append({"name": call["name"], "arguments": {**known, **call["args"]}})
    return calls + [{"name": call["name"] or "", "arguments": call["args"]} for call in message.invalid_tool_calls]


def _assistant_turn(text: str, calls: list[JsonDict], native: bool) -> JsonDict:
    if native and calls:
        return {
            "role": "assistant",
            "content": text,
            "tool_calls": [{"type": "function", "function": c} for c in calls],
        }
    written = [call_text(call["name"], json.dumps(call["arguments"], ensure_ascii=False)) for call in calls]
    return {"role": "assistant", "content": "\n".join(filter(None, [text, *written]))}


def _signature(tool: JsonDict) -> str:
    function = tool["function"]
    parameters = function.get("parameters") or {}
    required = parameters.get("required", ())
    inputs = [
        f"{name}{'' if name in required else '?'}: {_type(schema)}"
        for name, schema in parameters.get("properties", {}).items()
    ]
    return f"{function['name']}({', '.join(inputs)}): {function.get('description', '')}"


def _type(schema: Any) -> str:
    """A third of the tokens of the schema itself. Anything nested is shown whole."""
    if not isinstance(schema, dict) or "properties" in schema or not {"type", "enum"} & schema.keys():
        return json.dumps(schema, ensure_ascii=False)
    if "enum" in schema:
        text = "|".join(json.dumps(value, ensure_ascii=False) for value in schema["enum"])
    else:
        text = f"list of {_type(schema['items'])}" if schema.get("items") else str(schema["type"])
    if "minimum" in schema and "maximum" in schema:
        text += f" {schema['minimum']}-{schema['maximum']}"
    return f"{text} ({schema['description']})" if "description" in schema else text
