import pytest

from etapp_langgraph import load_model
from etapp_langgraph.eval.evaluate import plan_evaluation
from etapp_langgraph.runner.manifest import new_manifest
from etapp_langgraph.spectrum.evaluate import plan_spectrum


@pytest.mark.parametrize(
    ("options", "said"),
    [({}, (True, True)), ({"guided": False}, (True, False)), ({"constrained": False}, (False, False))],
)
def test_a_run_says_how_a_local_models_decoding_was_steered(options, said):
    for planner in (plan_evaluation, plan_spectrum):
        plan = planner(model=load_model("local", **options), limit=1)
        notes = " ".join(new_manifest(plan.benchmark, plan.options).notes)
        assert ("Decoding was constrained" in notes, "guided to call a tool" in notes) == said
