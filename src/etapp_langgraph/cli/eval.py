"""etapp eval"""

import contextlib
import sys
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from etapp_langgraph.cli.display import say, warn
from etapp_langgraph.cli.options import (
    SPLIT_NAMES,
    BudgetFlags,
    JudgeFlags,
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
    from etapp_langgraph.agents.choosing import AgentChoice
    from etapp_langgraph.eval.benchmark import EtappBenchmark

_PLUG_IN_A_MODEL = """
No model was named, so the no-LLM baseline ran. To score a model, or your own agent:
  etapp eval --model openai:NAME [--base-url URL]
  etapp eval --model local --limit 5      (a small model on this machine; no key)
  etapp eval --agent my_agent.py:graph"""

AGENTS = "baseline, fc, react, e-react, idle, spam, reference, module:attr or file.py:attr"

MaxTurns = Annotated[int | None, option("Agent", "Model replies an episode (20).", min=1, metavar="N")]
MaxCalls = Annotated[int | None, option("Agent", "Tool calls an episode (50).", min=1, metavar="N")]
Embeddings = Annotated[
    str | None, option("Agent", "The retriever's sentence-transformers model.", metavar="HUB_ID_OR_DIR")
]


@dataclass(frozen=True)
class AgentFlags:
    agent: Annotated[
        str | None, option("Agent", f"{AGENTS}. fc if a model is named, else baseline.", metavar="AGENT")
    ] = None
    setting: Annotated[
        Literal["given", "retrieval", "all"] | None,
        option("Agent", "The tools on offer: all for your compiled agent, else given."),
    ] = None
    preferences: Annotated[
        Literal["needed", "all", "none"] | None, option("Agent", "The preferences shown; needed unless stated.")
    ] = None
    max_turns: MaxTurns = None
    max_calls: MaxCalls = None
    embeddings: Embeddings = None

    def choice(self, model: ModelFlags, timeout: float | None = None) -> "AgentChoice":
        from etapp_langgraph.agents.choosing import AgentChoice
        from etapp_langgraph.graphs import Limits

        caps = {name: value for name in ("max_turns", "max_calls") if (value := getattr(self, name))}
        return AgentChoice(
            agent=self.agent,
            model=model.load(),
            setting=self.setting,
            preferences=self.preferences,
            limits=Limits(**caps) if caps else None,
            timeout=timeout,
            embeddings=self.embeddings,
        )


@dataclass(frozen=True)
class CaseFlags:
    suite: Annotated[
        str | None, option("Cases", "bundled, a clone of the ETAPP release, or your own suite.", metavar="NAME|PATH")
    ] = None
    task: Annotated[list[str] | None, option("Cases", "Only this task. Repeatable.", metavar="ID")] = None
    persona: Annotated[list[str] | None, option("Cases", "Only this persona. Repeatable.", metavar="NAME")] = None
    split: Annotated[
        list[str] | None,
        option("Cases", f"Only this split, reported apart: {SPLIT_NAMES}. Repeatable.", metavar="NAME"),
    ] = None
    split_seed: Annotated[int, option("Cases", "Decides what the splits hold out.", metavar="N")] = 0
    lift: Annotated[
        Literal["other", "none"] | None,
        option("Cases", "Run each case again with another persona's memory, or none, and report the difference."),
    ] = None


@dataclass(frozen=True)
class EvalRecipe:
    """The flags that define a benchmark. Being plain data, they can build it again in another process."""

    agent: AgentFlags
    model: ModelFlags
    cases: CaseFlags
    sample: SampleFlags
    judge: JudgeFlags
    timeout: float | None

    def plan(self, benchmark: "EtappBenchmark") -> RunPlan:
        """`benchmark` is what `build` gave."""
        lift = self.cases.lift
        return RunPlan(
            benchmark, self.build, RunPlan(replace(benchmark, memory=lift), self._build_control) if lift else None
        )

    def _build_control(self) -> "EtappBenchmark":
        return replace(self.build(), memory=self.cases.lift or "own")

    def build(self) -> "EtappBenchmark":
        from etapp_langgraph.agents.choosing import choose_agent
        from etapp_langgraph.eval.benchmark import EtappBenchmark
        from etapp_langgraph.eval.cases import Selection
        from etapp_langgraph.eval.judge.specs import resolve_judges
        from etapp_langgraph.suites import load_suite

        choice, cases = self.agent.choice(self.model, self.timeout), self.cases
        judges = resolve_judges(self.judge.load(self.model.base_url))
        selection = Selection(
            tasks=cases.task or None,
            personas=cases.persona or None,
            limit=self.sample.limit,
            seed=self.sample.seed,
            splits=cases.split or None,
            split_seed=cases.split_seed,
        )
        # The user's files may print as they are imported.
        with contextlib.redirect_stdout(sys.stderr):
            suite = load_suite(cases.suite)
            return EtappBenchmark(suite, choose_agent(choice, suite), judges, selection)


@with_groups
def evaluate(
    agent: AgentFlags,
    model: ModelFlags,
    cases: CaseFlags,
    sample: SampleFlags,
    judge: JudgeFlags,
    run: RunFlags,
    requests: RequestFlags,
    budget: BudgetFlags,
    workers: WorkerFlags,
    outcome: OutcomeFlags,
) -> None:
    """Score an agent on procedure, personalization and proactivity."""
    options = run.options(requests, budget)
    recipe = EvalRecipe(agent, model, cases, sample, judge, run.timeout)
    with workers.cluster(options.concurrency, model, judge) as cluster:
        benchmark = recipe.build()
        for leak in benchmark.leaks:
            warn(leak)
        code = carry_out(recipe.plan(benchmark), options, outcome, cluster, dry_run=run.dry_run)
    if benchmark.agent.name == "baseline":
        say(_PLUG_IN_A_MODEL, stderr=outcome.as_json)
    raise typer.Exit(code)
