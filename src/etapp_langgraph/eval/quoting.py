"""Text as quoted data in a prompt, so that nothing an agent or a tool wrote can pose as an instruction."""

from typing import Any

from etapp_langgraph.schema.text import compact_json, whole_characters

# JSON already escapes quotes and newlines. These would let a text imitate a section tag or start a new line.
_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>\x85\u2028\u2029＜＞"}


def quote(value: Any) -> str:
    """One line of JSON with no angle bracket in it."""
    return whole_characters(compact_json(value, default=str).translate(_ESCAPES))


def section(name: str, body: str) -> str:
    return f"<{name}>\n{body}\n</{name}>"
