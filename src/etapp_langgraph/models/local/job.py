"""One request to a local model."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import Self

from langchain_core.messages import BaseMessage
from pydantic import BaseModel, Field

from etapp_langgraph.schema.base import JsonDict


class Settings(BaseModel):
    """The options that shape a local model's replies."""

    temperature: float = Field(0.0, ge=0)
    seed: int | None = None
    max_tokens: int = Field(1024, gt=0)
    constrained: bool = True
    """Hold replies to the format asked for and to the tools' schemas."""
    max_string_chars: int = Field(400, gt=0, le=10_000)
    """With `constrained`, the longest thought or JSON string. A small model may otherwise never close one."""
    guided: bool = True
    """With `constrained`, also make a model untrained in tool use act before it answers, and never repeat a call."""


@dataclass
class GenerationJob:
    """Leaving its `with` block stops the generation, whatever ended the caller's wait."""

    settings: Settings
    messages: Sequence[BaseMessage]
    tools: Sequence[JsonDict] = ()
    protocol: str = "native"
    tool_choice: object = None
    json_schema: JsonDict | None = None
    stop: Sequence[str] = ()
    listener: Callable[[str], object] | None = None
    shown: int = 0
    """How many characters the listener has had."""
    cancelled: threading.Event = field(default_factory=threading.Event)

    @classmethod
    def of(cls, defaults: Settings, messages: Sequence[BaseMessage], stop: list[str] | None, options: JsonDict) -> Self:
        settings = Settings(**{name: options.get(name, getattr(defaults, name)) for name in Settings.model_fields})
        given = {
            name: options[name] for name in ("tools", "protocol", "tool_choice", "json_schema") if options.get(name)
        }
        return cls(settings, messages, stop=[text for text in stop or () if text], **given)

    def show(self, text: str) -> None:
        """Pass on what is new in `text`, the reply so far."""
        if self.listener and len(text) > self.shown:
            self.listener(text[self.shown :])
            self.shown = len(text)

    def check(self) -> None:
        if self.cancelled.is_set():
            raise CancelledError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.cancelled.set()
