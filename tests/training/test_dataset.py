import json

import pytest

from etapp_langgraph import EtappError, evaluate
from etapp_langgraph.models.local.rendering import encode_chat
from etapp_langgraph.training.dataset import IGNORED, encode, read_conversations
from tests.support.contexts import WordEmbeddings
from tests.support.models import ScriptedModel
from tests.support.tiny_model import CHATML, CHATML_WITH_TOOLS, tiny_tokenizer

# As reasoning models' templates do, it shows a past reply otherwise than it was written.
FORGETFUL = CHATML.replace("{{ m.content }}", "{{ m.content if loop.last else m.content | replace('Thought', '') }}")


def taught_spans(example):
    edges = [
        n
        for n, label in enumerate([*example.labels, IGNORED])
        if n and (label == IGNORED) != (example.labels[n - 1] == IGNORED)
    ]
    return zip(edges[::2], edges[1::2], strict=True)


@pytest.mark.parametrize("template", [CHATML, CHATML_WITH_TOOLS, FORGETFUL], ids=["plain", "tools", "forgetful"])
@pytest.mark.parametrize("file_format", ["trl", "openai"])
def test_loss_falls_on_replies_alone_each_after_the_tokens_of_its_request(
    suite, exported, tmp_path, template, file_format
):
    _, record = exported("reference", form="fc-reasoning", format=file_format, setting="retrieval", limit=1)
    tokenizer, conversations = tiny_tokenizer(template), read_conversations(tmp_path / "data")
    replies = [conversation.messages[position] for conversation in conversations for position in conversation.taught]
    model, case = ScriptedModel(replies), suite.case(record.cases[0])
    where = {"tasks": case.task.id, "personas": case.persona.name, "setting": "retrieval", "out": tmp_path / "run"}
    evaluate("fc", model=model, suite=suite, embeddings=WordEmbeddings(), **where)

    examples = [example for conversation in conversations for example in encode(tokenizer, conversation)]
    parts = [
        (e.input_ids[:start], tokenizer.decode(e.labels[start:end])) for e in examples for start, end in taught_spans(e)
    ]

    assert {conversation.cases for conversation in conversations} == {record.cases}
    assert len(parts) == len(replies) > 3
    for (prompt, text), reply, request, options in zip(parts, replies, model.requests, model.options, strict=True):
        assert prompt == encode_chat(tokenizer, request, options["tools"]).ids
        assert text.startswith(reply.text) and text.endswith("<|im_end|>") and text.count("<|im_") == 1
        assert text.count("<tool_call>") == len(reply.tool_calls)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("{", "not a training example"),
        ([1], "not a JSON object"),
        ({"text": "Hi"}, "lacks 'messages'"),
        ({"messages": "Hi"}, "not a training example"),
        ({"messages": [{"role": "robot", "content": "Hi"}]}, "not a training example"),
        ({"messages": [{"role": "user", "content": "Hi"}]}, "no assistant reply"),
        ({"messages": [], "tools": [{"name": "x"}]}, "lacks 'function'"),
        ({"prompt": [], "chosen": []}, "pairs"),
        ({"conversations": []}, "--format trl"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, row, words):
    path = tmp_path / "mine.jsonl"
    path.write_text("\n" + (row if isinstance(row, str) else json.dumps(row)))

    with pytest.raises(EtappError, match=f"mine.jsonl, line 2: .*{words}"):
        read_conversations(path)


def test_a_missing_or_empty_file_is_refused(tmp_path):
    with pytest.raises(EtappError, match="`etapp export` writes"):
        read_conversations(tmp_path)
    (tmp_path / "train.jsonl").touch()
    with pytest.raises(EtappError, match="no examples"):
        read_conversations(tmp_path)
