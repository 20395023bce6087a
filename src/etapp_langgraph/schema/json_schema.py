"""JSON schemas for what a model is asked to write."""

from collections.abc import Collection

from etapp_langgraph.schema.base import JsonDict


def object_schema(properties: JsonDict, required: Collection[str] | None = None) -> JsonDict:
    """An object with no other keys, as servers' strict modes demand. By default every property is required."""
    needed = properties if required is None else required
    return {"type": "object", "properties": properties, "required": list(needed), "additionalProperties": False}
