"""Undoing LangChain's repair of streamed tool calls."""

from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.messages.tool import invalid_tool_call
from langchain_core.runnables import RunnableConfig

from etapp_langgraph.graphs.readers.loose_json import Unreadable, loads


class StreamedCalls(BaseCallbackHandler):
    """Keeps the argument text of one streamed reply.

    LangChain closes the open quotes and braces of streamed arguments and drops the text, so that half an email
    looks like a whole one. Not every server says when it has cut a reply off.
    """

    run_inline = True

    def __init__(self) -> None:
        self._chunks: list[AIMessageChunk] = []

    def watching(self, config: RunnableConfig) -> RunnableConfig:
        callbacks = config.get("callbacks") or []
        if isinstance(callbacks, list):
            return {**config, "callbacks": [*callbacks, self]}
        manager = callbacks.copy()
        manager.add_handler(self)
        return {**config, "callbacks": manager}

    def on_chat_model_start(self, *args: Any, **kwargs: Any) -> None:
        # A retry starts the reply again.
        self._chunks.clear()

    def on_llm_new_token(self, token: Any, *, chunk: Any = None, **kwargs: Any) -> None:
        message = getattr(chunk, "message", None)
        if isinstance(message, AIMessageChunk) and message.tool_call_chunks:
            self._chunks.append(message)

    def as_sent(self, reply: AIMessage) -> AIMessage:
        """The reply itself, unless its arguments were mended: then with their text, for the reader to judge."""
        if not self._chunks:
            return reply
        sent = (self._chunks[0] + self._chunks[1:]).tool_call_chunks
        try:
            if [loads(call["args"] or "{}") for call in sent] == [call["args"] for call in reply.tool_calls]:
                return reply
        except Unreadable:
            pass
        unparsed = [invalid_tool_call(name=call["name"], args=call["args"], id=call["id"]) for call in sent]
        return reply.model_copy(update={"tool_calls": [], "invalid_tool_calls": unparsed})
