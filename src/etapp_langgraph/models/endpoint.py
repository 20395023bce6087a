"""One model and its server during a run: how to build a request, and what the server has refused."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import Runnable

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.models.adaptation import adaptable_parameters, adapted
from etapp_langgraph.models.identity import model_identity, speaks_openai
from etapp_langgraph.models.local.chat import LocalChatModel
from etapp_langgraph.models.throttle import Throttle
from etapp_langgraph.schema.base import JsonDict

Protocol = Literal["native", "react", "text"]
Target = Runnable[LanguageModelInput, AIMessage]


@dataclass(frozen=True)
class ModelRequestParts:
    messages: Sequence[BaseMessage]
    tools: Sequence[JsonDict]
    protocol: Protocol
    json_schema: JsonDict | None
    stop: Sequence[str] | None


class Endpoint:
    def __init__(self, model: BaseChatModel, concurrency: int, timeout: float | None) -> None:
        self.model = model
        self.throttle = Throttle(concurrency)
        self.refused: frozenset[str] = frozenset()
        self.fatal: str | None = None
        """Once set, no further request is sent."""
        self.unchecked = False
        """Preflight was put off, so a first request that cannot connect is a fault of the set-up."""
        own = getattr(model, "request_timeout", None)
        # A local model cannot hang, and its queue is no fault.
        self.timeout = None if isinstance(model, LocalChatModel) else own if isinstance(own, int | float) else timeout
        self._openai = speaks_openai(model)
        self._copies: dict[frozenset[str], BaseChatModel] = {}

    @cached_property
    def identity(self) -> JsonDict:
        return model_identity(self.model)

    def optional_parameters(self, request: ModelRequestParts) -> set[str]:
        """What this request sends that it could do without, or send under another name."""
        asked = {"stop": request.stop, "response_format": self._openai and request.json_schema}
        return {*adaptable_parameters(self.model), *(name for name, value in asked.items() if value)}

    def prepare(self, request: ModelRequestParts, refused: frozenset[str]) -> tuple[Target, JsonDict]:
        """What to invoke, and with which keyword arguments."""
        options: JsonDict = {"stop": list(request.stop)} if request.stop and "stop" not in refused else {}
        model = self._copy(refused)
        if isinstance(model, LocalChatModel):
            tools = list(request.tools) if request.protocol != "text" else []
            return model, {**options, "tools": tools, "protocol": request.protocol, "json_schema": request.json_schema}
        tools = list(request.tools) if request.protocol == "native" else []
        if self._openai:
            from etapp_langgraph.models.remote import request_options

            schema = None if "response_format" in refused else request.json_schema
            timeout = {"timeout": self.timeout} if self.timeout else {}
            return model, {**options, **timeout, **request_options(model, tools, schema)}
        return (self._bound(model, tools) if tools else model), options

    def _copy(self, refused: frozenset[str]) -> BaseChatModel:
        if refused not in self._copies:
            model = self.model
            if self._openai:
                from etapp_langgraph.models.remote import managed_copy

                model = managed_copy(model)
            self._copies[refused] = adapted(model, refused)
        return self._copies[refused]

    def _bound(self, model: BaseChatModel, tools: list[Any]) -> Target:
        try:
            return model.bind_tools(tools)
        except NotImplementedError:
            message = f"{self.identity['name']} has no native tool calling (bind_tools). Use the react agent with it."
            raise ModelSetupError(message) from None
