"""etapp spectrum"""

from dataclasses import dataclass
from typing import Annotated, Literal

import typer

from etapp_langgraph.cli.eval import Embeddings
from etapp_langgraph.cli.options import (
    BudgetFlags,
    Flags,
    ModelFlags,
    OutcomeFlags,
    RequestFlags,
    RunFlags,
    SampleFlags,
    WorkerFlags,
    arguments_of,
    option,
    with_groups,
)

_AGENTS = "flat, hierarchical, retrieval, baseline, gold, decline, module:attr or file.py:attr"
_Sides = Literal["profile", "environment", "both"] | None


@dataclass(frozen=True)
class SpectrumAgentFlags(Flags):
    agent: Annotated[
        str | None,
        option("Agent", f"{_AGENTS}. The default is flat if a model is named, else baseline.", metavar="AGENT"),
    ] = None
    protocol: Annotated[
        Literal["json", "native"],
        option("Agent", "How the model gives its call: as JSON text, or by function calling."),
    ] = "json"
    reasoning: Annotated[bool, option("Agent", "Ask the model to reason before it answers.", "--reasoning")] = False
    few_shot: Annotated[bool, option("Agent", "Show the model three worked examples.", "--few-shot")] = False
    top_k: Annotated[int, option("Agent", "How many APIs the retrieval agent finds.", min=1, metavar="K")] = 3
    embeddings: Embeddings = None


@dataclass(frozen=True)
class SpectrumCaseFlags(Flags):
    suite: Annotated[
        str | None, option("Cases", "bundled, or a clone of the ToolSpectrum release.", metavar="NAME|PATH")
    ] = None
    split: Annotated[_Sides, option("Cases", "Only this split; all three if omitted.")] = None
    withhold: Annotated[_Sides, option("Cases", "Hide this from the agent, to compare with a run that saw it.")] = None


@with_groups
def spectrum(
    agent: SpectrumAgentFlags,
    model: ModelFlags,
    cases: SpectrumCaseFlags,
    sample: SampleFlags,
    run: RunFlags,
    requests: RequestFlags,
    budget: BudgetFlags,
    workers: WorkerFlags,
    outcome: OutcomeFlags,
) -> None:
    """Score an agent on ToolSpectrum: the right app and call for this user in this situation."""
    from etapp_langgraph.cli.progress import run_or_estimate
    from etapp_langgraph.spectrum.evaluate import plan_spectrum

    arguments = arguments_of(run, requests, budget, workers, agent, model, cases, sample)
    raise typer.Exit(run_or_estimate(plan_spectrum, arguments, outcome, dry_run=run.dry_run))
