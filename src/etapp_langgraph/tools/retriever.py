"""Semantic search over tools."""

import asyncio
import threading
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.retrievers import BaseRetriever
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import ConfigDict, Field, PrivateAttr

from etapp_langgraph.errors import EtappError
from etapp_langgraph.sandbox import BUILTIN_APIS, Api
from etapp_langgraph.schema.text import whole_characters
from etapp_langgraph.tools.api_tool import ApiTool
from etapp_langgraph.tools.embeddings import load_embeddings
from etapp_langgraph.tools.index import Hit, ToolEntry, ToolIndex, name_in_words
from etapp_langgraph.tools.vector_cache import VectorCache

_QUERIES_KEPT = 4096


class ToolRetriever(BaseRetriever):
    """Finds the tools that suit a query. Each document is a tool's description, with its `name` and `score`.

    Nothing is loaded until the first search. Every text and query is embedded once, and kept on disk.
    """

    model_config = ConfigDict(extra="forbid")

    tools: Sequence[Api | BaseTool] | None = None
    """What to index. The default is the sandbox's tools. A tool's `metadata["hints"]` adds phrasings for it."""
    embeddings: Embeddings | str | None = None
    """LangChain embeddings, or a sentence-transformers id or folder. The default is all-MiniLM-L6-v2."""
    k: int = Field(default=3, ge=1)
    cache_dir: Path | None = None

    _search: "_Search" = PrivateAttr()
    _siblings: dict[tuple[Api, ...], "ToolRetriever"] = PrivateAttr(default_factory=dict)

    def model_post_init(self, context: Any, /) -> None:
        tools = BUILTIN_APIS.values() if self.tools is None else self.tools
        self._search = _Search(tuple(tools), VectorCache(load_embeddings(self.embeddings), self.cache_dir))

    @property
    def entries(self) -> Mapping[str, ToolEntry]:
        """The indexed tools, by name."""
        return self._search.entries()

    def covering(self, apis: Mapping[str, Api]) -> "ToolRetriever":
        """A retriever that indexes these tools. If this one was given its own `tools`, it is returned as it is."""
        if self.tools is not None or apis is BUILTIN_APIS:
            return self
        tools = tuple(apis.values())
        if tools not in self._siblings:
            sibling = ToolRetriever(tools=tools, embeddings=self.embeddings, k=self.k, cache_dir=self.cache_dir)
            self._siblings.setdefault(tools, sibling)
        return self._siblings[tools]

    def warm(self, apis: Mapping[str, Api] = BUILTIN_APIS) -> None:
        """Build the index for a sandbox with these tools now, so that no episode waits for it.

        Raises:
            ModelSetupError: The embedding model is needed and cannot be loaded.
        """
        self.covering(apis)._search.index()

    def search(self, queries: Iterable[str], k: int | None = None) -> list[Hit]:
        """The best `k` tools for each query, without repeats: every query's first, then every query's second."""
        count = self.k if k is None else k
        if count < 1:
            raise EtappError(f"k must be at least 1; got {count}.")
        rankings = [self._search.ranking(query)[:count] for query in queries]
        hits: dict[str, Hit] = {}
        for place in zip_longest(*rankings):
            for hit in sorted(place, key=lambda hit: -hit.score):
                hits.setdefault(hit.tool.name, hit)
        return list(hits.values())

    async def asearch(self, queries: Sequence[str], k: int | None = None) -> list[Hit]:
        """`search`, in a thread unless every query has been seen before."""
        if all(map(self._search.knows, queries)):
            return self.search(queries, k)
        return await asyncio.to_thread(self.search, queries, k)

    def _get_relevant_documents(self, query: str, *, k: int | None = None, **kwargs: Any) -> list[Document]:
        return _documents(self.search([query], k))

    async def _aget_relevant_documents(self, query: str, *, k: int | None = None, **kwargs: Any) -> list[Document]:
        return _documents(await self.asearch([query], k))


def default_retriever() -> ToolRetriever:
    return _retriever_for(load_embeddings())


@cache
def _retriever_for(embeddings: Embeddings) -> ToolRetriever:
    return ToolRetriever(embeddings=embeddings)


class _Search:
    """A retriever's index, which is built on first use, and its cache of rankings."""

    def __init__(self, tools: tuple[Api | BaseTool, ...], vectors: VectorCache) -> None:
        names = [tool.name for tool in tools]
        if not names:
            raise EtappError("A ToolRetriever needs at least one tool.")
        if len(set(names)) < len(names):
            raise EtappError(f"Two of the tools to index are named {max(names, key=names.count)!r}.")
        self._tools, self._vectors = tools, vectors
        self._entries: dict[str, ToolEntry] = {}
        self._index: ToolIndex | None = None
        self._rankings: dict[str, tuple[Hit, ...]] = {}
        self._lock = threading.RLock()

    def entries(self) -> dict[str, ToolEntry]:
        self._entries = self._entries or {tool.name: _entry(tool) for tool in self._tools}
        return self._entries

    def index(self) -> ToolIndex:
        with self._lock:
            self._index = self._index or ToolIndex(list(self.entries().values()), self._vectors)
            return self._index

    def knows(self, query: str) -> bool:
        return _tidied(query) in self._rankings

    def ranking(self, query: str) -> tuple[Hit, ...]:
        query = _tidied(query)
        if known := self._rankings.get(query):
            return known
        ranking = self.index().rank(query)
        with self._lock:
            self._rankings[query] = ranking
            if len(self._rankings) > _QUERIES_KEPT:
                del self._rankings[next(iter(self._rankings))]
        return ranking


def _entry(tool: Api | BaseTool) -> ToolEntry:
    tool = tool.api if isinstance(tool, ApiTool) else tool
    if isinstance(tool, Api):
        return ToolEntry(tool.name, tool.description, tool.parameters, tool.search_texts)
    hints = (tool.metadata or {}).get("hints", ())
    texts = [name_in_words(tool.name), tool.description, *([hints] if isinstance(hints, str) else hints)]
    parameters = convert_to_openai_tool(tool)["function"].get("parameters", {})
    return ToolEntry(tool.name, tool.description, parameters, tuple(filter(None, texts)))


def _tidied(query: str) -> str:
    return " ".join(whole_characters(query).split())


def _documents(hits: Iterable[Hit]) -> list[Document]:
    return [
        Document(hit.tool.description, id=hit.tool.name, metadata={"name": hit.tool.name, "score": hit.score})
        for hit in hits
    ]
