"""A callback that counts an agent's model calls and tokens, whatever the agent returns."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, LLMResult
from langchain_core.tracers.context import register_configure_hook

from etapp_langgraph.models import classify, from_cache
from etapp_langgraph.schema.episode import StopReason, Usage


class AgentStopped(BaseException):
    """Raised inside an agent, in place of a model call that a limit forbids.

    It is no `Exception`, so that the agent's retry code does not catch it and LangChain does not log it as a fault.
    """


def usage_of(reply: AIMessage) -> Usage:
    cached = from_cache(reply)
    if not (counts := reply.usage_metadata):
        return Usage(requests=1, cached_requests=cached, input_tokens=None, output_tokens=None)
    sent, received = counts["input_tokens"], counts["output_tokens"]
    return Usage(
        requests=1,
        cached_requests=cached,
        input_tokens=sent,
        output_tokens=received,
        cached_input_tokens=sent * cached,
        cached_output_tokens=received * cached,
    )


def tool_names(tools: list[Any] | None) -> list[str]:
    """The names of the tools bound to a request, in any provider's format. A provider's own tool may have none."""
    names = (
        tool.get("function", tool).get("name") if isinstance(tool, dict) else getattr(tool, "name", None)
        for tool in tools or ()
    )
    return [name for name in names if name and isinstance(name, str)]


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
        self._in_flight: dict[UUID, list[BaseMessage]] = {}
        self._failed: list[tuple[list[tuple[str, str]], BaseException]] = []
        self._lock = threading.Lock()

    @property
    def run_inline(self) -> bool:  # type: ignore[override]
        # Inline is far cheaper, but an inline handler that raises leaves the other handlers' coroutines unawaited.
        return not (self.stopped or self.limit_reached())

    @property
    def outage(self) -> BaseException | None:
        """The server's or network's fault behind a request that no retry or fallback went on to answer."""
        return next((error for _, error in self._failed), None)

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
        self.conversation, self._in_flight[run_id] = list(messages[0]), list(messages[0])
        self.saw_request(messages[0], (kwargs.get("invocation_params") or {}).get("tools"))

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **kwargs: Any) -> None:
        self._settle(run_id, None)
        for first, *_ in filter(None, response.generations):
            reply = first.message if isinstance(first, ChatGeneration) else None
            reply = reply if isinstance(reply, AIMessage) else AIMessage(first.text)
            with self._lock:
                self.usage += usage_of(reply)
            self.conversation.append(reply)
            self.saw_reply(reply)

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **kwargs: Any) -> None:
        if isinstance(error, GeneratorExit):
            # The agent stopped reading a stream. That was a turn all the same, and it was paid for.
            begun = filter(None, kwargs["response"].generations if "response" in kwargs else ())
            text = next((first.text for first, *_ in begun), "")
            self.on_llm_end(LLMResult(generations=[[ChatGeneration(message=AIMessage(text))]]), run_id=run_id)
        elif isinstance(error, Exception):
            self._settle(run_id, error if classify(error) in ("transient", "fatal") else None)

    def _settle(self, run_id: UUID, fault: BaseException | None) -> None:
        """A request replaces the failed ones that it repeats or continues."""
        messages = self._in_flight.pop(run_id, None)
        if messages is not None and (fault or self._failed):
            asked = [(message.type, str(message.text)) for message in messages]
            with self._lock:
                others = [(earlier, error) for earlier, error in self._failed if asked[: len(earlier)] != earlier]
                self._failed = [*others, (asked, fault)] if fault else others


# Unlike a callback in the config, this hook also reaches models that an agent calls with callbacks of its own.
current_monitor: ContextVar[Monitor | None] = ContextVar("etapp_monitor", default=None)
register_configure_hook(current_monitor, inheritable=True)
