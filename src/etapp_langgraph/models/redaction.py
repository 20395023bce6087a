"""Keeps keys out of messages and files."""

import os
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

SECRET_NAME = re.compile(
    r"(?:^|[_-]|api)keys?$|(?:^|[_-])token$|secret|passw|credential|authorization|headers$", re.IGNORECASE
)
_HIDDEN = "[hidden]"
# Shorter values are placeholders such as "none", and hiding them would garble ordinary words.
_SHORTEST_KEY = 7
_KEY_SHAPES = re.compile(
    r"\b(?:sk-|hf_|gsk_|xai-|AIza)[\w*.-]{6,}"
    r"|(?<=Bearer )[\w*.~+/=-]{8,}"
    r"|(?<=://)[^/\s]+(?=@)"
    r"|(?:(?<=key=)|(?<=token=))[^&\s'\"]+"
)


def redact(text: str, keys: Iterable[str] = ()) -> str:
    """`text` without `keys`, the environment's secrets, or anything shaped like a key."""
    known = {*keys, *(value for name, value in os.environ.items() if SECRET_NAME.search(name))}
    for key in sorted((key.strip() for key in known), key=len, reverse=True):
        if len(key) >= _SHORTEST_KEY:
            text = text.replace(key, _HIDDEN)
    return _KEY_SHAPES.sub(_HIDDEN, text)


def public_url(url: str) -> str:
    """`url` without its credentials and query."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl().rstrip("/")
