"""Score an agent on ToolSpectrum."""

from pathlib import Path
from typing import Any, Literal

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel

from etapp_langgraph.runner.options import Budget, RequestPolicy, RunListener
from etapp_langgraph.runner.plan import RunPlan, plan_and_arun, plan_and_run
from etapp_langgraph.spectrum.agents.choosing import choose_agent
from etapp_langgraph.spectrum.agents.graphs import GraphOptions
from etapp_langgraph.spectrum.benchmark import SpectrumBenchmark
from etapp_langgraph.spectrum.data import Split
from etapp_langgraph.spectrum.suites import SuiteSource, load_spectrum_suite


def plan_spectrum(
    agent: Any = None,
    *,
    suite: SuiteSource = None,
    split: Split | None = None,
    model: BaseChatModel | str | None = None,
    protocol: Literal["json", "native"] = "json",
    reasoning: bool = False,
    few_shot: bool = False,
    top_k: int = GraphOptions.top_k,
    embeddings: Embeddings | str | None = None,
    withhold: Split | None = None,
    limit: int | None = None,
    seed: int = 0,
    trials: int = 1,
    timeout: float | None = None,
    concurrency: int | None = None,
    requests: RequestPolicy | None = None,
    budget: Budget | None = None,
    out: str | Path | None = None,
    same_agent: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    listener: RunListener | None = None,
) -> RunPlan:
    """Run an agent on ToolSpectrum cases, score its calls by F1, and write a run folder.

    Args:
        agent: "flat", "hierarchical" or "retrieval", with `model`; "baseline" (no model); the bounds "gold" and
            "decline"; a compiled graph whose tools come from `get_spectrum_tools()`; a factory
            `(tools, memory_prompt) -> graph`; or an `AgentAdapter`. "flat" if a model is named, else "baseline".
        suite: A loaded suite, or the folder of a clone of the release. The default is the bundled one.
        split: Only "profile", "environment" or "both". The default runs all three.
        model: The built-in graph's model, or its spec.
        protocol: How that model gives its call: as a "json" reply, or by "native" function calling.
        reasoning: Ask it to reason before it answers.
        few_shot: Show it three worked examples.
        top_k: The APIs that retrieval finds. Every app that has one of them is offered.
        embeddings: Retrieval's embedding model.
        withhold: Hide the "profile", the "environment" or "both" from the agent, but not from the scoring.
        limit: A sample of this many cases, spread over APIs and splits.
        seed: The sample's seed.
        trials: Episodes for each case.
        timeout: Seconds that an episode may take. 300 for your own agent; the built-in graphs have none.
        concurrency: Episodes at a time. By default 16, or as many as a local server can answer.
        requests: Retries, rate limit and reply cache.
        budget: Prices, and caps on tokens or money.
        out: The run folder; a new one under `runs/` by default. The same folder and settings resume a run.
        same_agent: Resume although the agent's model, prompt or tools have changed.
        workers: Run the episodes in this many processes on this machine. Needs the `dask` extra.
        scheduler: Or run them on the Dask cluster at this address. Each worker builds its own agent and models,
            and reads keys from its own environment. Objects are pickled, and one that holds a key is refused.
        listener: A `RunListener`, which is told of progress and warnings.

    Returns:
        The run, or from `plan_spectrum` its `RunPlan`. `summary["checks"]` has `app`, `api`, `rp`, `op` and, where a
        case is forbidden, `refusal_recall`. `summary["spectrum"]` has the breakdowns.

    Raises:
        EtappError: The input or set-up is wrong, or no model request can succeed. Finished episodes are kept.
    """
    arguments = dict(locals())
    loaded = load_spectrum_suite(suite)
    graph = GraphOptions(protocol=protocol, reasoning=reasoning, few_shot=few_shot, top_k=top_k, embeddings=embeddings)
    chosen = choose_agent(agent, model, loaded, graph)
    benchmark = SpectrumBenchmark(
        loaded, chosen, split=split, withhold=withhold, limit=limit, seed=seed, timeout=timeout
    )
    return RunPlan.of(plan_spectrum, arguments, benchmark)


evaluate_spectrum = plan_and_run(plan_spectrum, "evaluate_spectrum")
aevaluate_spectrum = plan_and_arun(plan_spectrum, "aevaluate_spectrum")
