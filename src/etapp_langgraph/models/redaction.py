"""The part of redaction that model arguments need."""

from etapp_langgraph.redaction import SECRET_NAME, redact

__all__ = ["SECRET_NAME", "redact"]
