"""etapp spectrum"""

import contextlib
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from etapp_langgraph.cli.eval import Embeddings
from etapp_langgraph.cli.options import (
    BudgetFlags,
    ModelFlags,
    OutcomeFlags,
    RequestFlags,
    RunFlags,
    SampleFlags,
    WorkerFlags,
    option,
    with_groups,
)
from etapp_langgraph.cli.running import RunPlan, carry_out

if TYPE_CHECKING:
    from etapp_langgraph.spectrum.benchmark import SpectrumBenchmark

_AGENTS = "flat, hierarchical, retrieval, baseline, gold, decline, module:attr or file.py:attr"
_Sides = Literal["profile", "environment", "both"] | None


@dataclass(frozen=True)
class SpectrumAgentFlags:
    agent: Annotated[
        str | None, option("Agent", f"{_AGENTS}. flat if a model is named, else baseline.", metavar="AGENT")
    ] = None
    protocol: Annotated[Literal["json", "native"], option("Agent", "A JSON reply, or native function calling.")] = (
        "json"
    )
    reasoning: Annotated[bool, option("Agent", "Ask the model to reason before it answers.", "--reasoning")] = False
    few_shot: Annotated[bool, option("Agent", "Show the model three worked examples.", "--few-shot")] = False
    top_k: Annotated[int, option("Agent", "The APIs that retrieval finds.", min=1, metavar="K")] = 3
    embeddings: Embeddings = None


@dataclass(frozen=True)
class SpectrumCaseFlags:
    suite: Annotated[
        str | None, option("Cases", "bundled, or a clone of the ToolSpectrum release.", metavar="NAME|PATH")
    ] = None
    split: Annotated[_Sides, option("Cases", "Only this split; all three if omitted.")] = None
    withhold: Annotated[_Sides, option("Cases", "Hide this from the agent, to compare with a run that saw it.")] = None


@dataclass(frozen=True)
class SpectrumRecipe:
    """The flags that define a benchmark. Being plain data, they can build it again in another process."""

    agent: SpectrumAgentFlags
    model: ModelFlags
    cases: SpectrumCaseFlags
    sample: SampleFlags
    timeout: float | None

    def build(self) -> "SpectrumBenchmark":
        from etapp_langgraph.spectrum.agents.choosing import choose_agent
        from etapp_langgraph.spectrum.agents.graphs import GraphOptions
        from etapp_langgraph.spectrum.benchmark import SpectrumBenchmark
        from etapp_langgraph.spectrum.suites import load_spectrum_suite

        options = GraphOptions(**{name: value for name, value in vars(self.agent).items() if name != "agent"})
        suite = load_spectrum_suite(self.cases.suite)
        # The user's file may print as it is imported.
        with contextlib.redirect_stdout(sys.stderr):
            player = choose_agent(self.agent.agent, self.model.load(), suite, options)
        return SpectrumBenchmark(
            suite,
            player,
            split=self.cases.split,
            withhold=self.cases.withhold,
            limit=self.sample.limit,
            seed=self.sample.seed,
            timeout=self.timeout,
        )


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
    options = run.options(requests, budget)
    build = SpectrumRecipe(agent, model, cases, sample, run.timeout).build
    with workers.cluster(options.concurrency, model) as cluster:
        code = carry_out(RunPlan(build(), build), options, outcome, cluster, dry_run=run.dry_run)
    raise typer.Exit(code)
