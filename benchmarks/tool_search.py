"""Recall and speed of `search_tools`, against embedding every description for each query.

Times are CPU time, so use one thread.
Run: OMP_NUM_THREADS=1 python benchmarks/tool_search.py [--split tuning|held_out] [--misses] [--no-speed]
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import yaml

from etapp_langgraph.sandbox import BUILTIN_APIS
from etapp_langgraph.suites import load_suite
from etapp_langgraph.tools import EpisodeContext, ToolRetriever
from etapp_langgraph.tools.embeddings import load_embeddings

DESCRIPTIONS = {name: api.description for name, api in BUILTIN_APIS.items()}
TIMED_QUERIES = 30


def labelled_queries(split: str) -> list[tuple[str, str]]:
    queries = yaml.safe_load(Path(__file__).with_name("tool_queries.yaml").read_text(encoding="utf-8"))
    return [(query, tool) for tool, splits in queries.items() for query in splits[split]]


def top_three(query: str, vectors: list[list[float]]) -> list[str]:
    scores = np.array(vectors) @ load_embeddings().embed_query(query)
    return [list(DESCRIPTIONS)[row] for row in np.argsort(-scores)[:3]]


def embed_one_by_one(query: str) -> list[str]:
    return top_three(query, [load_embeddings().embed_query(text) for text in DESCRIPTIONS.values()])


def embed_in_a_batch(query: str) -> list[str]:
    return top_three(query, load_embeddings().embed_documents(list(DESCRIPTIONS.values())))


def report_recall(labelled: list[tuple[str, str]], show_misses: bool) -> None:
    retriever, vectors = ToolRetriever(), load_embeddings().embed_documents(list(DESCRIPTIONS.values()))
    found = {query: [hit.tool.name for hit in retriever.search([query])] for query, _ in labelled}
    print(f"{len(labelled)} queries")
    print(f"recall@3: {statistics.mean(tool in found[query] for query, tool in labelled):.3f}")
    print(f"recall@1: {statistics.mean(tool == found[query][0] for query, tool in labelled):.3f}")
    plain = statistics.mean(tool in top_three(query, vectors) for query, tool in labelled)
    print(f"recall@3 from descriptions alone: {plain:.3f}")
    for query, tool in labelled:
        if show_misses and tool not in found[query]:
            print(f"  {query!r} wants {tool}, got {found[query]}")


def report_speed(queries: list[str], cache_dir: Path) -> None:
    suite = load_suite()
    first, second = (
        EpisodeContext(
            suite.case_sandbox(suite.cases[0]), setting="retrieval", retriever=ToolRetriever(cache_dir=cache_dir)
        )
        for _ in range(2)
    )

    def search(context: EpisodeContext, query: str) -> None:
        if not (call := context.call("search_tools", {"keywords": [query]})).ok:
            raise RuntimeError(call.result)

    ways: dict[str, Callable[[str], object]] = {
        "every description, one by one": embed_one_by_one,
        "every description, in a batch": embed_in_a_batch,
        "search_tools, new query": partial(search, first),
        "search_tools, query on disk": partial(search, second),
        "search_tools, query in memory": partial(search, first),
    }
    for way in ways.values():
        way("warm up")
    seconds: dict[str, list[float]] = {name: [] for name in ways}
    for query in queries:
        for name, way in ways.items():
            start = time.process_time()
            way(query)
            seconds[name].append(time.process_time() - start)
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    one_by_one, batched, *_ = medians.values()
    for name, median in medians.items():
        print(f"{name:32}{median * 1000:8.2f} ms{one_by_one / median:8.0f}x one by one{batched / median:8.1f}x batched")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["tuning", "held_out"], default="held_out")
    parser.add_argument("--misses", action="store_true", help="list the queries whose tool was not found")
    parser.add_argument("--no-speed", action="store_true")
    options = parser.parse_args()
    labelled = labelled_queries(options.split)
    report_recall(labelled, options.misses)
    if not options.no_speed:
        with tempfile.TemporaryDirectory() as folder:
            report_speed([query for query, _ in labelled[:: len(labelled) // TIMED_QUERIES]], Path(folder))


if __name__ == "__main__":
    main()
