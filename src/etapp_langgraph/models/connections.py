"""An HTTP client that outlives event loops."""

import asyncio
from collections.abc import AsyncGenerator
from functools import cache
from typing import Any

import httpx2
import openai


class LoopLocalClient(openai.DefaultAsyncHttpxClient):
    """Keeps a connection pool per event loop, since a connection dies with the loop that opened it."""

    def __init__(self) -> None:
        self._trust = httpx2.create_ssl_context()
        super().__init__(verify=self._trust)
        self._pools: dict[asyncio.AbstractEventLoop, tuple[httpx2.AsyncClient, AsyncGenerator[None, None]]] = {}

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        loop = asyncio.get_running_loop()
        if loop not in self._pools:
            for closed in [other for other in list(self._pools) if other.is_closed()]:
                self._pools.pop(closed, None)
            pool = openai.DefaultAsyncHttpxClient(verify=self._trust)
            closer = _close_with_loop(pool)
            self._pools[loop] = pool, closer
            await anext(closer)
        return await self._pools[loop][0].send(request, **options)

    async def aclose(self) -> None:
        """Models share this client, so none of them may close it."""


async def _close_with_loop(pool: httpx2.AsyncClient) -> AsyncGenerator[None, None]:
    # A loop that shuts down closes its open async generators: the only hook that it offers.
    try:
        yield
    finally:
        await pool.aclose()


@cache
def shared_client() -> LoopLocalClient:
    return LoopLocalClient()
