from collections import Counter
from datetime import date
from itertools import product
from typing import get_args

from etapp_langgraph.suites.catalogues import bundled_catalogues
from etapp_langgraph.suites.catalogues.vocabulary import City, Genre, NewsCategory

CATALOGUES = bundled_catalogues()


def test_songs_have_their_own_titles():
    titles = [song.title.casefold() for song in CATALOGUES.songs]
    assert len(set(titles)) == len(titles) >= 400
    assert not any(" - " in title for title in titles), "agents write a track as 'Title - Artist'"


def test_every_genre_has_clean_songs_of_every_energy():
    clean = Counter((song.genre, song.energy) for song in CATALOGUES.songs if not song.explicit)
    assert set(clean) == set(product(get_args(Genre), ("calm", "steady", "lively")))
    assert min(clean.values()) >= 2
    assert {"hip-hop", "pop", "rock"} <= {song.genre for song in CATALOGUES.songs if song.explicit}


def test_encyclopedia_entries_are_many_and_short():
    words = {article.title: len(article.text.split()) for article in CATALOGUES.articles}
    assert len(words) == len(CATALOGUES.articles) >= 130
    assert {title: count for title, count in words.items() if not 50 <= count <= 90} == {}
    assert set(get_args(City)) <= set(words)


def test_every_day_has_headlines_and_news_of_every_category():
    stories = Counter((story.date, story.category) for story in CATALOGUES.news)
    days = [date(2024, 9, day) for day in range(1, 10)]
    assert set(stories) == set(product(days, (*get_args(NewsCategory), "hot")))
    assert all(stories[day, "hot"] >= 2 for day in days)
    assert len({story.title for story in CATALOGUES.news}) == len(CATALOGUES.news)


def test_news_cannot_be_taken_for_a_real_outlets():
    assert all("Example" in story.source and not story.url for story in CATALOGUES.news)
