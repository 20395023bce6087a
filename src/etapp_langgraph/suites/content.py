"""Serializes records for a suite's fingerprint."""

import json

from pydantic import BaseModel

from etapp_langgraph.schema.base import JsonDict


def content_of(record: BaseModel) -> JsonDict:
    """A record without its default values. Writing one out, or adding an optional field, then keeps the fingerprint."""
    return record.model_dump(mode="json", exclude_defaults=True)


def content_bytes(record: BaseModel) -> bytes:
    return json.dumps(content_of(record), sort_keys=True).encode()
