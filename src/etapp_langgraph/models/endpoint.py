"""One model and its server during a run: how to build a request, and what the server has refused."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.models.adaptation import EARLIER_REASONING, STOP_IN_REASONING, adaptable_parameters, adapted
from etapp_langgraph.models.capacity import ServerQueue
from etapp_langgraph.models.identity import model_identity, speaks_openai
from etapp_langgraph.models.local.chat import LocalChatModel
from etapp_langgraph.models.replies import SEND_BACK
from etapp_langgraph.models.sending import Target
from etapp_langgraph.models.throttle import Throttle
from etapp_langgraph.schema.base import JsonDict

Protocol = Literal["native", "react", "text"]


@dataclass(frozen=True)
class ModelRequestParts:
    messages: Sequence[BaseMessage]
    tools: Sequence[JsonDict]
    protocol: Protocol
    json_schema: JsonDict | None
    stop: Sequence[str] | None


class Endpoint:
    def __init__(self, model: BaseChatModel, concurrency: int, timeout: float | None, queue: ServerQueue) -> None:
        self.model, self.queue = model, queue
        self.throttle = Throttle(concurrency)
        self.refused: frozenset[str] = frozenset()
        self.fatal: str | None = None
        """Once set, no further request is sent."""
        self.unchecked = False
        """Preflight was put off, so a first request that cannot connect is a fault of the set-up."""
        self._openai = speaks_openai(model)
        own = getattr(model, "request_timeout", None) if self._openai else None
        # A local model cannot hang, and its queue is no fault.
        self.timeout = None if isinstance(model, LocalChatModel) else own if isinstance(own, int | float) else timeout
        # Our own time limit leaves out queueing. The client's only ends a request that we have given up on.
        self._client_timeout = {"timeout": self.timeout * (2 * concurrency + 1)} if self.timeout else {}
        self._copies: dict[frozenset[str], BaseChatModel] = {}

    @cached_property
    def identity(self) -> JsonDict:
        return model_identity(self.model)

    def optional_parameters(self, request: ModelRequestParts) -> set[str]:
        """What this request sends that it could do without, or send under another name."""
        asked: JsonDict = {"stop": request.stop, "response_format": self._openai and request.json_schema}
        asked[EARLIER_REASONING] = any(SEND_BACK in message.additional_kwargs for message in request.messages)
        return {*adaptable_parameters(self.model), *(name for name, value in asked.items() if value)}

    def prepare(
        self, request: ModelRequestParts, refused: frozenset[str]
    ) -> tuple[Target, list[BaseMessage], JsonDict]:
        """What to invoke, with which messages and keyword arguments."""
        model, messages = self._copy(refused), [_not_blank(message) for message in request.messages]
        if EARLIER_REASONING in refused:
            messages = [_without_reasoning(message) for message in messages]
        options: JsonDict = {}
        if request.stop and not {"stop", STOP_IN_REASONING} & refused:
            # Some clients let a call's stop words replace the model's own, and others refuse to have both.
            own = getattr(model, "stop", None) or []
            options["stop"] = [*([own] if isinstance(own, str) else own), *request.stop]
            model = model.model_copy(update={"stop": None}) if own else model
        if isinstance(model, LocalChatModel):
            tools = list(request.tools) if request.protocol != "text" else []
            options |= {"tools": tools, "protocol": request.protocol, "json_schema": request.json_schema}
            return model, messages, options
        tools = list(request.tools) if request.protocol == "native" else []
        if self._openai:
            from etapp_langgraph.models.remote import request_options

            schema = None if "response_format" in refused else request.json_schema
            return model, messages, {**options, **self._client_timeout, **request_options(model, tools, schema)}
        if _is_from(model, "langchain_openrouter"):
            options["retries"] = None  # Its SDK otherwise retries for minutes, whatever `max_retries` is.
        return (self._bound(model, tools) if tools else model), messages, options

    def _copy(self, refused: frozenset[str]) -> BaseChatModel:
        if refused not in self._copies:
            if self._openai:
                from etapp_langgraph.models.remote import managed_copy

                model = managed_copy(self.model)
            else:
                model = _without_retries(self.model)
            self._copies[refused] = adapted(model, refused)
        return self._copies[refused]

    def _bound(self, model: BaseChatModel, tools: list[Any]) -> Target:
        try:
            return model.bind_tools(tools)
        except NotImplementedError:
            message = f"{self.identity['name']} has no native tool calling (bind_tools). Use the react agent with it."
            raise ModelSetupError(message) from None


def _without_retries(model: BaseChatModel) -> BaseChatModel:
    """A client's own retries would multiply ours, and escape the rate limit."""
    if "max_retries" not in type(model).model_fields:
        return model
    # Google's client counts the first try too.
    copy = model.model_copy(update={"max_retries": int(_is_from(model, "langchain_google_genai"))})
    # Anthropic's keeps an SDK client that it built with the old number.
    for name in [name for name in vars(copy) if isinstance(getattr(type(copy), name, None), cached_property)]:
        del vars(copy)[name]
    return copy


def _is_from(model: BaseChatModel, package: str) -> bool:
    return any(kind.__module__.partition(".")[0] == package for kind in type(model).__mro__)


def _not_blank(message: BaseMessage) -> BaseMessage:
    """Some servers refuse an assistant turn of only white space, which a caller may send back to ask again."""
    blank = isinstance(message.content, str) and not message.content.strip()
    if blank and isinstance(message, AIMessage) and not (message.tool_calls or message.invalid_tool_calls):
        return message.model_copy(update={"content": "(no reply)"})
    return message


def _without_reasoning(message: BaseMessage) -> BaseMessage:
    extras = {name: value for name, value in message.additional_kwargs.items() if name != SEND_BACK}
    return message.model_copy(update={"additional_kwargs": extras})
