"""Tools of your own. The agent reads each docstring, and its arguments are checked against the types."""

from typing import Any

from etapp_langgraph import ToolError, World, sandbox_tool


@sandbox_tool(category="Garden", preferences="garden")
def list_plants(world: World) -> list[dict[str, Any]]:
    """List the houseplants, and whether each one's soil is dry."""
    return [dict(plant) for plant in world.table("plants")]


@sandbox_tool(category="Garden", preferences="garden", writes=True)
def water_plant(world: World, name: str, ml: int) -> str:
    """Give one houseplant some water, in milliliters."""
    plants = world.table("plants")
    for plant in plants:
        if plant["name"].casefold() == name.casefold():
            plants.update(plant, soil="wet")
            return f"Gave the {plant['name']} {ml} ml."
    raise ToolError(f"There is no plant named {name!r}. list_plants shows them.")
