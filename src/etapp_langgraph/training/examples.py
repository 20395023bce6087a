"""Training examples, in OpenAI's message format, before they are laid out for any one trainer."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from etapp_langgraph.schema.base import JsonDict

_ROLES = {"system": "system", "human": "user", "ai": "assistant", "tool": "tool"}


@dataclass(frozen=True)
class Example:
    case_id: str
    prompt: list[JsonDict]
    """A request exactly as the graph sends it. Any replies in it are context, and are not to be learnt."""
    completion: list[JsonDict]
    """The reply to learn, and maybe the turns that follow it."""
    tools: list[JsonDict]
    rejected: JsonDict | None = None
    """In a preference pair, the worse reply to the same prompt."""

    @property
    def has_context_replies(self) -> bool:
        return any(message["role"] == "assistant" for message in self.prompt)


def joined(examples: Sequence[Example]) -> list[Example]:
    """Merge examples into fewer conversations. One whose prompt continues the previous example joins it."""
    found: list[Example] = []
    for example in examples:
        last = found[-1] if found else None
        if last and (added := _continuation(last, example)) is not None:
            found[-1] = replace(last, completion=[*last.completion, *added, *example.completion])
        else:
            found.append(example)
    return found


def reply_by_reply(example: Example) -> Iterator[Example]:
    for position, message in enumerate(example.completion):
        if message["role"] == "assistant":
            yield replace(example, prompt=[*example.prompt, *example.completion[:position]], completion=[message])


def as_sent(message: BaseMessage) -> JsonDict:
    """The message as an OpenAI-compatible server receives it."""
    sent: JsonDict = {"role": _ROLES[message.type], "content": str(message.text)}
    if isinstance(message, ToolMessage):
        sent["tool_call_id"] = message.tool_call_id
    elif isinstance(message, AIMessage) and message.tool_calls:
        sent["content"] = sent["content"] or None
        sent["tool_calls"] = [
            {
                "type": "function",
                "id": call["id"],
                "function": {"name": call["name"], "arguments": json.dumps(call["args"], ensure_ascii=False)},
            }
            for call in message.tool_calls
        ]
    return sent


def _continuation(earlier: Example, later: Example) -> list[JsonDict] | None:
    """The messages between two examples, or None if the later one does not simply continue the earlier one."""
    before = [*earlier.prompt, *earlier.completion]
    added = later.prompt[len(before) :]
    extends = later.tools == earlier.tools and later.prompt[: len(before)] == before
    return added if extends and all(message["role"] != "assistant" for message in added) else None
