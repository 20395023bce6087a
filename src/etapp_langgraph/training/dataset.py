"""Reads exported conversations, and encodes them into the same tokens that the local model reads at inference."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, convert_to_messages

from etapp_langgraph.errors import FileError
from etapp_langgraph.models.local.rendering import encode_chat
from etapp_langgraph.runs.jsonl import decode
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.training.export import EXPORT_RECORD, ExportRecord
from etapp_langgraph.training.formats import DATA

IGNORED = -100


@dataclass(frozen=True)
class TrainingConversation:
    path: Path
    line: int
    messages: list[BaseMessage]
    tools: list[JsonDict]
    taught: list[int]
    """The positions of the replies to learn."""
    cases: tuple[str, ...]
    """The case that it came from, or every case of its export if the row does not say."""


@dataclass(frozen=True)
class Encoded:
    source: TrainingConversation
    input_ids: list[int]
    labels: list[int]

    @property
    def taught_tokens(self) -> int:
        return len(self.labels) - self.labels.count(IGNORED)


def read_conversations(source: Path) -> list[TrainingConversation]:
    """Read from an export's folder, or from a JSONL file in TRL's or OpenAI's format."""
    path = source / DATA if source.is_dir() else source
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise FileError(path, f"cannot be read ({error.strerror}). `etapp export` writes training data.") from None
    record = path.with_name(EXPORT_RECORD)
    exported = decode(ExportRecord, record.read_bytes(), record).cases if path.name == DATA and record.is_file() else ()
    found = [_conversation(path, number, line, exported) for number, line in enumerate(lines, 1) if line.strip()]
    if not found:
        raise FileError(path, "holds no examples.")
    return found


def encode(tokenizer: Any, conversation: TrainingConversation) -> Iterator[Encoded]:
    """Encode a conversation as one sequence, or as one per reply if the chat template rewrites earlier turns."""
    messages, tools = conversation.messages, conversation.tools
    whole = encode_chat(tokenizer, messages, tools)
    replies = [position for position, message in enumerate(messages) if isinstance(message, AIMessage)]
    if len(whole.assistant_spans) == len(replies):
        spans = dict(zip(replies, whole.assistant_spans, strict=True))
        yield _labelled(conversation, whole.ids, [spans[position] for position in conversation.taught])
        return
    for position in conversation.taught:
        prompt, through = (encode_chat(tokenizer, messages[:end], tools) for end in (position, position + 1))
        if not through.assistant_spans or through.assistant_spans[-1][1] <= len(prompt.ids):
            cause = "this model's chat template does not show a reply after the prompt that asks for it."
            raise FileError(conversation.path, cause, conversation.line)
        yield _labelled(conversation, through.ids, through.assistant_spans[-1:])


def fingerprint(examples: Sequence[Encoded]) -> str:
    digest = hashlib.sha256()
    for example in examples:
        digest.update(json.dumps([example.input_ids, example.labels]).encode())
    return digest.hexdigest()[:16]


def _labelled(source: TrainingConversation, ids: list[int], spans: Sequence[tuple[int, int]]) -> Encoded:
    ids = ids[: spans[-1][1]]
    labels = [IGNORED] * len(ids)
    for start, end in spans:
        labels[start:end] = ids[start:end]
    return Encoded(source, ids, labels)


def _conversation(path: Path, line: int, text: bytes, exported: tuple[str, ...]) -> TrainingConversation:
    try:
        row = json.loads(text)
        if not isinstance(row, dict):
            raise TypeError("it is not a JSON object")
        if row.keys() & {"chosen", "preferred_output"}:
            raise FileError(path, "these are pairs, which are for a DPO trainer. Export without --pairs.", line)
        if "conversations" in row:
            raise FileError(path, "this is ShareGPT, which is for LLaMA-Factory. Export with --format trl.", line)
        context, rest = (row["prompt"], row["completion"]) if "prompt" in row else ([], row["messages"])
        written = [*context, *rest]
        taught = [
            position
            for position, message in enumerate(written)
            if position >= max(len(context), 1) and message["role"] == "assistant" and message.get("weight") != 0
        ]
        messages = convert_to_messages([_with_ids(message) for message in written])
        tools = _tools(row.get("tools") or [])
    except KeyError as error:
        raise FileError(path, f"not a training example: it lacks {error}.", line) from None
    except (ValueError, TypeError, AttributeError) as error:
        raise FileError(path, f"not a training example ({str(error).splitlines()[0]}).", line) from None
    if not taught:
        raise FileError(path, "this example has no assistant reply to learn.", line)
    cases = (row["case_id"],) if isinstance(row.get("case_id"), str) else exported
    return TrainingConversation(path, line, messages, tools, taught, cases)


def _with_ids(message: JsonDict) -> JsonDict:
    """Add the tool call ids that LangChain requires and TRL's format may omit. The model never sees them."""
    calls = [{"id": "", **call} for call in message.get("tool_calls") or ()]
    ids = {"tool_call_id": ""} if message["role"] == "tool" else {"tool_calls": calls} if calls else {}
    return {"role": message["role"], "content": message.get("content") or "", **ids}


def _tools(written: str | list[JsonDict]) -> list[JsonDict]:
    tools: list[JsonDict] = json.loads(written) if isinstance(written, str) else written
    if not all(isinstance(tool["function"]["name"], str) for tool in tools):
        raise TypeError("a tool's name is not text")
    return tools
