"""A simulated user, with a profile, preferences and app data."""

from etapp_langgraph.schema.base import Data, JsonDict
from etapp_langgraph.schema.history import History


class Persona(Data):
    name: str
    city: str
    email: str
    profile: JsonDict = {}
    """Always shown to the agent."""
    preferences: dict[str, JsonDict] = {}
    """By preference category. A range is written {"min": 25, "max": 35}."""
    history: History = History()
    """The data in the user's apps, which an agent sees only through tools."""
