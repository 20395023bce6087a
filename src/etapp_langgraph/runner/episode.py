"""Playing one episode. Every benchmark, and so every kind of run, goes through here."""

from collections.abc import Callable

from langchain_core.runnables import RunnableConfig

from etapp_langgraph.agents.base import Agent, Env
from etapp_langgraph.agents.driver import AgentDriver
from etapp_langgraph.agents.invoking import StartOver
from etapp_langgraph.runner.benchmark import Attempt
from etapp_langgraph.schema.episode import Episode


async def play_episode(
    agent: Agent[Env],
    new_environment: Callable[[], Env],
    request: str,
    *,
    case_id: str,
    trial: int,
    persona: str,
    timeout: float | None,
    config: RunnableConfig,
) -> Attempt:
    """Open the agent in a fresh environment, put the request to it, and record what happened."""
    while True:
        environment = new_environment()
        driver = AgentDriver(agent, environment, timeout=timeout, config=config, case_id=case_id, trial=trial)
        try:
            result = await driver.send(request)
        finally:
            logged = environment.finish()
        if not isinstance(result.cause, StartOver):
            break
    replied = {
        "messages": tuple(result.messages),
        "plan": result.plan,
        "format_errors": result.format_errors,
        "answer": result.answer,
        "stop_reason": result.stop_reason,
        "error": result.error,
        "usage": result.usage,
        "seconds": result.seconds,
    }
    # The environment has the last word, since a fault in one of its tools spoils the episode.
    episode = Episode(case_id=case_id, trial=trial, persona=persona, **(replied | logged))
    return Attempt(episode, result.cause, result.wiring_warnings)
