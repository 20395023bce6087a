"""Inspect AI at its defaults. Its tools return recorded text. Runs in an environment that has inspect-ai."""

import json
from typing import Any

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, get_model
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import solver
from inspect_ai.tool import ToolDef, ToolParams
from stopwatch import Json, measure, read_order


def _messages(pair: list[Json]) -> list[Any]:
    return [ChatMessageSystem(content=pair[0]["content"]), ChatMessageUser(content=pair[1]["content"])]


def _tools(case: Json) -> list[Any]:
    results = iter(case["results"])

    def tool(schema: Json) -> Any:
        async def recorded_result(**kwargs: Any) -> str:
            return str(next(results))

        parameters = ToolParams.model_validate(schema["parameters"])
        for name, parameter in parameters.properties.items():
            # Inspect refuses a parameter that has no description.
            parameter.description = parameter.description or name
        return ToolDef(recorded_result, schema["name"], schema["description"], parameters).as_tool()

    return [tool(schema) for schema in case["tools"]]


def main() -> None:
    order = read_order()
    cases = order["cases"]
    server = {"base_url": order["url"], "api_key": "none"}

    def assistant() -> Any:
        async def solve(state: Any, generate: Any) -> Any:
            state.tools = _tools(cases[state.sample_id - 1])
            state = await generate(state)
            if any(getattr(message, "error", None) for message in state.messages):
                raise RuntimeError("a tool call failed, so the calls are not the same")
            return state

        return solve

    def key_points() -> Any:
        async def score(state: Any, target: Any) -> Any:
            judge = get_model("openai-api/loopback/judge", **server)
            reply = await judge.generate(_messages(cases[state.sample_id - 1]["judging"]))
            return Score(value=json.loads(reply.completion)["scores"]["procedure"])

        return score

    def run(count: int) -> int:
        samples = [Sample(_messages(case["opening"]), id=n) for n, case in enumerate(cases[:count], 1)]
        task = inspect_ai.Task(samples, solver=solver(assistant)(), scorer=scorer(metrics=[mean()])(key_points)())
        (log,) = inspect_ai.eval(task, model=get_model("openai-api/loopback/agent", memoize=False, **server))
        return int(log.results.completed_samples) if log.status == "success" else 0

    measure(order, run)


if __name__ == "__main__":
    main()
