"""Extends a run's rate limit and reply cache to the models that a user's own agent calls.

The rate limit needs only a callback. The cache cannot be a callback, and an agent may create its models at any time,
so it goes through LangChain's global cache. That is set only while an episode with the cache on is running. Calls
from outside the episode reach the cache that was there before, which is put back afterwards.
"""

import asyncio
import json
import os
import re
import threading
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from langchain_core.caches import BaseCache
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.globals import get_llm_cache, set_llm_cache
from langchain_core.outputs import ChatGeneration, Generation, LLMResult
from langchain_core.tracers.context import register_configure_hook

from etapp_langgraph.event_loop import blocking_sleep, in_event_loop, run_blocking
from etapp_langgraph.models.cache import as_read_by_model, digest, from_cache
from etapp_langgraph.models.capacity import ServerQueue, Ticket
from etapp_langgraph.models.failures import is_busy, mark_from_model
from etapp_langgraph.models.identity import request_address
from etapp_langgraph.models.providers import KNOWN_CLIENTS
from etapp_langgraph.models.scope import RequestScope, Sleep
from etapp_langgraph.models.throttle import Throttle


def _sync_or_async(steps: Callable[..., Coroutine[Any, Any, None]]) -> Any:
    """A callback that is awaited inside an event loop and blocks outside one. LangChain looks it up per event."""

    def choose(calls: "UserModelCalls") -> Callable[..., Any]:
        caller = threading.get_ident()

        async def awaited(*args: Any, **kwargs: Any) -> None:
            # For a blocking call made inside an event loop, LangChain awaits this in another thread.
            await steps(calls, asyncio.sleep, threading.get_ident() != caller, *args, **kwargs)

        def blocking(*args: Any, **kwargs: Any) -> None:
            run_blocking(steps(calls, blocking_sleep, False, *args, **kwargs))

        return awaited if in_event_loop() else blocking

    return property(choose)


@dataclass
class _RunningCall:
    provider: str | None
    queue: ServerQueue | None
    ticket: Ticket
    streaming: bool = False


class UserModelCalls(BaseCallbackHandler):
    """Holds each model call in a scope until the throttle, the rate limit and its server's queue let it go."""

    run_inline = True
    ignore_chain = ignore_agent = ignore_retriever = ignore_custom_event = True

    def __init__(self, scope: RequestScope, throttle: Throttle, queue_of: Callable[[str], ServerQueue]) -> None:
        self.scope = scope
        self.missed: dict[str, list[str]] = {}
        """The cache keys of requests in flight."""
        self._throttle, self._queue_of = throttle, queue_of
        self._running: dict[UUID, _RunningCall] = {}
        self._paced = 0

    async def _start(
        self, sleep: Sleep, blocks_loop: bool, serialized: Any, messages: Any, *, run_id: UUID, **details: Any
    ) -> None:
        metadata, kwargs = details.get("metadata") or {}, serialized.get("kwargs") or {}
        provider, timeout = metadata.get("ls_provider"), kwargs.get("request_timeout")
        server = _server_of(provider, serialized)
        ticket = self.scope.ticket(timeout if isinstance(timeout, int | float) else None)
        call = self._running[run_id] = _RunningCall(provider, self._queue_of(server) if server else None, ticket)
        if not blocks_loop:
            await self.scope.enter(self._throttle, run_id, sleep)
        if self.scope.cache is None:
            return await self.take_turn(call, sleep, blocks_loop)
        # LangChain's own cache key omits the model's name for some providers, and a server set by the environment.
        settings = {name: value for name, value in metadata.items() if name.startswith("ls_")}
        default = None if kwargs.get("openai_api_base") else os.environ.get("OPENAI_BASE_URL")
        _CALLED_MODEL.set((serialized.get("repr"), details.get("invocation_params"), sorted(settings.items()), default))
        _RUNNING_CALL.set(call)
        return None

    async def _end(self, sleep: Sleep, blocks_loop: bool, response: LLMResult, *, run_id: UUID, **details: Any) -> None:
        if run_id not in self._running:
            return
        replies = [item.message for batch in response.generations for item in batch if isinstance(item, ChatGeneration)]
        cached = any(map(from_cache, replies))
        self._leave(run_id, succeeded=not cached)
        if cached:
            for reply in replies:
                # LangChain adds a cost of zero to a cached reply, even to one that has no token counts.
                if "input_tokens" not in (getattr(reply, "usage_metadata", None) or {}):
                    vars(reply)["usage_metadata"] = None
            return
        if not self._paced:
            # Pacing happens in the cache lookup, which this request skipped, so it waits afterwards.
            await self.take_turn(None, sleep, blocks_loop)
        self._paced -= 1

    on_chat_model_start = _sync_or_async(_start)
    on_llm_end = _sync_or_async(_end)

    def on_llm_new_token(self, token: Any, *, run_id: UUID, **details: Any) -> None:
        if call := self._running.get(run_id):
            call.streaming = True

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **details: Any) -> None:
        if call := self._running.get(run_id):
            mark_from_model(error, call.provider)
        self._leave(run_id, rate_limited=is_busy(error))
        self._paced = max(0, self._paced - 1)

    async def take_turn(self, call: _RunningCall | None, sleep: Sleep, blocks_loop: bool) -> None:
        """Wait for the rate limit, and then for a place at the call's server."""
        self._paced += 1
        await self.scope.pace(sleep)
        if call is None or call.queue is None:
            return
        # The request that it would wait for may need this event loop, or be a stream that this agent has left open.
        if blocks_loop or any(other.streaming for other in list(self._running.values())):
            call.queue.try_enter(call.ticket, force=True)
        else:
            await self.scope.enter(call.queue, call.ticket, sleep)

    def close(self) -> None:
        for run_id in list(self._running):
            self._leave(run_id)

    def _leave(self, run_id: UUID, **outcome: bool) -> None:
        if (call := self._running.pop(run_id, None)) and call.queue:
            call.queue.leave(call.ticket, answered=outcome.get("succeeded", False))
        self._throttle.leave(run_id, **outcome)


