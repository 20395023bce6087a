"""Finds a missing key or an unreachable server before any work starts."""

import asyncio
from typing import Any

from langchain_core.language_models import BaseChatModel

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.models.error_details import status_of
from etapp_langgraph.models.failures import advice_for, describe_error
from etapp_langgraph.models.identity import keys_of, label, server_of, speaks_openai
from etapp_langgraph.models.local.chat import LocalChatModel
from etapp_langgraph.models.request_manager import current_requests
from etapp_langgraph.models.specs import NO_KEY

_TRIES = 3
_SECONDS = 5.0


async def preflight(model: BaseChatModel) -> None:
    """Raise ModelSetupError, in one line, if `model` plainly cannot answer. Spends no tokens; loads a local model."""
    if isinstance(model, LocalChatModel):
        await asyncio.to_thread(model.load)
        return
    server = server_of(model)
    manager, scope = current_requests()
    if scope.cache and not scope.cache.is_empty():
        # The cache may hold every reply, and the server need not even be up. The first miss will tell.
        manager.endpoint(model).unchecked = True
    elif server and server.startswith(("http://", "https://")):
        await _reach(model, server)


def fatal_message(model: BaseChatModel, error: BaseException) -> str:
    cause = advice_for(error) or "no request can succeed"
    if status_of(error) in (401, 403) and NO_KEY in keys_of(model):
        cause = "the server wants a key, and none was sent. Name its variable with the option api_key_env=NAME"
    return f"{label(model)}: {cause} ({describe_error(error, keys_of(model))})"


def unreachable_message(model: BaseChatModel, error: BaseException) -> str:
    detail = describe_error(error, keys_of(model))
    return f"Cannot reach {label(model)} ({detail}). Check that the server is running and that the base URL is right."


async def _reach(model: BaseChatModel, server: str) -> None:
    """Any answer will do but a refused key: many servers have no /models, or leave served names out of it."""
    import httpx2

    for tries_left in reversed(range(_TRIES)):
        try:
            await _probe(model, server)
        except Exception as error:
            cause = error.__cause__ if isinstance(error.__cause__, httpx2.TransportError) else error
            # A restricted key may chat without being allowed to list models.
            if status_of(error) == 401 and "scope" not in str(error):
                raise ModelSetupError(fatal_message(model, error)) from None
            if not isinstance(cause, httpx2.TransportError) or isinstance(cause, httpx2.ReadTimeout):
                return
            if not tries_left or isinstance(cause, httpx2.ConnectTimeout):
                raise ModelSetupError(unreachable_message(model, cause)) from None
            await asyncio.sleep(0.1)
        else:
            return


async def _probe(model: Any, server: str) -> None:
    import httpx2

    if speaks_openai(model) and model.root_async_client is not None:
        from etapp_langgraph.models.remote import managed_copy

        managed: Any = managed_copy(model)
        options = {"timeout": _SECONDS, "security": {"bearer_auth": True}}
        await managed.root_async_client.get("/models", cast_to=httpx2.Response, options=options)
    else:
        async with httpx2.AsyncClient(timeout=_SECONDS) as client:
            await client.head(server)
