"""The tools and the check of suite.yaml."""

from typing import Any

from etapp_langgraph import Episode, ToolError, World, sandbox_tool


@sandbox_tool(category="Plans")
def list_plans(world: World) -> list[dict[str, Any]]:
    """List the phone plans, with their data in GB and their monthly price."""
    return world.catalogue("plans")


@sandbox_tool(category="Plans", writes=True)
def switch_plan(world: World, plan: str) -> str:
    """Move the customer to a plan, by its name."""
    if plan not in [row["name"] for row in world.catalogue("plans")]:
        raise ToolError(f"There is no plan {plan!r}.")
    world.table("contracts").add({"plan": plan})
    return "Switched."


def switches_once(episode: Episode, case: Any) -> tuple[bool, str]:
    switches = [change for change in episode.changes if change.table == "contracts"]
    return len(switches) == 1, f"made {len(switches)} switches for {case.persona.name}"
