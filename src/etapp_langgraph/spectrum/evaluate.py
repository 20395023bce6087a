"""Score an agent on ToolSpectrum."""

from pathlib import Path
from typing import Any, Literal

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel

from etapp_langgraph.event_loop import blocking
from etapp_langgraph.runner.options import Budget, RequestPolicy, RunOptions
from etapp_langgraph.runner.runner import run_benchmark
from etapp_langgraph.runs.run import Run
from etapp_langgraph.spectrum.agents.choosing import choose_agent
from etapp_langgraph.spectrum.agents.graphs import GraphOptions
from etapp_langgraph.spectrum.benchmark import SpectrumBenchmark
from etapp_langgraph.spectrum.data import Split
from etapp_langgraph.spectrum.suites import SuiteSource, load_spectrum_suite


async def aevaluate_spectrum(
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
    concurrency: int = 16,
    requests: RequestPolicy | None = None,
    budget: Budget | None = None,
    out: str | Path | None = None,
    same_agent: bool = False,
) -> Run:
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
        concurrency: Episodes at a time.
        requests: Retries, rate limit and reply cache.
        budget: Prices, and caps on tokens or money.
        out: The run folder; a new one under `runs/` by default. The same folder and settings resume a run.
        same_agent: Resume although the agent's model, prompt or tools have changed.

    Returns:
        The run. `summary["checks"]` has `app`, `api`, `rp`, `op` and, where a case is forbidden, `refusal_recall`.
        `summary["spectrum"]` has the breakdowns.

    Raises:
        EtappError: The input or set-up is wrong, or no model request can succeed. Finished episodes are kept.
    """
    options = RunOptions.of(
        out=out, trials=trials, same_agent=same_agent, concurrency=concurrency, requests=requests, budget=budget
    )
    loaded = load_spectrum_suite(suite)
    graph = GraphOptions(protocol=protocol, reasoning=reasoning, few_shot=few_shot, top_k=top_k, embeddings=embeddings)
    player = choose_agent(agent, model, loaded, graph)
    benchmark = SpectrumBenchmark(
        loaded, player, split=split, withhold=withhold, limit=limit, seed=seed, timeout=timeout
    )
    return await run_benchmark(benchmark, options)


evaluate_spectrum = blocking(aevaluate_spectrum, "evaluate_spectrum")
