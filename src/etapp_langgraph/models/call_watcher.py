"""A callback for one model call, which sees what the returned message no longer shows."""

from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.runnables import RunnableConfig, ensure_config

from etapp_langgraph.models.replies import split_calls
from etapp_langgraph.models.reply_check import ReplyCheck


class CallWatcher(BaseCallbackHandler):
    """Notes whether the reply was streamed, and keeps the argument text of its tool calls.

    LangChain closes the open quotes and braces of streamed arguments and drops the text, so that half an email
    looks like a whole one. Not every server says when it has cut a reply off.
    """

    run_inline = True

    def __init__(self) -> None:
        self.check = ReplyCheck(())
        self._chunks: list[AIMessageChunk] = []

    def added_to(self, config: RunnableConfig | None) -> RunnableConfig:
        config = config if config and "callbacks" in config else ensure_config(config)
        callbacks = config.get("callbacks") or []
        if isinstance(callbacks, list):
            return {**config, "callbacks": [*callbacks, self]}
        manager = callbacks.copy()
        manager.add_handler(self)
        return {**config, "callbacks": manager}

    def on_chat_model_start(self, serialized: Any, messages: list[list[BaseMessage]], **details: Any) -> None:
        self.check = ReplyCheck.of(serialized, messages[0], details)

    def on_llm_new_token(self, token: Any, *, chunk: Any = None, **kwargs: Any) -> None:
        self.check.streamed = True
        message = getattr(chunk, "message", None)
        if isinstance(message, AIMessageChunk) and message.tool_call_chunks:
            self._chunks.append(message)

    def as_sent(self, reply: AIMessage) -> AIMessage:
        """The reply, in which a call whose arguments are not a whole JSON object is an invalid call."""
        if not self._chunks:
            return reply
        sent = (self._chunks[0] + self._chunks[1:]).tool_call_chunks
        valid, invalid = split_calls((call["name"], call["args"], call["id"]) for call in sent)
        return reply.model_copy(update={"tool_calls": valid, "invalid_tool_calls": invalid}) if invalid else reply
