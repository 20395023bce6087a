"""The small model behind the local reader and the local judge: one thread, and a disk cache of its answers."""

import asyncio
import contextlib
import functools
import json
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from langchain_core.messages import AIMessage

from etapp_langgraph.errors import FileError
from etapp_langgraph.models.cache import ReplyCache, cache_home, digest
from etapp_langgraph.models.local.source import find_source
from etapp_langgraph.schema.episode import Usage

if TYPE_CHECKING:
    from etapp_langgraph.models.local.entailment import EntailmentModel

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
_CACHE_FORMAT = 3


def without_markup(text: str) -> str:
    """One line with no Markdown emphasis, which only distracts a small model."""
    return " ".join(re.sub(r"[*#_]", "", text).split())


class SmallModel:
    """An entailment model that loads on first use. It is deterministic, so its answers are always cached."""

    def __init__(self, model_id: str | None = None) -> None:
        self._source = find_source(model_id or DEFAULT_MODEL)
        self.identity = self._source.identity()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="etapp-small-model")

    def __reduce__(self) -> tuple[type["SmallModel"], tuple[str]]:
        return type(self), (self._source.name,)

    async def prepare(self) -> None:
        """Fetch and load the model now. Raises ModelSetupError if that fails."""
        await asyncio.wrap_future(self._thread.submit(lambda: self._model))

    async def support(self, text: str, statements: Sequence[str]) -> tuple[list[float], Usage]:
        """For each statement, the probability that it follows from the text."""
        answers = [await asyncio.wrap_future(self._thread.submit(self._answer, text, one)) for one in statements]
        return [probability for probability, _ in answers], sum((usage for _, usage in answers), Usage())

    def _answer(self, text: str, statement: str) -> tuple[float, Usage]:
        key = digest(_CACHE_FORMAT, self.identity, text, statement)
        if self._cache and (entry := self._cache.get(key)):
            with contextlib.suppress(ValueError, TypeError):
                probability, tokens = json.loads(entry.replies[0].text)
                return probability, Usage(
                    requests=1, cached_requests=1, input_tokens=tokens, cached_input_tokens=tokens
                )
        probability, tokens = self._model.support(text, statement)
        if self._cache:
            self._cache.put(key, [AIMessage(json.dumps([probability, tokens]))])
        return probability, Usage(requests=1, input_tokens=tokens)

    @functools.cached_property
    def _cache(self) -> ReplyCache | None:
        try:
            return ReplyCache(cache_home() / "readings")
        except FileError:
            return None  # A read-only home costs time, and nothing else.

    @functools.cached_property
    def _model(self) -> "EntailmentModel":
        from etapp_langgraph.models.local.entailment import EntailmentModel

        return EntailmentModel(self._source)
