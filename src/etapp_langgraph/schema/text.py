"""Text helpers that several layers share."""

import json
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from Stemmer import Stemmer

# Stemming time grows faster than a word's length, and no English word is longer.
_LONGEST_WORD = 45


def whole_characters(text: str) -> str:
    """Replace each lone surrogate with "?". Models can send one, and it cannot be encoded as UTF-8."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """The Snowball stem of a lower-case English word: "calorie" and "calories" share one, "not" and "note" do not."""
    if len(word) > _LONGEST_WORD:
        return word
    return str(Stemmer("english", 0).stemWord(word))  # a stemmer cannot be shared by threads


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    """One or more items as they are written in a sentence: "jazz, soul and folk"."""
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def compact_json(value: Any, *, default: Callable[[Any], Any] | None = None) -> str:
    """JSON without spaces or ASCII escapes, to save tokens in a prompt."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=default)
