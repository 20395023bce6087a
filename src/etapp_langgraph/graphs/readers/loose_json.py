"""JSON as models write it: amid prose and fences, or in Python's spelling.

Nothing is evaluated, and nothing is completed: a value that breaks off raises `CutOff`.
"""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from etapp_langgraph.schema.base import JsonDict

MAX_DEPTH = 40
# A model that repeats itself must not make a search quadratic.
_MOST_OBJECTS = 100

_FENCED = re.compile(r"(`{3,}+)[\w-]*+[ \t]*+\r?\n(.*)\1", re.S)

_GAP = re.compile(r"(?:\s+|(?://|#)[^\n]*|/\*.*?\*/)*+", re.S)
_STRING = re.compile(r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|“[^”]*+”""", re.S)
_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_WORD = re.compile(r"[^\W\d]\w*")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U000[0-9a-fA-F]{5}|U0010[0-9a-fA-F]{4}|.)", re.S)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "/": "/", "\\": "\\", '"': '"', "'": "'"}
_CONSTANTS = {"true": True, "false": False, "null": None, "none": None}
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_BRACKET_OR_STRING = re.compile(r""""(?:[^"\\\n]++|\\.)*+"|[][{}]""")
_STARTS_JSON = re.compile(r"""\{\s*+(?:["'“}/]|\w++\s*+:|\Z)|\[\s*+[{\["']""")


class Unreadable(ValueError):
    """The text is not JSON, even loosely."""


class CutOff(Unreadable):
    """The text ends inside a value."""


def strip_fence(text: str) -> str:
    """The text inside a code fence that encloses all of it; otherwise the text itself."""
    text = text.strip()
    fenced = _FENCED.fullmatch(text)
    return fenced[2].strip() if fenced else text


def read_value(text: str, start: int = 0) -> tuple[Any, int]:
    """The value that begins at `start`, and the position after it."""
    parser = _Parser(text, start)
    return parser.value(0), parser.position


def read_keywords(text: str, start: int = 0) -> tuple[JsonDict, int]:
    """Arguments written `(a=1, b="x")` at `start`, and the position after them."""
    parser = _Parser(text, start)
    parser.expect("(")
    return parser.pairs(")", 0), parser.position


def loads(text: str) -> Any:
    """The one value that the text holds, with or without a fence around it."""
    text = strip_fence(text)
    value, end = read_value(text)
    if text[end:].strip():
        raise Unreadable(f"unexpected {text[end:].strip()[:20]!r} after the value")
    return value


def find_json(text: str) -> Iterator[Any]:
    """Each whole, outermost object or list in the text, in order. The parts of a broken one are not offered."""
    position = 0
    while found := _STARTS_JSON.search(text, position):
        try:
            value, position = read_value(text, found.start())
        except CutOff:
            return
        except Unreadable:
            position = _after_brackets(text, found.start())
        else:
            yield value


def find_inner_objects(text: str) -> list[JsonDict]:
    """Each whole object in the text, also those that `find_json` passes over after a bracket that is never closed."""
    objects = []
    for found in islice(re.finditer(r"""\{\s*+["']""", text), _MOST_OBJECTS):
        with suppress(Unreadable):
            objects.append(read_value(text, found.start())[0])
    return objects


def _after_brackets(text: str, start: int) -> int:
    depth = 0
    for token in _BRACKET_OR_STRING.finditer(text, start):
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        if depth == 0:
            return token.end()
    return len(text)


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, escape[0])


class _Parser:
    """JSON, plus single quotes, bare keys, Python's constants and tuples, comments and trailing commas."""

    def __init__(self, text: str, position: int) -> None:
        self.text, self.position = text, position

    def value(self, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise Unreadable(f"nested more than {MAX_DEPTH} levels deep")
        first = self._peek()
        if first in _CLOSERS:
            self.position += 1
            return (self.pairs if first == "{" else self._items)(_CLOSERS[first], depth + 1)
        if first in "\"'“":
            return self._string()
        if number := self._take(_NUMBER):
            amount = float(number[0]) if number[1] or number[2] else int(number[0])
            if not math.isfinite(amount):
                raise Unreadable(f"{number[0]} is too large")
            return amount
        word = _WORD.match(self.text, self.position)
        if word and word[0].lower() in _CONSTANTS:
            self.position = word.end()
            return _CONSTANTS[word[0].lower()]
        raise self._unexpected("a value")

    def pairs(self, closer: str, depth: int) -> JsonDict:
        pairs = {}
        for _ in self._members(closer):
            if self._peek() in "\"'“":
                key = self._string()
            elif word := self._take(_WORD):
                key = word[0]
            else:
                raise self._unexpected("a key")
            self.expect(":=：")
            pairs[key] = self.value(depth)
        return pairs

    def expect(self, accepted: str) -> None:
        if self._peek() not in accepted:
            raise self._unexpected(repr(accepted[0]))
        self.position += 1

    def _items(self, closer: str, depth: int) -> list[Any]:
        return [self.value(depth) for _ in self._members(closer)]

    def _members(self, closer: str) -> Iterator[None]:
        while self._peek() != closer:
            yield
            if self._peek() != closer:
                self.expect(",，")
        self.position += 1

    def _string(self) -> str:
        quoted = self._take(_STRING)
        if not quoted:
            raise CutOff("the text ends inside a string")
        # The round trip joins escaped surrogate pairs, and replaces lone ones, which could not be saved or sent.
        unescaped = _ESCAPE.sub(_unescape, quoted[0][1:-1])
        return unescaped.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _peek(self) -> str:
        self._take(_GAP)
        if self.position >= len(self.text):
            raise CutOff("the text ends before the value does")
        return self.text[self.position]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def _unexpected(self, wanted: str) -> Unreadable:
        rest = self.text[self.position : self.position + 20]
        if self.position + len(rest) == len(self.text) and re.fullmatch(r"[\w.+-]+", rest):
            return CutOff("the text ends before the value does")
        return Unreadable(f"expected {wanted} at {rest!r}")
