import uuid
from datetime import datetime

import pytest
from langsmith.evaluation import run_evaluator
from langsmith.schemas import Example, Run

from etapp_langgraph import EtappError, build_eval_graph, langsmith_evaluator
from tests.support.assistant import verdict_for
from tests.support.models import ScriptedModel

DIMENSIONS = ["procedure", "personalization", "proactivity"]


def judge():
    return ScriptedModel(lambda messages: verdict_for(messages[1].text, mark=1, score=3))


def wrapped(model, inputs, outputs, reference=None):
    """Through LangSmith's own wrapping, which uploads nothing while tracing is off."""
    ids = {"id": uuid.uuid4(), "trace_id": uuid.uuid4()}
    run = Run(name="target", run_type="chain", start_time=datetime(2024, 9, 6), inputs=inputs, outputs=outputs, **ids)
    example = Example(id=uuid.uuid4(), inputs=inputs, outputs=reference)
    return run_evaluator(langsmith_evaluator(model)).evaluate_run(run, example)["results"]


def test_it_judges_the_eval_graphs_result():
    inputs = {"task": "focus-music", "persona": "Jun Takeda"}
    results = wrapped(judge(), inputs, build_eval_graph().invoke(inputs))
    assert [(result.key, result.score) for result in results] == [(name, 3) for name in DIMENSIONS]
    assert "partly met (personalization): Uses their afternoon volume." in results[1].comment


def test_the_example_gives_the_key_points_and_the_agent_the_answer():
    model = judge()
    outputs = {"answer": "Playing jazz.", "key_points": {"procedure": ["Says anything."]}}
    reference = {"answer": "The ideal reply.", "key_points": {"personalization": ["Keeps it quiet."]}}
    wrapped(model, {"request": "Play something.", "profile": {"name": "Noor"}}, outputs, reference)
    prompt = model.requests[0][1].text
    assert all(part in prompt for part in ("Play something.", "Noor", "Playing jazz.", "Keeps it quiet."))
    assert not any(part in prompt for part in ("ideal reply", "Says anything."))


@pytest.mark.parametrize(("outputs", "reason"), [({"answer": "Done."}, "no valid verdict"), (None, "may have failed")])
def test_no_verdict_is_not_a_zero(outputs, reason):
    results = wrapped(ScriptedModel(["I cannot say."]), {"messages": [("user", "Play something.")]}, outputs)
    assert [result.score for result in results] == [None] * 3
    assert all(reason in result.comment for result in results)


def test_it_needs_a_model_judge():
    with pytest.raises(EtappError, match="one model judge"):
        langsmith_evaluator("checks")
