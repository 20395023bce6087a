"""What the checks need from a reader."""

from dataclasses import dataclass, field
from typing import Protocol

from etapp_langgraph.eval.checks import Question, Reading
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Usage


@dataclass(frozen=True)
class ReaderReply:
    reading: Reading | None
    usage: Usage = field(default_factory=Usage)
    failure: str = ""
    """Why there is no reading."""


class Reader(Protocol):
    @property
    def identity(self) -> JsonDict:
        """Its `name`, and all else that affects its readings. It is saved among the run's settings."""

    async def prepare(self) -> None:
        """Raise if the model plainly cannot answer."""

    def key(self, question: Question) -> str:
        """The same for two questions only if this reader must give both the same reading."""

    async def read(self, question: Question) -> ReaderReply: ...
