"""What counts towards a suite's fingerprint."""

import json

from pydantic import BaseModel

from etapp_langgraph.schema.base import JsonDict


def content_of(record: BaseModel) -> JsonDict:
    """Without defaults, so that spelling one out, or a new optional field in the schema, leaves scores comparable."""
    return record.model_dump(mode="json", exclude_defaults=True)


def content_bytes(record: BaseModel) -> bytes:
    return json.dumps(content_of(record), sort_keys=True).encode()
