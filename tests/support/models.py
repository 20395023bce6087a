"""An in-process chat model that says what a test tells it to."""

import threading
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import PrivateAttr


def calling(name, args=None, *, id="call_1", content=""):
    """A reply that makes one native tool call."""
    return AIMessage(content, tool_calls=[{"name": name, "args": args or {}, "id": id}])


class ScriptedModel(BaseChatModel):
    """Gives `replies` in order (the last one repeats), or `replies(messages)`. An exception among them is raised.

    `requests` holds each call's messages, and `options` each call's keyword arguments (tools, stop).
    """

    model_name: str = "scripted"
    _replies: Any = PrivateAttr()
    _requests: list = PrivateAttr(default_factory=list)
    _options: list = PrivateAttr(default_factory=list)
    _lock: Any = PrivateAttr(default_factory=threading.Lock)

    def __init__(self, replies, **fields):
        super().__init__(**fields)
        self._replies = replies

    @property
    def requests(self):
        return self._requests

    @property
    def options(self):
        return self._options

    @property
    def _llm_type(self):
        return "scripted"

    @property
    def _identifying_params(self):
        return {"model_name": self.model_name}

    def bind_tools(self, tools, **kwargs):
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools], **kwargs)

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        with self._lock:
            turn = len(self._requests)
            self._requests.append(list(messages))
            self._options.append({**kwargs, "stop": stop})
        script = self._replies
        reply = script(messages) if callable(script) else script[min(turn, len(script) - 1)]
        if isinstance(reply, BaseException):
            raise reply
        message = AIMessage(reply) if isinstance(reply, str) else reply.model_copy(deep=True)
        if message.usage_metadata is None:
            read, written = sum(len(m.text) for m in messages) // 4 + 1, len(message.text) // 4 + 1
            message.usage_metadata = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
        return ChatResult(generations=[ChatGeneration(message=message)])

    async def _agenerate(self, messages, stop=None, run_manager=None, **kwargs):
        return self._generate(messages, stop, **kwargs)
