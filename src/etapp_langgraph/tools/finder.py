"""The two tools of the retrieval setting: `search_tools` and `get_tool_doc`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from difflib import get_close_matches
from functools import cache
from types import MethodType
from typing import Annotated, Any, Protocol

from pydantic import Field

from etapp_langgraph.errors import ToolError
from etapp_langgraph.memory import render_facts
from etapp_langgraph.sandbox import Api
from etapp_langgraph.sandbox.results import DEFAULT_RESULT_CHARS, Noted, Verbatim, shown
from etapp_langgraph.schema.base import SEARCH_TOOL, JsonDict
from etapp_langgraph.schema.text import compact_json
from etapp_langgraph.tools.retriever import ToolRetriever

_MOST_KEYWORDS = 20
_WORDS_IN_A_KEYWORD = 3
# For the result's envelope and its note.
_RESERVED_CHARS = 120


class Locks(Protocol):
    """What `get_tool_doc` needs from an episode: the preferences not yet shown, and a way to unlock tools."""

    def unseen_preferences(self, name: str) -> dict[str, JsonDict]: ...

    def unlock(self, names: Iterable[str]) -> None: ...


class ToolFinder:
    """Implements the two retrieval tools. The agent reads the docstrings of `search_tools` and `get_tool_doc`."""

    def __init__(
        self, retriever: ToolRetriever, locks: Locks | None = None, max_result_chars: int = DEFAULT_RESULT_CHARS
    ) -> None:
        self._retriever, self._locks, self._room = retriever, locks, max_result_chars - _RESERVED_CHARS

    def search_tools(
        self,
        keywords: Annotated[list[str], Field(min_length=1), "a short phrase for each thing you need"],
        K: Annotated[int | None, Field(ge=1), "tools for each keyword; 3 by default"] = None,
    ) -> Noted[Any]:
        """Find tools by what they do. Returns their names and descriptions, best first."""
        hits = self._retriever.search(_queries(keywords), K)
        return Noted([{"name": hit.tool.name, "description": hit.tool.description} for hit in hits])

    def get_tool_doc(
        self, tools_name: Annotated[list[str], Field(min_length=1), "exact names, from search_tools"]
    ) -> Noted[Verbatim]:
        """Read the parameters of tools and the user's preferences about them. This unlocks those tools."""
        entries = self._retriever.entries
        names = list(dict.fromkeys(name.strip() for given in tools_name for name in given.split(",")))
        problems = [self._unknown(name) for name in names if name not in entries][:5]
        wanted = [name for name in names if name in entries]
        if not wanted:
            raise ToolError(" ".join([*problems, "search_tools finds names."]))
        docs: JsonDict = {}
        for name in wanted:
            doc = {"description": entries[name].description, "parameters": entries[name].parameters}
            if self._locks and (preferences := self._locks.unseen_preferences(name)):
                doc["user_preferences"] = {category: render_facts(facts) for category, facts in preferences.items()}
            if docs and len(compact_json([docs, {name: doc}, problems, wanted[len(docs) :]])) > self._room:
                problems.append(f"Left out for size, so still unread; ask again: {', '.join(wanted[len(docs) :])}.")
                break
            docs[name] = doc
            if self._locks:
                self._locks.unlock([name])
        return Noted(Verbatim(docs), " ".join(problems))

    def api(self, name: str) -> Api:
        """The `Api` of one of the two tools, bound to this finder."""
        api = copy(search_apis()[name])
        api.function = getattr(self, name)
        return api

    def _unknown(self, name: str) -> str:
        entries = self._retriever.entries
        words = set(re.findall(r"[^\W_]+", name.lower()))
        spelling = get_close_matches(name.lower()[:80], entries, n=len(entries), cutoff=0.0)
        # Models invent names from the right words more often than they misspell them.
        by_words = sorted(spelling, key=lambda known: -len(words.intersection(known.split("_"))))
        nearest = list(dict.fromkeys([spelling[0], *by_words]))[:3]
        return f"There is no tool {shown(name)}. The nearest names are {', '.join(nearest)}."


@cache
def search_apis() -> Mapping[str, Api]:
    """The two declarations, for their schemas and validation. `ToolFinder.api` gives one that can run."""
    methods = (ToolFinder.search_tools, ToolFinder.get_tool_doc)
    apis = [Api(MethodType(method, ToolFinder), category="Tool search") for method in methods]
    # Reading the schema builds the validators, which every copy then shares.
    return {api.schema["function"]["name"]: api for api in apis}


def queries_in(name: str, args: Any) -> list[str]:
    """The queries that a call will search for, so that they can be embedded before the call enters the sandbox."""
    try:
        return _queries(search_apis()[name].validate(args)["keywords"]) if name == SEARCH_TOOL else []
    except ToolError:
        return []


def _queries(keywords: Sequence[str]) -> list[str]:
    queries: list[str] = []
    for keyword in keywords:
        # "calendar, weather" is two keywords, but a sentence with a comma is one.
        parts = re.split("[,;，]", keyword)
        queries += parts if all(len(part.split()) <= _WORDS_IN_A_KEYWORD for part in parts) else [keyword]
    queries = list(dict.fromkeys(filter(None, map(str.strip, queries))))
    if not 0 < len(queries) <= _MOST_KEYWORDS:
        raise ToolError(f"keywords cannot be {shown(keywords)}. It takes 1 to {_MOST_KEYWORDS} short phrases.")
    return queries
