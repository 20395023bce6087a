"""Small operations on text that several layers must do alike."""

import json
import unicodedata
from collections.abc import Callable
from typing import Any


def whole_characters(text: str) -> str:
    """With "?" for each lone surrogate. Models can send one, and no UTF-8 file, request or tokenizer takes it."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))


def compact_json(value: Any, *, default: Callable[[Any], Any] | None = None) -> str:
    """JSON for a model to read, where every space and escape is paid for."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=default)
