"""The HTTP server behind sandbox URLs. It runs on a thread of its own, and only while an episode needs it."""

import asyncio
import contextlib
import os
import socket
import threading
import time
from collections.abc import Iterator
from weakref import WeakKeyDictionary

import uvicorn
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from etapp_langgraph.agents.remote.address import SandboxAddress
from etapp_langgraph.agents.remote.routes import refusal, respond
from etapp_langgraph.agents.remote.served_turn import ServedTurn
from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.sandbox import Sandbox
from etapp_langgraph.tools.sandbox_url import TOKEN, hide_tokens, new_token

_IDLE_SECONDS = 1.0
# Longer than clients keep a connection, so that the server never closes one just as a call is sent on it.
_KEEP_ALIVE_SECONDS = 650


class SandboxServer:
    """Serves each episode under a token of its own."""

    def __init__(self, address: SandboxAddress) -> None:
        self._address = address
        self._tokens: WeakKeyDictionary[Sandbox, str] = WeakKeyDictionary()
        self._turns: dict[str, ServedTurn] = {}
        self._abandoned: set[str] = set()
        """The tokens of turns that broke off. Their agents may not know, and go on calling."""
        self._port: int | None = None
        self._thread: threading.Thread | None = None
        self._last_needed = 0.0
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def serving(self, turn: ServedTurn) -> Iterator[str]:
        """The sandbox URL, which is the same in all turns of an episode, and answers only during a turn."""
        with self._lock:
            port = self._port = self._port or self._start()
            token = self._tokens.setdefault(turn.context.sandbox, new_token())
            self._turns[token] = turn
        try:
            yield f"{self._address.base_url(port)}/{token}"
        except BaseException:
            self._abandoned.add(token)
            raise
        finally:
            with self._lock:
                self._last_needed = time.monotonic()
                # A cancelled turn may end after the next one has begun.
                if self._turns.get(token) is turn:
                    del self._turns[token]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        # The host program may have turned on access logs.
        scope.update(path=hide_tokens(path), raw_path=hide_tokens(path).encode())
        # A reverse proxy may leave its own prefix on the path.
        found = TOKEN.search(path)
        if found and (turn := self._turns.get(found[0])):
            response = await respond(turn, path[found.end() :], Request(scope, receive))
        else:
            response = self._refuse(found[0] if found else None)
        await response(scope, receive, send)

    def _refuse(self, token: str | None) -> ASGIApp:
        with self._lock:
            if token in self._open_tokens():
                return refusal(409, "The agent has already replied. Its tools work only while a reply is awaited.")
            if token and token not in self._abandoned:
                for turn in self._turns.values():
                    turn.stale_requests += 1
        return refusal(404, "No episode has this URL. Each episode has its own, which ends with it.")

    def _open_tokens(self) -> list[str]:
        return [token for sandbox, token in self._tokens.items() if not sandbox.closed]

    def _start(self) -> int:
        if self._thread:
            self._thread.join()
        host, port = self._address.host, self._address.port
        try:
            listener = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
            )
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
            raise ModelSetupError(f"The sandbox server cannot listen on {host}, port {port}: {cause}.") from None
        # Accepted connections inherit this. Without it, a response can wait 40 ms between its head and its body.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # Off the main thread, uvicorn installs no signal handler.
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._run(listener)), name="etapp-sandbox-server", daemon=True
        )
        bound: int = listener.getsockname()[1]
        self._thread.start()
        return bound

    async def _run(self, listener: socket.socket) -> None:
        config = _ConfigWithoutLogging(
            self,
            interface="asgi3",
            lifespan="off",
            ws="none",
            workers=1,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=1,
        )
        server = uvicorn.Server(config)
        running = asyncio.create_task(server.serve([listener]))
        while not self._stop_if_idle():
            await asyncio.sleep(_IDLE_SECONDS / 4)
        server.should_exit = True
        await running

    def _stop_if_idle(self) -> bool:
        with self._lock:
            if self._turns or self._open_tokens() or time.monotonic() - self._last_needed < _IDLE_SECONDS:
                return False
            self._port = None
            return True


class _ConfigWithoutLogging(uvicorn.Config):
    def configure_logging(self) -> None:
        """Logging belongs to the host program."""


_servers: dict[tuple[int, SandboxAddress], SandboxServer] = {}


def server_at(address: SandboxAddress) -> SandboxServer:
    """One for each process, so that runs can share a fixed port. A forked process has none of its parent's threads."""
    key = (os.getpid(), address)
    return _servers.get(key) or _servers.setdefault(key, SandboxServer(address))
