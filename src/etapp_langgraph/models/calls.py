"""How the built-in graphs and judges call a model: with retries, a rate limit and a cache."""

import asyncio
import contextvars
import threading
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future, wait
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import RunnableConfig

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.event_loop import blocking_sleep, run_blocking
from etapp_langgraph.models import failures
from etapp_langgraph.models.adaptation import describe_adaptation, refused_parameter
from etapp_langgraph.models.cache import as_read_by_model
from etapp_langgraph.models.endpoint import ModelRequestParts, Protocol, Target
from etapp_langgraph.models.identity import keys_of, label, speaks_openai
from etapp_langgraph.models.readiness import fatal_message, unreachable_message
from etapp_langgraph.models.request_manager import current_requests
from etapp_langgraph.models.scope import Sleep
from etapp_langgraph.models.streamed_calls import StreamedCalls
from etapp_langgraph.models.user_models import USER_MODEL_CALLS
from etapp_langgraph.schema.base import JsonDict

Send = Callable[[Target, list[BaseMessage], JsonDict, float | None], Awaitable[AIMessage]]

# A 429 while other requests get through is only a queue, so it has this many times the usual tries.
_QUEUE_PATIENCE = 10


def ask(
    model: BaseChatModel,
    messages: Sequence[BaseMessage],
    *,
    tools: Sequence[JsonDict] = (),
    protocol: Protocol = "native",
    json_schema: JsonDict | None = None,
    stop: Sequence[str] | None = None,
    config: RunnableConfig | None = None,
) -> AIMessage:
    """Get one reply, with the retries, adaptation, rate limit and cache of the active `RequestManager`.

    `tools` are OpenAI tool dicts. They are sent under the "native" protocol; under "react" only a local model uses
    them, for its grammar. A server may refuse or ignore `json_schema` and `stop`, so the prompt must
    describe the format and the caller must check the reply.

    Raises:
        ModelSetupError: No request can succeed.
        ContextOverflow: The messages do not fit the model's window.
        ModelUnavailable: Every try failed.
        RequestRejected: The server turned down this request alone.
    """
    request = ModelRequestParts(messages, tools, protocol, json_schema, stop)
    return run_blocking(_Call(model, request, config, _send_blocking, blocking_sleep).reply())


async def aask(
    model: BaseChatModel,
    messages: Sequence[BaseMessage],
    *,
    tools: Sequence[JsonDict] = (),
    protocol: Protocol = "native",
    json_schema: JsonDict | None = None,
    stop: Sequence[str] | None = None,
    config: RunnableConfig | None = None,
) -> AIMessage:
    """`ask`, without blocking the event loop."""
    request = ModelRequestParts(messages, tools, protocol, json_schema, stop)
    return await _Call(model, request, config, _send, asyncio.sleep).reply()


