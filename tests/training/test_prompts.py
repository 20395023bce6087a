"""An example's prompt is what the graph sends at inference."""

from dataclasses import replace

import pytest
from langchain_openai import ChatOpenAI

from etapp_langgraph import evaluate, load_suite
from etapp_langgraph.training.forms import FORMS
from tests.support.contexts import WordEmbeddings
from tests.support.server import ScriptedServer


def taught(rows):
    """Each reply to learn, with the request that the rows say it answers."""
    return [
        ({"messages": [{k: v for k, v in m.items() if k != "weight"} for m in row["messages"][:position]],
          "tools": row.get("tools")}, message)
        for row in rows
        for position, message in enumerate(row["messages"])
        if message["role"] == "assistant" and message.get("weight") != 0
    ]  # fmt: skip


@pytest.mark.parametrize("setting", ["given", "retrieval", "all"])
@pytest.mark.parametrize("form", FORMS)
def test_a_server_that_gives_the_taught_replies_receives_the_taught_prompts(suite, exported, tmp_path, form, setting):
    rows, record = exported("reference", form=form, format="openai", setting=setting, limit=1)
    requests, replies = zip(*taught(rows), strict=True)
    script, case = iter(replies), suite.case(record.cases[0])

    with ScriptedServer(lambda request: next(script)) as server:
        run = evaluate(
            FORMS[form].method,
            model=ChatOpenAI(model="m", base_url=server.url, api_key="none"),
            suite=suite,
            tasks=case.task.id,
            personas=case.persona.name,
            setting=setting,
            embeddings=WordEmbeddings(),
            out=tmp_path / "run",
        )

    assert [{"messages": sent["messages"], "tools": sent.get("tools")} for sent in server.requests] == list(requests)
    assert {score["mean"] for score in run.summary["checks"].values()} == {1}
    # The tools grow once in FC's retrieval, and E-ReAct plans under a prompt of its own.
    assert len(rows) == (2 if form == "e-react" or (setting == "retrieval" and form.startswith("fc")) else 1)
    assert exported(run.path, form=form, format="openai")[0] == rows


def test_the_forms_differ_as_named(exported):
    def replies(form):
        return [reply for _, reply in taught(exported("reference", form=form, format="openai", limit=1)[0])]

    plain, reasoned, react, (plan, *planned) = map(replies, FORMS)

    assert all(reply["content"] is None for reply in plain[:-1])
    assert all(reply["content"].startswith("Thought: ") for reply in [*reasoned[:-1], *react])
    assert [reply.get("tool_calls") for reply in plain] == [reply.get("tool_calls") for reply in reasoned]
    assert len(react) == 1 + sum(len(reply["tool_calls"]) for reply in plain[:-1])
    assert react[-1]["content"].endswith(f"\nFinal Answer: {plain[-1]['content']}")
    assert planned == react and plan["content"].startswith("Personalization:\n- ")


@pytest.mark.parametrize("form", ["fc-reasoning", "e-react"])
def test_every_bundled_task_can_be_exported_with_full_marks(exported, form):
    suite = replace(load_suite(), personas=load_suite().personas[:1])
    _, record = exported("reference", suite=suite, form=form, min_scores=["1"])

    assert (record.traces, record.skipped) == (len(suite.tasks), {})
