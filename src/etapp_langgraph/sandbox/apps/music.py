"""The music player."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Annotated

from pydantic import Field

from etapp_langgraph.errors import ToolError
from etapp_langgraph.sandbox.argument_types import PERCENT, Text
from etapp_langgraph.sandbox.caching import once_per_catalogue
from etapp_langgraph.sandbox.decorator import sandbox_tool
from etapp_langgraph.sandbox.results import shown
from etapp_langgraph.sandbox.search import folded
from etapp_langgraph.sandbox.world import World
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.catalogue import Song
from etapp_langgraph.schema.devices import Playback
from etapp_langgraph.schema.history import Favorite

tool = partial(sandbox_tool, category="Music", preferences="music")

_SEPARATOR = re.compile(r" [-–—] |[–—]| by |: |, | (?=\()", re.IGNORECASE)
_LONGEST_NAME = 300


@tool(
    writes=True,
    hints=(
        "put on a song",
        "listen to something relaxing or upbeat",
        "start a track on the speaker",
        "change the song or the volume",
    ),
)
def play_music(
    world: World,
    music_name: Annotated[Text, "a title, or Title - Artist"],
    volume_level: Annotated[int, PERCENT, Field(ge=0, le=100)],
) -> JsonDict:
    """Play one track."""
    track = _find(world, music_name[:_LONGEST_NAME])
    if track is None:
        raise ToolError(f"No track is called {shown(music_name)}. {_suggestions(world, music_name[:_LONGEST_NAME])}")
    song = _catalogued(world, track)
    playing = Playback(
        title=track.title,
        artist=track.artist,
        genre=track.music_type if isinstance(track, Favorite) else track.genre,
        energy=song.energy if song else None,
        explicit=song.explicit if song else None,
        favorite=isinstance(track, Favorite),
        volume_level=volume_level,
    )
    if current := next(iter(world.playback), None):
        world.playback.update(current, **dict(playing))
    else:
        world.playback.add(playing)
    return {"message": "Now playing.", "track": playing}


@tool(hints=("my saved songs", "liked tracks and artists", "show my playlist or library", "what music do I enjoy"))
def get_music_list_in_favorites(world: World) -> list[JsonDict]:
    """List the user's favorite tracks."""
    return [
        vars(favorite) | ({"energy": song.energy, "explicit": song.explicit or None} if song else {})
        for favorite in world.favorites
        for song in [_catalogued(world, favorite)]
    ]


def _find(world: World, name: str) -> Favorite | Song | None:
    """Of tracks that share a title, the user's own comes first."""
    for title, artist in _readings(name):
        own = [favorite for favorite in world.favorites if _key(favorite.title) == title]
        tracks: list[Favorite | Song] = [*own, *_by_title(world.catalogues.songs).get(title, ())]
        for track in tracks:
            if not artist or not track.artist or f" {artist.removeprefix('the ')} " in f" {_key(track.artist)} ":
                return track
    return None


def _readings(name: str) -> Iterator[tuple[str, str]]:
    """Each way to take the name as a title and an artist, since a title may itself hold " - " or " by "."""
    yield _key(name), ""
    halves = [(_key(name[: mark.start()]), _key(name[mark.end() :])) for mark in _SEPARATOR.finditer(name)]
    yield from halves
    yield from ((title, artist) for artist, title in halves)


def _suggestions(world: World, name: str) -> str:
    from rapidfuzz import fuzz, process

    own = {_label(favorite): _key(f"{_label(favorite)} {favorite.music_type}") for favorite in world.favorites}
    near = [
        match
        for tracks in (own, _search_texts(world.catalogues.songs))
        for match in process.extract(_key(name), tracks, scorer=fuzz.partial_ratio, limit=3, score_cutoff=70)
    ]
    labels = list(dict.fromkeys(label for _, _, label in sorted(near, key=lambda match: -match[1])))[:3]
    return f"Nearest: {', '.join(map(shown, labels))}." if labels else "Give a title, such as one of the favorites."


def _catalogued(world: World, track: Favorite | Song) -> Song | None:
    songs: Iterable[Song] = _by_title(world.catalogues.songs).get(_key(track.title), ())
    return next((song for song in songs if _key(song.artist) == _key(track.artist)), None)


def _label(track: Favorite | Song) -> str:
    return f"{track.title} - {track.artist}" if track.artist else track.title


@lru_cache(maxsize=8192)
def _key(name: str) -> str:
    return folded(re.sub("['’]", "", name).replace("&", " and ")) or name.strip()


@once_per_catalogue
def _by_title(catalogue: Sequence[Song]) -> dict[str, list[Song]]:
    songs: dict[str, list[Song]] = {}
    for song in catalogue:
        songs.setdefault(_key(song.title), []).append(song)
    return songs


@once_per_catalogue
def _search_texts(catalogue: Sequence[Song]) -> dict[str, str]:
    return {_label(song): _key(f"{_label(song)} {song.genre}") for song in catalogue}