class _Call:
    def __init__(
        self, model: BaseChatModel, request: ModelRequestParts, config: RunnableConfig | None, send: Send, sleep: Sleep
    ) -> None:
        self._manager, self._scope = current_requests()
        self._endpoint = self._manager.endpoint(model)
        self._request, self._config, self._send, self._sleep = request, config, send, sleep
        self._refused = self._endpoint.refused

    async def reply(self) -> AIMessage:
        # The hooks for users' own models would pace and cache this request a second time.
        token = USER_MODEL_CALLS.set(None)
        try:
            return await self._cached() if self._scope.cache else await self._retried()
        finally:
            USER_MODEL_CALLS.reset(token)

    async def _cached(self) -> AIMessage:
        cache, request = self._scope.cache, self._request
        assert cache is not None
        messages = [as_read_by_model(vars(message)) for message in request.messages]
        key = self._scope.cache_key(self._endpoint.identity, {**vars(request), "messages": messages})
        if entry := cache.get(key):
            self._manager.record(entry.adaptations)
            replay = _Replay(reply=entry.replies[0], name="ReplyCache", cache=False)
            return await self._send(replay, list(request.messages), {"config": self._config}, None)
        reply = await self._retried()
        cache.put(key, [reply], self._adaptations())
        return reply

    async def _retried(self) -> AIMessage:
        endpoint, retries = self._endpoint, self._manager.retries
        tries = failed = 0
        progress = endpoint.throttle.successes
        while True:
            try:
                reply = await self._once()
            except Exception as error:
                if (
                    endpoint.unchecked
                    and not endpoint.throttle.successes
                    and (cause := failures.failure_to_connect(error))
                ):
                    raise ModelSetupError(unreachable_message(endpoint.model, cause)) from None
                kind = failures.classify(error)
                if kind != "overflow" and self._adapt(error):
                    continue
                queued = failures.status_of(error) == 429 and endpoint.throttle.successes > progress
                tries, failed, progress = tries + 1, failed + (not queued), endpoint.throttle.successes
                if kind != "transient" or failed > retries or tries > retries * _QUEUE_PATIENCE:
                    self._give_up(error, kind, tries)
                    raise
                await self._scope.wait(self._manager.backoff(max(failed - 1, 0), error), self._sleep)
            else:
                # Kept only now that the request has succeeded without them: that proves the guess.
                if self._refused - endpoint.refused:
                    endpoint.refused |= self._refused
                    self._manager.record(self._adaptations())
                return reply

    async def _once(self) -> AIMessage:
        endpoint, outcome = self._endpoint, {}
        try:
            await self._scope.enter(endpoint.throttle, self, self._sleep)
            await self._scope.pace(self._sleep)
            if endpoint.fatal:
                raise ModelSetupError(endpoint.fatal)
            self._refused |= endpoint.refused
            target, options = endpoint.prepare(self._request, self._refused)
            streamed = StreamedCalls()
            options["config"] = streamed.added_to(self._config) if self._request.tools else self._config
            reply = await self._send(target, list(self._request.messages), options, endpoint.timeout)
            outcome = {"succeeded": True}
            return streamed.as_sent(reply)
        except Exception as error:
            if speaks_openai(endpoint.model):
                failures.mark_as_models(error)
            outcome = {"rate_limited": failures.status_of(error) == 429}
            if isinstance(error, TimeoutError) or "Timeout" in type(error).__name__:
                self._scope.waited += endpoint.timeout or 0.0
            raise
        finally:
            endpoint.throttle.leave(self, **outcome)

    def _adapt(self, error: Exception) -> bool:
        if failures.status_of(error) is None and not failures.error_body(error):
            return False
        parameter = refused_parameter(error, self._endpoint.optional_parameters(self._request) - self._refused)
        if parameter:
            self._refused |= {parameter}
        return parameter is not None

    def _adaptations(self) -> list[str]:
        return [describe_adaptation(self._endpoint.identity["name"], name) for name in sorted(self._refused)]

    def _give_up(self, error: Exception, kind: failures.FailureKind, tries: int) -> None:
        """Raise our own error for a server's. The cause is left off, since a traceback would show a quoted key."""
        if isinstance(error, ModelSetupError | failures.ContextOverflow):
            return
        model = label(self._endpoint.model)
        detail = failures.describe_error(error, keys_of(self._endpoint.model))
        if kind == "fatal":
            self._endpoint.fatal = fatal_message(self._endpoint.model, error)
            raise ModelSetupError(self._endpoint.fatal) from None
        if kind == "overflow":
            raise failures.ContextOverflow(f"The conversation is too long for {model} ({detail})") from None
        if kind == "transient":
            count = "once" if tries == 1 else f"{tries} times"
            raise failures.ModelUnavailable(f"{model} failed {count} (last: {detail})") from None
        if failures.status_of(error):
            raise failures.RequestRejected(f"{model} rejected a request ({detail})") from None


async def _send(target: Target, messages: list[BaseMessage], options: JsonDict, timeout: float | None) -> AIMessage:
    try:
        async with asyncio.timeout(timeout) as limit:
            return await target.ainvoke(messages, **options)
    except TimeoutError:
        if limit.expired():
            raise TimeoutError(f"no reply in {timeout:g} s") from None
        raise


async def _send_blocking(
    target: Target, messages: list[BaseMessage], options: JsonDict, timeout: float | None
) -> AIMessage:
    if timeout is None:
        return target.invoke(messages, **options)
    outcome: Future[AIMessage] = Future()

    def invoke() -> None:
        try:
            outcome.set_result(target.invoke(messages, **options))
        except BaseException as error:
            outcome.set_exception(error)

    # A daemon, not a pool's thread: a call that never returns must not keep the process alive.
    threading.Thread(target=contextvars.copy_context().run, args=(invoke,), daemon=True).start()
    if not wait([outcome], timeout).done:
        raise TimeoutError(f"no reply in {timeout:g} s")
    return outcome.result()


class _Replay(BaseChatModel):
    """Gives a cached reply the way a model would, so that callbacks and streams still see it."""

    reply: AIMessage

    @property
    def _llm_type(self) -> str:
        return "reply-cache"

    def _generate(self, *args: Any, **kwargs: Any) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=self.reply)])

    async def _agenerate(self, *args: Any, **kwargs: Any) -> ChatResult:
        return self._generate()
