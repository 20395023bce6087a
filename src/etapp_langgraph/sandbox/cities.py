"""Finds the catalogues' spelling of a city."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from etapp_langgraph.errors import ToolError, did_you_mean
from etapp_langgraph.sandbox.results import shown
from etapp_langgraph.sandbox.search import folded
from etapp_langgraph.schema.catalogue import Catalogues

_NICKNAMES = {
    "nyc": "new york", "ny": "new york", "new york city": "new york", "manhattan": "new york",
    "la": "los angeles", "l a": "los angeles", "sf": "san francisco", "san fran": "san francisco",
    "philly": "philadelphia", "dc": "washington", "washington d c": "washington",
    "atl": "atlanta", "aus": "austin", "bos": "boston", "ord": "chicago", "den": "denver", "lax": "los angeles",
    "mia": "miami", "msp": "minneapolis", "jfk": "new york", "lga": "new york", "phl": "philadelphia",
    "sfo": "san francisco", "sea": "seattle",
}  # fmt: skip
_STATES = (
    "al|alabama|ak|alaska|az|arizona|ar|arkansas|ca|california|co|colorado|ct|connecticut|de|delaware|dc|d c|"
    "district of columbia|fl|florida|ga|georgia|hi|hawaii|id|idaho|il|illinois|in|indiana|ia|iowa|ks|kansas|"
    "ky|kentucky|la|louisiana|me|maine|md|maryland|ma|massachusetts|mi|michigan|mn|minnesota|ms|mississippi|"
    "mo|missouri|mt|montana|ne|nebraska|nv|nevada|nh|new hampshire|nj|new jersey|nm|new mexico|ny|new york|"
    "nc|north carolina|nd|north dakota|oh|ohio|ok|oklahoma|or|oregon|pa|pennsylvania|pr|puerto rico|"
    "ri|rhode island|sc|south carolina|sd|south dakota|tn|tennessee|tx|texas|ut|utah|vt|vermont|va|virginia|"
    "wa|washington|wv|west virginia|wi|wisconsin|wy|wyoming"
)
_COUNTRY = re.compile(r" (?:usa?|u s(?: a)?|united states(?: of america)?)$")
_STATE = re.compile(rf" (?:{_STATES})$")
_CITIES_LISTED = 15


def canonical_city(text: str, catalogues: Catalogues) -> str:
    """The catalogues' spelling of "new york", "New York, NY" or "NYC". A city that they lack is left as it is."""
    spellings = _spellings(catalogues)
    whole = folded(text)
    in_country = _COUNTRY.sub("", whole)
    for name in (text, whole, in_country, _STATE.sub("", in_country)):
        if city := spellings.get(name) or spellings.get(_NICKNAMES.get(name, name)):
            return city
    return text


def require_city(city: str, covered: Collection[str], what: str) -> None:
    if city not in covered:
        listed = f" Cities: {', '.join(sorted(covered))}." if len(covered) <= _CITIES_LISTED else ""
        hint = did_you_mean(city[:80], covered) or listed or " Give a city's name."
        raise ToolError(f"There is no {what} for {shown(city)}.{hint}")


@lru_cache(maxsize=8)
def _spellings(catalogues: Catalogues) -> Mapping[str, str]:
    cities = (
        *catalogues.flight_cities,
        *catalogues.accommodations,
        *catalogues.attractions,
        *catalogues.restaurants,
        *catalogues.weather_cities,
    )
    return {spelling: city for city in cities for spelling in (city, folded(city))}
