"""How a scenario's cost grows with its conversations: python benchmarks/scenarios.py

A `create_agent` graph with a scripted model plays cases of the memory suite. It writes one note to its store in each
conversation. The time is CPU time, and the memory is the peak that Python allocates, measured in a second pass.
"""

import asyncio
import itertools
import tracemalloc
from time import process_time
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import ModelRequest, dynamic_prompt
from langchain_core.language_models import GenericFakeChatModel

from etapp_langgraph import load_suite
from etapp_langgraph.agents.choosing import AgentChoice, choose_agent
from etapp_langgraph.eval.benchmark import EtappBenchmark
from etapp_langgraph.eval.checks import check_episode
from etapp_langgraph.runner.conversations import ScenarioOptions

CASES = 4
UNRELATED = (7, 97, 997)


@dynamic_prompt
def take_note(request: ModelRequest[Any]) -> str:
    assert request.runtime.store is not None
    request.runtime.store.put(("notes",), str(request.messages[0].id), {"text": request.messages[0].text[-200:]})
    return "Be brief."


async def play(benchmark: EtappBenchmark) -> tuple[int, int]:
    """The conversations played and the bytes that would be saved."""
    conversations = saved = 0
    for case in benchmark.suite.cases[:CASES]:
        episode = (await benchmark.play(case.id, 0)).episode
        assert episode.error is None, episode.error
        check_episode(benchmark.suite, case, episode)
        conversations, saved = conversations + len(episode.conversations), saved + len(episode.model_dump_json())
    return conversations, saved


def main() -> None:
    suite = load_suite("memory")
    graph = create_agent(GenericFakeChatModel(messages=itertools.repeat("Fine.")), middleware=[take_note])
    agent = choose_agent(AgentChoice(agent=graph), suite)
    asyncio.run(play(EtappBenchmark(suite, agent)))
    print("conversations | CPU ms each | peak KB each | saved KB each")
    for count in UNRELATED:
        benchmark, began = EtappBenchmark(suite, agent, scenarios=ScenarioOptions(unrelated=count)), process_time()
        played, saved = asyncio.run(play(benchmark))
        seconds = process_time() - began
        tracemalloc.start()
        asyncio.run(benchmark.play(suite.cases[0].id, 0))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        each = played / CASES
        print(
            f"{each:13.0f} | {seconds / played * 1e3:11.2f} | {peak / each / 1e3:12.1f} | {saved / played / 1e3:13.2f}"
        )


if __name__ == "__main__":
    main()
