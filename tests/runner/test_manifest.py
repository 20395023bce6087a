import pytest

from etapp_langgraph.cli.eval import AgentFlags, CaseFlags, EvalRecipe
from etapp_langgraph.cli.options import JudgeFlags, ModelFlags, SampleFlags
from etapp_langgraph.cli.spectrum import SpectrumAgentFlags, SpectrumCaseFlags, SpectrumRecipe
from etapp_langgraph.runner.manifest import new_manifest
from etapp_langgraph.runner.options import RunOptions


@pytest.mark.parametrize(
    ("options", "said"),
    [([], (True, True)), (["guided=false"], (True, False)), (["constrained=false"], (False, False))],
)
def test_a_run_says_how_a_local_models_decoding_was_steered(options, said):
    model, sample = ModelFlags("local", model_option=options), SampleFlags(limit=1)
    for recipe in (
        EvalRecipe(AgentFlags(), model, CaseFlags(), sample, JudgeFlags(), None),
        SpectrumRecipe(SpectrumAgentFlags(), model, SpectrumCaseFlags(), sample, None),
    ):
        notes = " ".join(new_manifest(recipe.build(), RunOptions()).notes)
        assert ("Decoding was constrained" in notes, "guided to call a tool" in notes) == said
