"""A callback that counts an agent's model calls and tokens, whatever the agent returns."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, LLMResult
from langchain_core.tracers.context import register_configure_hook

from etapp_langgraph.models import classify, forget, from_cache
from etapp_langgraph.models.failures import BadReply, mark_from_model, mark_from_tool
from etapp_langgraph.models.reply_check import ReplyCheck, how_it_ended
from etapp_langgraph.models.request_manager import current_requests
from etapp_langgraph.models.user_models import USER_MODEL_CALLS
from etapp_langgraph.schema.episode import StopReason, Usage

SERVER_FAULTS = ("transient", "fatal", "rejected")


class AgentStopped(BaseException):
    """Raised inside an agent, in place of a model call that a limit forbids.

    It is no `Exception`, so that the agent's retry code does not catch it and LangChain does not log it as a fault.
    """


def usage_of(reply: AIMessage) -> Usage:
    cached, cut_off = from_cache(reply), int(how_it_ended(reply) == "cut_off")
    if not (counts := reply.usage_metadata):
        return Usage(requests=1, cached_requests=cached, cut_off_replies=cut_off, input_tokens=None, output_tokens=None)
    sent, received = counts["input_tokens"], counts["output_tokens"]
    # Some providers bill reasoning but leave it out of the output tokens. The total or the details then show it.
    reasoning = counts.get("output_token_details", {}).get("reasoning") or 0
    received = max(received + reasoning * (reasoning > received), counts.get("total_tokens", 0) - sent)
    reused = counts.get("input_token_details", {}).get("cache_read") or 0
    return Usage(
        requests=1,
        cached_requests=cached,
        input_tokens=sent,
        output_tokens=received,
        cached_input_tokens=sent * cached,
        cached_output_tokens=received * cached,
        provider_cached_input_tokens=0 if cached else min(reused, sent),
        cut_off_replies=cut_off,
    )


def tool_names(tools: list[Any] | None) -> list[str]:
    """The names of the tools bound to a request, in any provider's format. A provider's own tool may have none."""
    names = (
        tool.get("function", tool).get("name") if isinstance(tool, dict) else getattr(tool, "name", None)
        for tool in tools or ()
    )
    return [name for name in names if name and isinstance(name, str)]


class _FailedRequest(NamedTuple):
    messages: list[tuple[str, str]]
    fault: BaseException
    has_reply: bool
    """The agent got a faulty reply, not an exception."""

    def is_replaced_by(self, messages: list[tuple[str, str]]) -> bool:
        """Whether a later request retries this one. After a faulty reply only an exact repeat does."""
        return messages == self.messages if self.has_reply else messages[: len(self.messages)] == self.messages


class Monitor(BaseCallbackHandler):
    """Follows one turn. A subclass can inspect requests and replies, and stop the agent."""

    raise_error = True
    ignore_chain = True
    ignore_retriever = True

    def __init__(self) -> None:
        self.usage = Usage()
        self.conversation: list[BaseMessage] = []
        """The latest request, with its reply."""
        self.format_errors = 0
        self.stopped: StopReason | None = None
        self.on_stop: Callable[[], object] = lambda: None
        self._in_flight: dict[UUID, ReplyCheck] = {}
        self._failed: list[_FailedRequest] = []
        self._lock = threading.Lock()

    @property
    def run_inline(self) -> bool:  # type: ignore[override]
        # Inline is far cheaper, but an inline handler that raises leaves the other handlers' coroutines unawaited.
        return not (self.stopped or self.limit_reached())

    @property
    def outage(self) -> BaseException | None:
        """The server's or network's fault behind a request that no retry or fallback went on to answer."""
        return next((failed.fault for failed in self._failed), None)

    def limit_reached(self) -> StopReason | None:
        return None

    def saw_request(self, messages: list[BaseMessage], tools: list[Any] | None) -> None:
        """`tools` is None where the model does not say what is bound to it."""

    def saw_reply(self, reply: AIMessage) -> None:
        pass

    def stop_reason(self, answer: str) -> StopReason:
        """How the turn ended, for an agent that returned and does not say."""
        return "answered" if answer else "no_answer"

    def lost_calls(self, returned: Sequence[BaseMessage]) -> str | None:
        """Why the environment's log lacks calls that the agent made, if it does."""
        return None

    def wiring_warnings(self, stop_reason: StopReason) -> tuple[str, ...]:
        """Signs that a user's agent is connected wrongly."""
        return ()

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        token = current_monitor.set(self)
        try:
            yield
        finally:
            current_monitor.reset(token)

    def on_chat_model_start(
        self, serialized: dict[str, Any], messages: list[list[BaseMessage]], *, run_id: UUID, **kwargs: Any
    ) -> None:
        self.stopped = self.stopped or self.limit_reached()
        if self.stopped:
            self.on_stop()
            raise AgentStopped(self.stopped)
        self.conversation, self._in_flight[run_id] = list(messages[0]), ReplyCheck.of(serialized, messages[0], kwargs)
        self.saw_request(messages[0], (kwargs.get("invocation_params") or {}).get("tools"))

    def on_llm_new_token(self, token: Any, *, run_id: UUID, **kwargs: Any) -> None:
        if check := self._in_flight.get(run_id):
            check.streamed = True

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **kwargs: Any) -> None:
        check, replies = self._in_flight.pop(run_id, None), _replies_in(response)
        # The built-in graphs check their own replies, and ask again.
        if check and USER_MODEL_CALLS.get():
            self._settle(check, self._fault_in(replies, check), has_reply=bool(replies))
        elif check:
            self._settle(check, None)
        for reply in replies:
            self._count(reply)

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **kwargs: Any) -> None:
        if (check := self._in_flight.pop(run_id, None)) is None:
            return
        if isinstance(error, GeneratorExit):
            # The agent stopped reading a stream. That was a turn all the same, and it was paid for.
            begun = _replies_in(kwargs["response"]) if "response" in kwargs else []
            self._settle(check, None)
            self._count(AIMessage(begun[0].text if begun else ""))
        elif isinstance(error, Exception):
            mark_from_model(error, check.provider)
            kind = classify(error)
            self._settle(check, error if kind in SERVER_FAULTS else None)
            if kind == "bad_call":
                with self._lock:
                    self.usage, self.format_errors = self.usage + Usage(requests=1), self.format_errors + 1

    def on_tool_error(self, error: BaseException, *, run_id: UUID, **kwargs: Any) -> None:
        mark_from_tool(error)

    def _count(self, reply: AIMessage) -> None:
        with self._lock:
            self.usage += usage_of(reply)
        self.conversation.append(reply)
        self.saw_reply(reply)

    def _fault_in(self, replies: list[AIMessage], check: ReplyCheck) -> Exception | None:
        if not replies:
            return BadReply("the reply holds no choices")
        if fault := check.fault(replies[0]):
            forget(*replies)
            return fault
        self.format_errors += how_it_ended(replies[0]) == "bad_call" and not replies[0].invalid_tool_calls
        current_requests()[1].look_for_truncation(check, replies[0])
        return None

    def _settle(self, check: ReplyCheck, fault: BaseException | None, *, has_reply: bool = False) -> None:
        """Record a request's outcome, and forget the earlier failures that it retries."""
        if fault or self._failed:
            asked = [(message.type, str(message.text)) for message in check.messages]
            with self._lock:
                others = [failed for failed in self._failed if not failed.is_replaced_by(asked)]
                self._failed = [*others, _FailedRequest(asked, fault, has_reply)] if fault else others


def _replies_in(response: LLMResult) -> list[AIMessage]:
    firsts = (generations[0] for generations in response.generations if generations)
    return [
        first.message
        if isinstance(first, ChatGeneration) and isinstance(first.message, AIMessage)
        else AIMessage(first.text)
        for first in firsts
    ]


# Unlike a callback in the config, this hook also reaches models that an agent calls with callbacks of its own.
current_monitor: ContextVar[Monitor | None] = ContextVar("etapp_monitor", default=None)
register_configure_hook(current_monitor, inheritable=True)
