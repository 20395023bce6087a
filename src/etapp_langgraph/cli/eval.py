"""etapp eval"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from etapp_langgraph.cli.display import say
from etapp_langgraph.cli.options import (
    SPLIT_NAMES,
    BudgetFlags,
    Flags,
    JudgeFlags,
    ModelFlags,
    OutcomeFlags,
    ReaderFlags,
    RequestFlags,
    RunFlags,
    SampleFlags,
    WorkerFlags,
    arguments_of,
    option,
    with_groups,
)
from etapp_langgraph.errors import EtappError

if TYPE_CHECKING:
    from etapp_langgraph.agents.choosing import AgentChoice

_PLUG_IN_A_MODEL = """
No model was named, so the no-LLM baseline ran. To score a model, or your own agent:
  etapp eval --model openai:NAME [--base-url URL]
  etapp eval --model local --limit 5      (a small model on this machine; no key)
  etapp eval --agent my_agent.py:graph"""

AGENTS = "baseline, fc, react, e-react, proactive, idle, spam, reference, module:attr or file.py:attr"

MaxTurns = Annotated[
    int | None, option("Agent", "The most model replies in an episode (20 by default).", min=1, metavar="N")
]
MaxCalls = Annotated[
    int | None, option("Agent", "The most tool calls in an episode (50 by default).", min=1, metavar="N")
]
Embeddings = Annotated[
    str | None, option("Agent", "The retriever's sentence-transformers model.", metavar="HUB_ID_OR_DIR")
]


@dataclass(frozen=True)
class AgentFlags(Flags):
    agent: Annotated[
        str | None, option("Agent", f"{AGENTS}. The default is fc if a model is named, else baseline.", metavar="AGENT")
    ] = None
    setting: Annotated[
        Literal["given", "retrieval", "all"] | None,
        option(
            "Agent",
            "The agent's tools: those given with the task, those it finds by retrieval, or all. "
            "The default is all for your compiled agent, else given.",
        ),
    ] = None
    preferences: Annotated[
        Literal["needed", "all", "none"] | None,
        option("Agent", "The user's preferences that the agent sees. The default is needed: those for its tools."),
    ] = None
    max_turns: MaxTurns = None
    max_calls: MaxCalls = None
    embeddings: Embeddings = None
    agent_url: Annotated[
        str | None,
        option("Remote agent", "An agent that answers chat requests at URL/chat/completions.", metavar="URL"),
    ] = None
    agent_model: Annotated[str | None, option("Remote agent", "The model named in those requests.", metavar="NAME")] = (
        None
    )
    sandbox_listen: Annotated[
        str | None,
        option("Remote agent", "Where the sandbox listens. By default, a free port on loopback.", metavar="HOST:PORT"),
    ] = None
    sandbox_url: Annotated[
        str | None,
        option("Remote agent", "The sandbox's address as the agent sees it. It may hold {port}.", metavar="URL"),
    ] = None

    def arguments(self) -> dict[str, Any]:
        from etapp_langgraph.graphs import Limits

        arguments = super().arguments()
        caps = {name: value for name in ("max_turns", "max_calls") if (value := arguments.pop(name))}
        return {**arguments, "limits": Limits(**caps) if caps else None}

    def choice(self, model: ModelFlags) -> "AgentChoice":
        from etapp_langgraph.agents.choosing import AgentChoice

        return AgentChoice(**arguments_of(self, model))


@dataclass(frozen=True)
class CaseFlags(Flags):
    suite: Annotated[
        str | None,
        option(
            "Cases",
            "bundled, conversations, memory, unprompted, an ETAPP clone, or your own suite.",
            metavar="NAME|PATH",
        ),
    ] = None
    task: Annotated[list[str] | None, option("Cases", "Only this task. Repeatable.", metavar="ID")] = None
    persona: Annotated[list[str] | None, option("Cases", "Only this persona. Repeatable.", metavar="NAME")] = None
    covers: Annotated[
        list[str] | None,
        option(
            "Cases",
            "An app or tool that the agent has. Tasks that need others are left out, unless this is 'all'. "
            "The default is read from your compiled agent. Repeatable.",
            metavar="NAME",
        ),
    ] = None
    split: Annotated[
        list[str] | None,
        option("Cases", f"Only this split, reported apart: {SPLIT_NAMES}. Repeatable.", metavar="NAME"),
    ] = None
    split_seed: Annotated[
        int, option("Cases", "The seed that decides which cases the splits hold out.", metavar="N")
    ] = 0
    lift: Annotated[
        Literal["other", "none"] | None,
        option("Cases", "Run each case again with another persona's memory, or none, and report the difference."),
    ] = None
    history: Annotated[
        Literal["none", "full", "oracle"],
        option("Scenarios", "What the prompt shows of earlier conversations: nothing, all, or just what matters."),
    ] = "none"
    unrelated: Annotated[
        int | None, option("Scenarios", "The number of unrelated conversations in each scenario.", min=0, metavar="N")
    ] = None
    no_gap: Annotated[
        bool, option("Scenarios", "Do not play memory cases again with the preference stated.", "--no-gap")
    ] = False
    user: Annotated[
        str | None,
        option("Scenarios", "A model that reads the agent's questions and words the answers.", metavar="SPEC"),
    ] = None
    user_base_url: Annotated[
        str | None, option("Scenarios", "That model's OpenAI-compatible server.", metavar="URL")
    ] = None

    def arguments(self) -> dict[str, Any]:
        from etapp_langgraph.models import load_model

        arguments = super().arguments()
        if arguments.pop("user_base_url") and not self.user:
            raise EtappError("--user-base-url needs a model, such as --user openai:NAME.")
        arguments["gap"] = not arguments.pop("no_gap")
        arguments["user"] = load_model(self.user, base_url=self.user_base_url) if self.user else None
        lists = {"tasks": arguments.pop("task"), "personas": arguments.pop("persona"), "split": self.split}
        lists["covers"] = self.covers
        return arguments | {name: values or None for name, values in lists.items()}


@with_groups
def evaluate(
    agent: AgentFlags,
    model: ModelFlags,
    cases: CaseFlags,
    sample: SampleFlags,
    judge: JudgeFlags,
    reader: ReaderFlags,
    run: RunFlags,
    requests: RequestFlags,
    budget: BudgetFlags,
    workers: WorkerFlags,
    outcome: OutcomeFlags,
) -> None:
    """Score an agent on procedure, personalization and proactivity."""
    from etapp_langgraph.cli.progress import run_or_estimate
    from etapp_langgraph.eval.evaluate import plan_evaluation

    if model.base_url and (cases.user or "").startswith("openai:") and not cases.user_base_url:
        raise EtappError("--base-url is the agent's server. Name the user's too, with --user-base-url.")
    arguments = arguments_of(run, requests, budget, workers, agent, model, cases, sample)
    arguments |= {"judge": judge.load(model.base_url), "reader": reader.load(model.base_url)}
    code = run_or_estimate(plan_evaluation, arguments, outcome, dry_run=run.dry_run)
    if agent.agent in (None, "baseline") and model.model is None and agent.agent_url is None:
        say(_PLUG_IN_A_MODEL, stderr=outcome.as_json)
    raise typer.Exit(code)