def _server_of(provider: str | None, serialized: Any) -> str | None:
    """A callback is not given the model, only its arguments or its repr."""
    if provider not in KNOWN_CLIENTS:
        return None
    kwargs = serialized.get("kwargs") or {}
    url = next((kwargs[name] for name in _URL_ARGUMENTS if isinstance(kwargs.get(name), str)), None)
    if url is None and (shown := re.search(r"\bbase_url='([^']+)'", serialized.get("repr") or "")):
        url = shown[1]
    return request_address(provider, url or (os.environ.get("OPENAI_BASE_URL") if provider == "openai" else None))


USER_MODEL_CALLS: ContextVar[UserModelCalls | None] = ContextVar("etapp_user_model_calls", default=None)
_CALLED_MODEL: ContextVar[object] = ContextVar("etapp_called_model", default=None)
_RUNNING_CALL: ContextVar[_RunningCall | None] = ContextVar("etapp_running_call", default=None)
_URL_ARGUMENTS = ("openai_api_base", "anthropic_api_url", "base_url")
_INSTALLING = threading.Lock()
register_configure_hook(USER_MODEL_CALLS, inheritable=False)


class _ScopedCache(BaseCache):
    """Stands in as LangChain's global cache while any scope has a cache. Other calls reach the one it replaced."""

    def __init__(self, replaced: BaseCache | None) -> None:
        self.replaced = replaced
        self.scopes = 0

    def lookup(self, prompt: str, llm_string: str) -> Sequence[Generation] | None:
        if calls := _caching_calls():
            return run_blocking(self._find(calls, prompt, llm_string, blocking_sleep))
        return self.replaced.lookup(prompt, llm_string) if self.replaced else None

    async def alookup(self, prompt: str, llm_string: str) -> Sequence[Generation] | None:
        if calls := _caching_calls():
            return await self._find(calls, prompt, llm_string, asyncio.sleep)
        return await self.replaced.alookup(prompt, llm_string) if self.replaced else None

    def update(self, prompt: str, llm_string: str, return_val: Sequence[Generation]) -> None:
        if (calls := _caching_calls()) and calls.scope.cache:
            if keys := calls.missed.get(_request(prompt, llm_string)):
                replies = [item.message for item in return_val if isinstance(item, ChatGeneration)]
                calls.scope.cache.put(keys.pop(0), replies)
        elif self.replaced:
            self.replaced.update(prompt, llm_string, return_val)

    async def aupdate(self, prompt: str, llm_string: str, return_val: Sequence[Generation]) -> None:
        if _caching_calls():
            self.update(prompt, llm_string, return_val)
        elif self.replaced:
            await self.replaced.aupdate(prompt, llm_string, return_val)

    def clear(self, **kwargs: Any) -> None:
        if self.replaced:
            self.replaced.clear(**kwargs)

    @staticmethod
    async def _find(calls: UserModelCalls, prompt: str, llm_string: str, sleep: Sleep) -> list[Generation] | None:
        request = _request(prompt, llm_string)
        key = calls.scope.cache_key(request)
        if calls.scope.cache and (entry := calls.scope.cache.get(key)):
            return [ChatGeneration(message=reply) for reply in entry.replies]
        # The oldest key is filled first, so a reply that took several tries is saved as the first try's.
        calls.missed.setdefault(request, []).append(key)
        await calls.take_turn(_RUNNING_CALL.get(), sleep, sleep is blocking_sleep and in_event_loop())
        return None


def _caching_calls() -> UserModelCalls | None:
    calls = USER_MODEL_CALLS.get()
    return calls if calls and calls.scope.cache else None


def _request(prompt: str, llm_string: str) -> str:
    messages: object
    try:
        messages = [(message["id"], as_read_by_model(message["kwargs"])) for message in json.loads(prompt)]
    except (ValueError, LookupError, TypeError):
        messages = prompt  # a text-completion model
    return digest(_CALLED_MODEL.get(), llm_string, messages)


@contextmanager
def _cache_installed() -> Iterator[None]:
    with _INSTALLING:
        current = get_llm_cache()
        cache = current if isinstance(current, _ScopedCache) else _ScopedCache(current)
        cache.scopes += 1
        set_llm_cache(cache)
    try:
        yield
    finally:
        with _INSTALLING:
            cache.scopes -= 1
            if not cache.scopes and get_llm_cache() is cache:
                set_llm_cache(cache.replaced)


@contextmanager
def covering_user_models(
    scope: RequestScope, throttle: Throttle, queue_of: Callable[[str], ServerQueue]
) -> Iterator[None]:
    calls = UserModelCalls(scope, throttle, queue_of)
    token = USER_MODEL_CALLS.set(calls)
    try:
        with _cache_installed() if scope.cache else nullcontext():
            yield
    finally:
        calls.close()
        USER_MODEL_CALLS.reset(token)
