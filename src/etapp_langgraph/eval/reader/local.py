"""A reader that needs no key."""

from etapp_langgraph.eval.checks import Question, Reading
from etapp_langgraph.eval.reader.base import ReaderReply
from etapp_langgraph.eval.reader.small_model import SmallModel

_VERSION = 1
"""Raised whenever a change here moves readings, so that a run is never half read by each."""


class LocalReader:
    def __init__(self, model_id: str | None = None) -> None:
        self.model = SmallModel(model_id)
        self.identity = {**self.model.identity, "version": _VERSION}

    async def prepare(self) -> None:
        await self.model.prepare()

    async def read(self, question: Question) -> ReaderReply:
        (right, *wrong), usage = await self.model.support(question.answer, [question.right, *question.wrong])
        if max(right, *wrong) < 0.5:
            return ReaderReply(Reading("silent"), usage)
        if right > max(wrong):
            return ReaderReply(Reading("right", question.right), usage)
        return ReaderReply(Reading("wrong", question.wrong[wrong.index(max(wrong))]), usage)
