"""What a sweep is asked to do, by flags or by a file."""

from dataclasses import dataclass
from typing import Annotated

from etapp_langgraph.cli.eval import AGENTS, AgentFlags, CaseFlags
from etapp_langgraph.cli.options import (
    SPECS,
    BudgetFlags,
    JudgeFlags,
    ModelOptions,
    OutcomeFlags,
    ReaderFlags,
    RequestFlags,
    RunFlags,
    SampleFlags,
    WorkerFlags,
    option,
)


@dataclass(frozen=True)
class GridFlags(AgentFlags):
    """The agent's flags, of which three take a list here, and the models."""

    agent: Annotated[list[str] | None, option("Agent", f"{AGENTS}. Repeatable.", metavar="AGENT")] = None  # type: ignore[assignment]
    setting: Annotated[
        list[str] | None, option("Agent", "Which tools the agent has. Repeatable.", metavar="given|retrieval|all")
    ] = None  # type: ignore[assignment]
    preferences: Annotated[
        list[str] | None, option("Agent", "Which preferences the agent sees. Repeatable.", metavar="needed|all|none")
    ] = None  # type: ignore[assignment]
    model: Annotated[list[str] | None, option("Model", f"{SPECS}. Repeatable.", metavar="SPEC")] = None
    base_url: Annotated[str | None, option("Model", "The server of the openai: models.", metavar="URL")] = None
    model_option: ModelOptions = None
    all_pairs: Annotated[
        bool, option("Outcome", "Compare every run with every earlier one, not only the first.", "--all-pairs")
    ] = False


@dataclass(frozen=True)
class SweptModel:
    """A model, with whatever a file sets for it alone."""

    model: str
    name: str | None = None
    base_url: str | None = None
    model_option: list[str] | None = None
    price: str | None = None


@dataclass(frozen=True)
class SweepFlags:
    models: list[SweptModel]
    grid: GridFlags
    cases: CaseFlags
    sample: SampleFlags
    judge: JudgeFlags
    reader: ReaderFlags
    run: RunFlags
    requests: RequestFlags
    budget: BudgetFlags
    workers: WorkerFlags
    outcome: OutcomeFlags
