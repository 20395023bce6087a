"""How the built-in graphs and judges call a model: with retries, a rate limit and a cache."""

import asyncio
from collections.abc import Sequence
from functools import partial

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, UsageMetadata
from langchain_core.runnables import RunnableConfig

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.event_loop import blocking_sleep, run_blocking
from etapp_langgraph.models import failures
from etapp_langgraph.models.adaptation import STOP_IN_REASONING, describe_adaptation, refused_parameter
from etapp_langgraph.models.cache import as_read_by_model
from etapp_langgraph.models.call_watcher import CallWatcher
from etapp_langgraph.models.endpoint import ModelRequestParts, Protocol
from etapp_langgraph.models.error_details import error_body, status_of
from etapp_langgraph.models.identity import keys_of, label, speaks_openai
from etapp_langgraph.models.readiness import fatal_message, unreachable_message
from etapp_langgraph.models.reasoning import strip_reasoning
from etapp_langgraph.models.reply_check import BAD_CALL, how_it_ended
from etapp_langgraph.models.request_manager import current_requests
from etapp_langgraph.models.scope import Sleep
from etapp_langgraph.models.sending import CachedModel, NoReply, Send, send, send_blocking
from etapp_langgraph.models.user_models import USER_MODEL_CALLS
from etapp_langgraph.schema.base import JsonDict

# "Busy" while other requests get through is only a queue, so it has this many times the usual tries.
_QUEUE_PATIENCE = 10
# An empty reply has a few tokens. One with more had reasoning that the client dropped.
_MOST_TOKENS_OF_SILENCE = 12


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
    describe the format and the caller must check the reply. If the server could not parse the model's tool call,
    `how_it_ended(reply)` is "bad_call".

    Raises:
        ModelSetupError: No request can succeed.
        ContextOverflow: The messages do not fit the model's window.
        ModelUnavailable: Every try failed.
        RequestRejected: The server turned down this request alone.
    """
    request = ModelRequestParts(messages, tools, protocol, json_schema, stop)
    return run_blocking(_Call(model, request, config, send_blocking, blocking_sleep).reply())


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
    return await _Call(model, request, config, send, asyncio.sleep).reply()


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
            replay = CachedModel(reply=entry.replies[0], name="ReplyCache", cache=False)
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
                if kind == "bad_call":
                    return self._as_bad_call(error)
                if kind != "overflow" and self._adapt(error):
                    continue
                queued = failures.is_busy(error) and endpoint.throttle.successes > progress
                tries, failed, progress = tries + 1, failed + (not queued), endpoint.throttle.successes
                if kind != "transient" or failed > retries or tries > retries * _QUEUE_PATIENCE:
                    self._give_up(error, kind, tries)
                    raise
                await self._scope.wait(self._manager.backoff(max(failed - 1, 0), error), self._sleep)
            else:
                if self._drop_stop_words(reply):
                    continue
                # Kept only now that the request has succeeded without them: that proves the guess.
                if self._refused - endpoint.refused:
                    endpoint.refused |= self._refused
                    self._manager.record(self._adaptations())
                return reply

    async def _once(self) -> AIMessage:
        endpoint, watcher, ticket = self._endpoint, CallWatcher(), self._scope.ticket(self._endpoint.timeout)
        answered = busy = False
        try:
            await self._scope.enter(endpoint.throttle, self, self._sleep)
            await self._scope.pace(self._sleep)
            await self._scope.enter(endpoint.queue, ticket, self._sleep)
            if endpoint.fatal:
                raise ModelSetupError(endpoint.fatal)
            self._refused |= endpoint.refused
            target, messages, options = endpoint.prepare(self._request, self._refused)
            options["config"] = watcher.added_to(self._config)
            seconds_left = partial(endpoint.queue.seconds_left, ticket) if endpoint.timeout else None
            reply = watcher.as_sent(await self._send(target, messages, options, seconds_left))
            if fault := watcher.check.fault(reply):
                raise fault
            self._scope.look_for_truncation(watcher.check, reply)
            answered = True
            return reply
        except Exception as error:
            failures.mark_from_model(error, watcher.check.provider)
            busy = failures.is_busy(error)
            if isinstance(error, TimeoutError) or "Timeout" in type(error).__name__:
                self._scope.waited += endpoint.timeout or 0.0
            if isinstance(error, NoReply):
                raise TimeoutError(f"no reply in {endpoint.timeout:g} s; --request-timeout allows longer") from None
            if isinstance(error, IndexError) and speaks_openai(endpoint.model):
                raise failures.BadReply("the reply holds no choices") from None
            raise
        finally:
            endpoint.queue.leave(ticket, answered=answered)
            endpoint.throttle.leave(self, succeeded=answered, rate_limited=busy)

    def _adapt(self, error: Exception) -> bool:
        if status_of(error) is None and not error_body(error):
            return False
        parameter = refused_parameter(error, self._endpoint.optional_parameters(self._request) - self._refused)
        if parameter:
            self._refused |= {parameter}
        return parameter is not None

    def _drop_stop_words(self, reply: AIMessage) -> bool:
        """Servers apply stop words to a model's reasoning too. Returns whether that left no reply."""
        if not self._request.stop or {"stop", STOP_IN_REASONING} & self._refused or how_it_ended(reply):
            return False
        text = str(reply.text).strip()
        spoken = strip_reasoning(text)
        tokens = reply.usage_metadata["output_tokens"] if reply.usage_metadata else 0
        only_reasoned = not (spoken or reply.tool_calls or reply.additional_kwargs.get("refusal")) and bool(
            text or reply.additional_kwargs.get("reasoning_content") or tokens > _MOST_TOKENS_OF_SILENCE
        )
        # If the chat template opens the reasoning, then reasoning that is cut short would look like a reply.
        if only_reasoned or ("</think>" in text and "<think>" not in text):
            self._refused |= {STOP_IN_REASONING}
        return only_reasoned

    def _as_bad_call(self, error: Exception) -> AIMessage:
        """The server's error as the model's reply, which the readers take for a format error."""
        complaint = failures.describe_error(error, keys_of(self._endpoint.model))
        return AIMessage(
            str(error_body(error).get("failed_generation") or ""),
            response_metadata={BAD_CALL: complaint},
            usage_metadata=UsageMetadata(input_tokens=0, output_tokens=0, total_tokens=0),
        )

    def _adaptations(self) -> list[str]:
        return [describe_adaptation(self._endpoint.identity["name"], name) for name in sorted(self._refused)]

    def _give_up(self, error: Exception, kind: failures.FailureKind, tries: int) -> None:
        """Raise our own error for a server's. The cause is left off, since a traceback would show a quoted key."""
        if isinstance(error, ModelSetupError | failures.ContextOverflow):
            return
        model, detail = label(self._endpoint.model), failures.explain_error(error, keys_of(self._endpoint.model))
        if kind == "fatal":
            self._endpoint.fatal = fatal_message(self._endpoint.model, error)
            raise ModelSetupError(self._endpoint.fatal) from None
        if kind == "overflow":
            raise failures.ContextOverflow(f"The conversation is too long for {model} ({detail})") from None
        if kind == "transient":
            count = "once" if tries == 1 else f"{tries} times"
            raise failures.ModelUnavailable(f"{model} failed {count} (last: {detail})") from None
        if kind == "rejected":
            raise failures.RequestRejected(f"{model} rejected a request: {detail}") from None
