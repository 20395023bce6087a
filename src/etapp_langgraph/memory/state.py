"""Memory as graph state. It is plain JSON, so any checkpointer can save it."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic_core import to_jsonable_python
from typing_extensions import TypedDict

from etapp_langgraph.errors import require_one_of
from etapp_langgraph.schema.base import PREFERENCE_MODES, JsonDict, PreferenceMode


class Memory(TypedDict, total=False):
    profile: JsonDict
    """Who the user is. Always shown."""
    preferences: dict[str, JsonDict]
    """The preferences that the agent has been shown, by category."""
    situation: JsonDict
    """Short-term state, such as the time and the place."""
    unlocked: list[str]
    """The tools whose docs the agent has read, in that order."""


def build_memory(
    profile: JsonDict,
    preferences: Mapping[str, JsonDict],
    *,
    mode: PreferenceMode = "all",
    needed: Iterable[str | None] = (),
    situation: JsonDict | None = None,
) -> Memory:
    """The memory to show at the start of a conversation.

    Args:
        profile: Facts that are always shown.
        preferences: Everything known of the user's preferences, by category.
        mode: Which categories to show: "all", "none", or those that are "needed".
        needed: The categories of the tools in play.
        situation: Short-term state, such as the time and the place.
    """
    require_one_of("preferences", mode, PREFERENCE_MODES)
    shown = {"all": preferences.keys(), "needed": set(needed), "none": set()}[mode]
    chosen = {category: facts for category, facts in preferences.items() if category in shown}
    # A plain copy, so that an agent which edits its state cannot change what the next one is shown.
    memory: Memory = to_jsonable_python(
        Memory(profile=profile, preferences=chosen, situation=situation or {}, unlocked=[])
    )
    return memory


def merge_memory(current: Memory | None, update: Memory | None) -> Memory:
    """The LangGraph reducer for `memory`. Preferences and situation merge by key, and unlocked tools accumulate.

    An update with a different profile is about someone else, and replaces everything.
    """
    current, update = current or {}, update or {}
    profile = update.get("profile", current.get("profile", {}))
    if current.get("profile", profile) != profile:
        current = {}
    return Memory(
        profile=profile,
        preferences={**current.get("preferences", {}), **update.get("preferences", {})},
        situation={**current.get("situation", {}), **update.get("situation", {})},
        unlocked=list(dict.fromkeys([*current.get("unlocked", ()), *update.get("unlocked", ())])),
    )


class MemoryState(TypedDict, total=False):
    """Inherit from this to give a graph's state a `memory` key."""

    memory: Annotated[Memory, merge_memory]
