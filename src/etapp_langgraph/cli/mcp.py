"""etapp mcp"""

from typing import Annotated, Literal

from etapp_langgraph.cli.display import say
from etapp_langgraph.cli.options import option, with_groups
from etapp_langgraph.cli.world import WorldFlags


@with_groups
def mcp(
    world: WorldFlags,
    preferences: Annotated[Literal["all", "none"], option("World", "The preferences that the memory shows.")] = "all",
) -> None:
    """Serve one persona's sandbox and memory to an MCP client, over stdio."""
    import asyncio

    from etapp_langgraph.integrations.mcp_server import serve_stdio
    from etapp_langgraph.tools import EpisodeContext

    sandbox, _ = world.open(world.load_suite())
    say(f"Serving the sandbox of {sandbox.persona.name} at {sandbox.now} over stdio.", "dim", stderr=True)
    asyncio.run(serve_stdio(EpisodeContext(sandbox, preferences=preferences)))
