"""Playing one episode of any benchmark with any agent."""

from collections.abc import Callable
from typing import Generic

from langchain_core.runnables import RunnableConfig

from etapp_langgraph.agents.base import Agent, Env
from etapp_langgraph.agents.driver import AgentDriver, AgentResult
from etapp_langgraph.agents.invoking import StartOver
from etapp_langgraph.runner.benchmark import Attempt
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Episode, Usage


class Scenario(Generic[Env]):
    """Decides what the agent is sent in one episode. This base class sends a single request."""

    has_user = False
    """Whether a simulated user takes part."""

    def __init__(self, environment: Env, request: str) -> None:
        self.environment, self._request = environment, request
        self.fault: BaseException | None = None
        """What broke the episode off on this side."""

    async def play(self, driver: AgentDriver[Env]) -> list[AgentResult]:
        """The agent's result for each message that it was sent."""
        return [await driver.send(self._request)]

    def finish(self) -> JsonDict:
        """Accept no more calls, and return the fields of `Episode` that are recorded here."""
        return self.environment.finish()


async def play_episode(
    agent: Agent[Env],
    new_scenario: Callable[[], Scenario[Env]],
    *,
    case_id: str,
    trial: int,
    persona: str,
    timeout: float | None,
    config: RunnableConfig,
) -> Attempt:
    """Open the agent in a fresh world, with a fresh store, play the scenario, and record what happened."""
    while True:
        scenario = new_scenario()
        driver = AgentDriver(
            agent,
            scenario.environment,
            timeout=timeout,
            config=config,
            case_id=case_id,
            trial=trial,
            in_scenario=scenario.has_user,
        )
        try:
            results = await scenario.play(driver)
        finally:
            logged = scenario.finish()
        if not isinstance(results[-1].cause, StartOver):
            break
    last = results[-1]
    replied = {
        "messages": tuple(last.messages),
        "plan": last.plan,
        "format_errors": sum(result.format_errors for result in results),
        "answer": last.answer,
        "stop_reason": last.stop_reason,
        "error": last.error,
        "usage": sum((result.usage for result in results), Usage()),
        "seconds": round(sum(result.seconds for result in results), 3),
    }
    # The scenario has the last word, since a fault in one of its tools or in its user spoils the episode.
    episode = Episode(case_id=case_id, trial=trial, persona=persona, **(replied | logged))
    warnings = tuple(text for text in last.wiring_warnings if all(text in one.wiring_warnings for one in results))
    return Attempt(agent.for_saving(episode), scenario.fault or last.cause, warnings)
