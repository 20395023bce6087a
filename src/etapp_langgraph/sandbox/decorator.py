"""The decorator that declares a tool of the sandbox."""

from collections.abc import Callable, Iterable
from typing import Any

from etapp_langgraph.sandbox.api import Api
from etapp_langgraph.sandbox.declared import is_langchain_tool, langchain_api


def sandbox_tool(
    *,
    category: str = "Custom",
    preferences: str | None = None,
    writes: bool = False,
    hints: Iterable[str] = (),
    short: bool = False,
) -> Callable[[Any], Api]:
    """Declare a typed function, sync or async, or a LangChain tool. Its docstring is the description that agents read.

    A first parameter named `world` receives the episode's `World`; the others are the tool's arguments. The function
    returns JSON-like data, or raises `ToolError` to refuse. Any other exception is a bug, and makes the episode an
    error. Either way, what it wrote is undone.

    Args:
        category: The app that it belongs to.
        preferences: The category of the persona's preferences that bears on it.
        writes: Whether it changes the world's tables.
        hints: Everyday phrasings of what it does, which the retriever indexes.
        short: Its list fits the usual size limit, so its schema need not mention `offset`.
    """
    options: dict[str, Any] = {"category": category, "preferences": preferences, "writes": writes, "hints": hints}
    return lambda tool: langchain_api(tool, **options) if is_langchain_tool(tool) else Api(tool, short=short, **options)
