"""Seeing the model calls inside an agent, whatever it returns."""

import contextlib
import logging
import warnings
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, LLMResult
from langchain_core.tracers.context import register_configure_hook

from etapp_langgraph.models import from_cache
from etapp_langgraph.schema.episode import StopReason, Usage


class AgentStopped(Exception):
    """Raised inside an agent, in place of a model call that a limit forbids."""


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


class Watch(BaseCallbackHandler):
    """Meters one episode. A subclass can inspect requests and replies, and stop the agent."""

    run_inline = True
    raise_error = True
    ignore_chain = True
    ignore_agent = True
    ignore_retriever = True

    def __init__(self) -> None:
        self.usage = Usage()
        self.conversation: list[BaseMessage] = []
        """The latest request, with its reply."""
        self.stopped: StopReason | None = None
        self.on_stop: Callable[[], object] = lambda: None

    def limit_reached(self) -> StopReason | None:
        return None

    def saw_request(self, messages: list[BaseMessage], tools: list[Any] | None) -> None:
        """`tools` is None where the model does not say what is bound to it."""

    def saw_reply(self, reply: AIMessage) -> None:
        pass

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        token = current_watch.set(self)
        try:
            yield
        finally:
            current_watch.reset(token)

    def on_chat_model_start(self, serialized: dict[str, Any], messages: list[list[BaseMessage]], **kwargs: Any) -> None:
        self.stopped = self.stopped or self.limit_reached()
        if self.stopped:
            self.on_stop()
            raise AgentStopped(self.stopped)
        self.conversation = list(messages[0])
        self.saw_request(messages[0], (kwargs.get("invocation_params") or {}).get("tools"))

    def on_llm_end(self, response: LLMResult, **kwargs: Any) -> None:
        for first, *_ in filter(None, response.generations):
            reply = first.message if isinstance(first, ChatGeneration) else None
            reply = reply if isinstance(reply, AIMessage) else AIMessage(first.text)
            self.usage += usage_of(reply)
            self.conversation.append(reply)
            self.saw_reply(reply)


# Unlike a callback in the config, this hook also reaches models that an agent calls with callbacks of its own.
current_watch: ContextVar[Watch | None] = ContextVar("etapp_watch", default=None)
register_configure_hook(current_watch, inheritable=True)
# LangChain logs every exception from a callback and drops the callbacks after it, but this one is no fault.
warnings.filterwarnings("ignore", "coroutine 'ahandle_event' was never awaited", RuntimeWarning)
logging.getLogger("langchain_core.callbacks.manager").addFilter(
    lambda record: AgentStopped.__name__ not in record.getMessage()
)
