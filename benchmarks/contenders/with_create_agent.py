"""A bare create_agent loop. Its agents are built beforehand, its tools return recorded text, and it saves nothing."""

import asyncio
import json
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from pydantic import SecretStr
from stopwatch import Json, measure, read_order

_results: ContextVar[Iterator[str]] = ContextVar("results")


async def _recorded_result(**arguments: Any) -> str:
    return next(_results.get())


def _tool(schema: Json) -> StructuredTool:
    name, description = schema["name"], schema["description"]
    return StructuredTool(
        name=name, description=description, args_schema=schema["parameters"], coroutine=_recorded_result
    )


def main() -> None:
    order = read_order()
    model, judge = (
        ChatOpenAI(model=name, base_url=order["url"], api_key=SecretStr("none"), use_responses_api=False)
        for name in ("agent", "judge")
    )
    toolsets = {json.dumps(case["tools"]): case["tools"] for case in order["cases"]}
    agents = {key: create_agent(model, [_tool(schema) for schema in tools]) for key, tools in toolsets.items()}
    cases = [(agents[json.dumps(case["tools"])], case) for case in order["cases"]]

    async def lane(waiting: Iterator[tuple[Any, Json]]) -> int:
        scored = 0
        for agent, case in waiting:
            _results.set(iter(case["results"]))
            await agent.ainvoke({"messages": case["opening"]})
            scored += "scores" in json.loads((await judge.ainvoke(case["judging"])).text)
        return scored

    async def run(count: int) -> int:
        waiting = iter(cases[:count])
        return sum(await asyncio.gather(*(lane(waiting) for _ in range(order["concurrency"]))))

    with asyncio.Runner() as runner:
        measure(order, lambda count: runner.run(run(count)))


if __name__ == "__main__":
    main()
