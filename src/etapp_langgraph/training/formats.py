"""Converts training examples to the file format of each trainer."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from types import MappingProxyType

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.training.examples import Example, reply_by_reply

DATA = "train.jsonl"
DATASET_INFO = "dataset_info.json"


@dataclass(frozen=True)
class Layout:
    rows: list[JsonDict]
    advice: str
    """The trainer settings that the user needs, so that only the intended replies are learnt."""
    files: dict[str, JsonDict] = field(default_factory=dict)


def openai(examples: Sequence[Example]) -> Layout:
    def row(example: Example) -> JsonDict:
        tools = {"tools": example.tools} if example.tools else {}
        if example.rejected:
            return {
                "input": {"messages": example.prompt, **tools},
                "preferred_output": example.completion,
                "non_preferred_output": [example.rejected],
            }
        context = [{**said, "weight": 0} if said["role"] == "assistant" else said for said in example.prompt]
        return {"messages": [*context, *example.completion], **tools}

    method = "dpo" if examples[0].rejected else "supervised"
    return Layout([row(example) for example in examples], f"Upload it for fine-tuning with the method {method}.")


def trl(examples: Sequence[Example]) -> Layout:
    # Only a prompt can hold replies that are not to be learnt, and all rows must have the same columns.
    apart = any(example.has_context_replies for example in examples)

    def row(example: Example) -> JsonDict:
        prompt, completion = _for_templates(example.prompt), _for_templates(example.completion)
        if example.rejected:
            columns = {"prompt": prompt, "chosen": completion, "rejected": _for_templates([example.rejected])}
        else:
            columns = {"prompt": prompt, "completion": completion} if apart else {"messages": prompt + completion}
        # As text, which TRL reads too: a table would give every schema the keys of all the others.
        return {**columns, "tools": _json(example.tools), "case_id": example.case_id}

    if examples[0].rejected:
        advice = "Give it to TRL's DPOTrainer, with max_length=None: its default cuts examples."
    else:
        advice = "Give it to `etapp finetune`, or to TRL's SFTTrainer with assistant_only_loss=True, max_length=None."
    return Layout([row(example) for example in examples], advice)


def sharegpt(examples: Sequence[Example]) -> Layout:
    pairs = bool(examples[0].rejected)
    # LLaMA-Factory learns every reply of a conversation, or else only the last.
    last_only = not pairs and any(example.has_context_replies for example in examples)
    if last_only:
        examples = [single for example in examples for single in reply_by_reply(example)]

    def row(example: Example) -> JsonDict:
        system, *prompt = example.prompt
        if example.rejected:
            chosen, rejected = _sharegpt_turns([*example.completion, example.rejected])
            columns: JsonDict = {"conversations": _sharegpt_turns(prompt), "chosen": chosen, "rejected": rejected}
        else:
            columns = {"conversations": _sharegpt_turns([*prompt, *example.completion])}
        tools = _json([tool["function"] for tool in example.tools])
        return {**columns, "system": system["content"], "tools": tools, "case_id": example.case_id}

    names = ["system", "tools", *(["chosen", "rejected"] if pairs else [])]
    columns = {"messages": "conversations", **{name: name for name in names}}
    info = {"file_name": DATA, "formatting": "sharegpt", "ranking": pairs, "columns": columns}
    settings = "dataset: etapp" + (", stage: dpo" if pairs else ", mask_history: true" if last_only else "")
    advice = f"In LLaMA-Factory, set dataset_dir to this folder, {settings} and a cutoff_len that fits every example."
    return Layout([row(example) for example in examples], advice, {DATASET_INFO: {"etapp": info}})


FORMATS: Mapping[str, Callable[[Sequence[Example]], Layout]] = MappingProxyType(
    {"trl": trl, "openai": openai, "sharegpt": sharegpt}
)


def _for_templates(messages: Sequence[JsonDict]) -> list[JsonDict]:
    """Convert messages for chat templates, which take content as text and arguments as an object."""

    def converted(message: JsonDict) -> JsonDict:
        calls = [{**call, "function": _function(call)} for call in message.get("tool_calls", ())]
        return {**message, "content": message["content"] or "", **({"tool_calls": calls} if calls else {})}

    return [converted(message) for message in messages]


def _sharegpt_turns(messages: Sequence[JsonDict]) -> list[JsonDict]:
    """Convert messages to ShareGPT turns.

    Its speakers must alternate, so the results of parallel calls share a turn.
    """
    turns = []
    for role, group in groupby(messages, lambda message: message["role"]):
        if role == "tool":
            # LLaMA-Factory joins results in this way when it reads OpenAI's format.
            results = "\n</tool_response>\n<tool_response>\n".join(message["content"] for message in group)
            turns.append({"from": "observation", "value": results})
        else:
            turns += map(_sharegpt_turn, group)
    return turns


def _sharegpt_turn(message: JsonDict) -> JsonDict:
    if not (calls := [_function(call) for call in message.get("tool_calls", ())]):
        return {"from": "human" if message["role"] == "user" else "gpt", "value": message["content"]}
    # LLaMA-Factory looks for its tags anywhere in the text, even inside a JSON string.
    value = _json(calls if len(calls) > 1 else calls[0]).replace("<", "\\u003c")
    if thought := message["content"]:
        value = f"{thought.replace('tool_call>', 'tool_call >')}\n<tool_call>{value}</tool_call>"
    return {"from": "function_call", "value": value}


def _function(call: JsonDict) -> JsonDict:
    return {"name": call["function"]["name"], "arguments": json.loads(call["function"]["arguments"])}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
