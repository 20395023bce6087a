"""News and the encyclopedia."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from etapp_langgraph.sandbox.argument_types import UNITLESS, Text, synonyms
from etapp_langgraph.sandbox.caching import once_per_catalogue
from etapp_langgraph.sandbox.decorator import sandbox_tool
from etapp_langgraph.sandbox.search import SearchIndex
from etapp_langgraph.sandbox.world import World
from etapp_langgraph.schema.catalogue import Article, NewsItem

tool = partial(sandbox_tool, category="Web", preferences="web_browsing")

NewsCategory = Annotated[
    Literal["business", "entertainment", "health", "science", "sport", "technology", "world"],
    synonyms({"tech": "technology", "international": "world", "world news": "world"}),
]


@tool(
    hints=(
        "news about a topic that I follow",
        "sports results and stories",
        "technology, science or business articles",
        "entertainment, health or world affairs coverage",
    )
)
def search_news_by_category(world: World, category: NewsCategory) -> list[NewsItem]:
    """List the latest news of a category."""
    return _published(world, category)


@tool(hints=("top headlines", "trending and breaking stories", "what is happening today", "popular current events"))
def search_heat_news(world: World) -> list[NewsItem]:
    """List the trending headlines."""
    return _published(world, "hot")


@tool(
    short=True,
    hints=(
        "look up facts or a definition",
        "explain what something is",
        "background knowledge on a subject",
        "learn about history, food, nutrition or exercise",
        "search the web for general information",
    ),
)
def search_from_wikipedia(
    world: World, query: Text, topk: Annotated[int, UNITLESS, Field(ge=1, le=20)] = 5
) -> list[Article]:
    """Search the encyclopedia."""
    return [world.catalogues.articles[place] for place in _index(world.catalogues.articles).search(query, topk)]


def _published(world: World, category: str) -> list[NewsItem]:
    today = world.now.date()
    items = (item for item in world.catalogues.news if item.category == category and item.date <= today)
    return sorted(items, key=lambda item: item.date, reverse=True)


@once_per_catalogue
def _index(articles: Sequence[Article]) -> SearchIndex:
    return SearchIndex(" ".join((*[article.title] * 3, article.text)) for article in articles)
