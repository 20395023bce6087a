"""Formats memory as prompt text. It keeps every key and value, with less punctuation than JSON."""

import json
from collections.abc import Mapping
from typing import Any

from etapp_langgraph.memory.state import Memory


def render_memory(memory: Memory) -> str:
    """The text to show a model. What changes least comes first, so that providers' prompt caches hit."""
    sections = [("User profile", memory.get("profile"))]
    sections += [(f"Preferences: {category}", facts) for category, facts in memory.get("preferences", {}).items()]
    sections.append(("Now", memory.get("situation")))
    return "\n".join(f"# {_scalar(title)}\n{render_facts(facts)}" for title, facts in sections if facts)


def render_facts(facts: Any) -> str:
    """A line for each key. Deeper levels are in braces."""
    if not isinstance(facts, Mapping) or _is_range(facts):
        return _value(facts)
    return "\n".join(_pair(key, value) for key, value in facts.items())


def _pair(key: Any, value: Any) -> str:
    text = _value(value)
    return f"{_scalar(key)}{text}" if _is_group(value) else f"{_scalar(key)}: {text}"


def _value(value: Any) -> str:
    if _is_group(value):
        return "{" + "; ".join(_pair(key, item) for key, item in value.items()) + "}"
    if isinstance(value, Mapping):
        return _range(value["min"], value["max"]) if value else "none"
    if isinstance(value, list | tuple):
        return _list(value) if value else "none"
    return _scalar(value)


def _list(items: list[Any] | tuple[Any, ...]) -> str:
    first = items[0]
    if len(items) > 1 and all(_is_group(item) and list(item) == list(first) for item in items):
        # Records with the same keys are shown as a table, with the keys written once.
        rows = [first, *(item.values() for item in items)]
        header, *body = (f"({_joined(list(row))})" for row in rows)
        return f"{header} = {', '.join(body)}"
    return _joined(items)


def _joined(items: list[Any] | tuple[Any, ...]) -> str:
    texts = [f"[{_value(item)}]" if isinstance(item, list | tuple) else _value(item) for item in items]
    return (" | " if any("," in text for text in texts) else ", ").join(texts)


def _range(low: Any, high: Any) -> str:
    if low is None or high is None:
        return "any" if low is high else f"at most {_value(high)}" if low is None else f"at least {_value(low)}"
    plain = all(isinstance(end, int | float) and end >= 0 for end in (low, high))
    return f"{_value(low)}{'-' if plain else ' to '}{_value(high)}"


def _scalar(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "not set"
    text = f"{value:.0f}" if isinstance(value, float) and value.is_integer() else str(value)
    # Quote a value that has line breaks or starts with "#", so that it cannot look like a heading of the prompt.
    return text if text.splitlines() == [text] and not text.startswith("#") else json.dumps(text, ensure_ascii=False)


def _is_range(value: Mapping[Any, Any]) -> bool:
    return value.keys() == {"min", "max"}


def _is_group(value: Any) -> bool:
    return isinstance(value, Mapping) and bool(value) and not _is_range(value)
