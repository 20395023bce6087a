"""Sends one request to a chat model under a time limit, blocking or not."""

import asyncio
import contextvars
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from typing import Any

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable

from etapp_langgraph.schema.base import JsonDict

Target = Runnable[LanguageModelInput, AIMessage]
SecondsLeft = Callable[[], float] | None
"""The time limit, which can move while the request is in flight. None is no limit."""
Send = Callable[[Target, list[BaseMessage], JsonDict, SecondsLeft], Awaitable[AIMessage]]


class NoReply(TimeoutError):
    """The time limit has passed."""


async def send(target: Target, messages: list[BaseMessage], options: JsonDict, seconds_left: SecondsLeft) -> AIMessage:
    if seconds_left is None:
        return await target.ainvoke(messages, **options)
    loop, limit = asyncio.get_running_loop(), asyncio.timeout(None)
    timer: asyncio.TimerHandle

    def check() -> None:
        nonlocal timer
        if (left := seconds_left()) > 0:
            timer = loop.call_later(left, check)
        else:
            limit.reschedule(loop.time())

    timer = loop.call_later(seconds_left(), check)
    try:
        async with limit:
            return await target.ainvoke(messages, **options)
    except TimeoutError:
        if limit.expired():
            raise NoReply from None
        raise
    finally:
        timer.cancel()


async def send_blocking(
    target: Target, messages: list[BaseMessage], options: JsonDict, seconds_left: SecondsLeft
) -> AIMessage:
    if seconds_left is None:
        return target.invoke(messages, **options)
    outcome: Future[AIMessage] = Future()

    def invoke() -> None:
        try:
            outcome.set_result(target.invoke(messages, **options))
        except BaseException as error:
            outcome.set_exception(error)

    # A daemon, not a pool's thread: a call that never returns must not keep the process alive.
    threading.Thread(target=contextvars.copy_context().run, args=(invoke,), daemon=True).start()
    while not wait([outcome], max(seconds_left(), 0)).done:
        if seconds_left() <= 0:
            raise NoReply
    return outcome.result()


class CachedModel(BaseChatModel):
    """Gives a cached reply the way a model would, so that callbacks and streams still see it."""

    reply: AIMessage

    @property
    def _llm_type(self) -> str:
        return "reply-cache"

    def _generate(self, *args: Any, **kwargs: Any) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=self.reply)])

    async def _agenerate(self, *args: Any, **kwargs: Any) -> ChatResult:
        return self._generate()
