"""Chat models: named by a spec, called with retries, a rate limit and a cache, or run in this process."""

from etapp_langgraph.models.cache import from_cache
from etapp_langgraph.models.calls import aask, ask
from etapp_langgraph.models.failures import (
    ContextOverflow,
    ModelUnavailable,
    RequestRejected,
    classify,
    describe_error,
    explain_error,
)
from etapp_langgraph.models.identity import model_identity
from etapp_langgraph.models.readiness import preflight
from etapp_langgraph.models.request_manager import RequestManager, forget
from etapp_langgraph.models.specs import load_model

__all__ = [
    "ContextOverflow",
    "ModelUnavailable",
    "RequestManager",
    "RequestRejected",
    "aask",
    "ask",
    "classify",
    "describe_error",
    "explain_error",
    "forget",
    "from_cache",
    "load_model",
    "model_identity",
    "preflight",
]
