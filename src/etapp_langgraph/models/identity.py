"""What decides a model's replies, as JSON that is safe to save."""

import os
import re
from collections.abc import Mapping
from typing import Any

from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from etapp_langgraph.models.local.chat import LocalChatModel
from etapp_langgraph.redaction import SECRET_NAME, public_url
from etapp_langgraph.schema.base import JsonDict

_NAMES = ("model_name", "model", "model_id", "deployment_name")
_SERVERS = ("base_url", "azure_endpoint", "anthropic_api_url", "api_base", "endpoint", "endpoint_url")
# Several providers leave these out of `asdict()`.
_SETTINGS = (
    *("temperature", "top_p", "top_k", "seed", "stop", "max_tokens", "max_output_tokens", "num_predict", "num_ctx"),
    *("reasoning", "reasoning_effort", "thinking", "thinking_budget", "format", "model_kwargs", "use_responses_api"),
    *("deployment_name", "repeat_penalty"),
)
_DELIVERY = re.compile(r"^stream|timeout|retries")


def model_identity(model: BaseChatModel) -> JsonDict:
    """The model's `name`, its server and the parameters that affect its replies. Never a key."""
    if isinstance(model, LocalChatModel):
        return model.identity()
    name = _first_text(model, _NAMES)
    described = model.asdict()
    kind = described.pop("_type")
    provider = "openai" if speaks_openai(model) else kind
    settings = {key: getattr(model, key, None) for key in _SETTINGS} | described
    kept = {key: value for key, value in settings.items() if not (key in _NAMES[:3] or _DELIVERY.search(key))}
    identity = {"name": f"{provider}:{name}" if name else type(model).__name__}
    if server := server_of(model):
        identity["server"] = public_url(server)
    return {**identity, **{key: value for key, value in _plain(kept).items() if key not in identity}}


def label(model: BaseChatModel) -> str:
    """The model and its server, for a message."""
    identity = model_identity(model)
    return " at ".join(identity[part] for part in ("name", "server") if part in identity)


def speaks_openai(model: BaseChatModel) -> bool:
    # By name, since importing langchain_openai takes a second that a run without it should not pay.
    return any(kind.__name__ == "BaseChatOpenAI" for kind in type(model).__mro__)


def server_of(model: BaseChatModel) -> str | None:
    if client := getattr(model, "root_async_client", None):
        return str(client.base_url)
    return _first_text(model, _SERVERS)


def request_address(provider: object, url: str | None) -> str | None:
    """Where requests go. `url` is the model's own setting, and an Ollama model usually has none."""
    if url is None and "ollama" in str(provider).lower():
        return os.environ.get("OLLAMA_HOST") or "localhost:11434"
    return url


def keys_of(model: BaseChatModel) -> list[str]:
    return [value.get_secret_value() for value in vars(model).values() if isinstance(value, SecretStr)]


def _first_text(model: BaseChatModel, fields: tuple[str, ...]) -> str | None:
    return next((value for field in fields if isinstance(value := getattr(model, field, None), str) and value), None)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        pairs = ((str(key), item) for key, item in value.items() if item is not None and item != {})
        return {key: _plain(item) for key, item in sorted(pairs, key=lambda p: p[0]) if not SECRET_NAME.search(key)}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, str):
        return public_url(value) if value.startswith(("http://", "https://")) else value
    return value if value is None or isinstance(value, bool | int | float) else type(value).__name__
