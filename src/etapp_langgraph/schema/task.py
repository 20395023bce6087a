"""What is asked, and what a good response does."""

from etapp_langgraph.schema.base import Data, Dimension, Timestamp
from etapp_langgraph.schema.checks import Check
from etapp_langgraph.schema.persona import Persona


class KeyPoint(Data):
    dimension: Dimension
    text: str
    check: Check | None = None


class Task(Data):
    id: str
    request: str
    now: Timestamp
    location: str = "Home"
    tools: tuple[str, ...]
    """Offered in the given setting."""
    key_points: tuple[KeyPoint, ...]
    tags: tuple[str, ...] = ()


class Case(Data):
    """One task put to one persona."""

    id: str
    task: Task
    persona: Persona
    request: str
    """The task's request, with this persona's details filled in."""
