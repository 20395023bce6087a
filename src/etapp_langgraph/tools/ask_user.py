"""The tool by which an agent puts a question to the simulated user."""

from collections.abc import Callable
from typing import Annotated

from etapp_langgraph.sandbox import Api
from etapp_langgraph.schema.base import JsonDict

Answerer = Callable[[str], str]
NO_USER = "The user cannot be asked in this task. Go on without them."


def ask_api(answer: Answerer) -> Api:
    def ask_user(question: Annotated[str, "the question, in plain words"]) -> JsonDict:
        """Ask the user a question, or ask for their approval, and get their answer."""
        return {"answer": answer(question)}

    return Api(ask_user, category="User")


ASK_API = ask_api(lambda question: NO_USER)
