"""Songs, encyclopedia entries and news, which are written out in full."""

from etapp_langgraph.schema.catalogue import Article, NewsItem, Song
from etapp_langgraph.suites.catalogues.data_files import read_table


def songs() -> tuple[Song, ...]:
    return tuple(Song.model_validate({**row, "explicit": row["explicit"] == "explicit"}) for row in read_table("songs"))


def articles() -> tuple[Article, ...]:
    return tuple(Article(**row) for row in read_table("encyclopedia"))


def news() -> tuple[NewsItem, ...]:
    """Oldest first."""
    outlets = {row["category"]: row["outlet"] for row in read_table("outlets")}
    stories = (NewsItem.model_validate({**row, "source": outlets[row["category"]]}) for row in read_table("news"))
    return tuple(sorted(stories, key=lambda story: story.date))
