"""The base class of the data models, and the names of the dimensions, settings and preference categories."""

from datetime import datetime
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, PlainSerializer

JsonDict = dict[str, Any]

Dimension = Literal["procedure", "personalization", "proactivity"]
DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)

Setting = Literal["given", "retrieval", "all"]
SETTINGS: tuple[Setting, ...] = get_args(Setting)

PreferenceMode = Literal["needed", "all", "none"]
PREFERENCE_MODES: tuple[PreferenceMode, ...] = get_args(PreferenceMode)

# The two tools that the retrieval setting starts with.
SEARCH_TOOL, DOC_TOOL = FINDER_TOOLS = ("search_tools", "get_tool_doc")

PREFERENCE_CATEGORIES = (
    "calendar",
    "email",
    "health",
    "music",
    "navigation",
    "shopping",
    "smart_home_devices",
    "web_browsing",
)


def format_time(moment: datetime) -> str:
    return moment.isoformat(sep=" ", timespec="seconds")


# The simulated world has one local clock and no time zones.
Timestamp = Annotated[datetime, PlainSerializer(format_time, when_used="json")]


class Data(BaseModel):
    """The base of the data models.

    They are immutable so that episodes can share rows, and they reject unknown keys so that typos are caught.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
