"""Where the sandbox server listens, and the address under which an agent reaches it."""

import socket
from dataclasses import dataclass
from typing import Self
from urllib.parse import SplitResult, urlsplit

from etapp_langgraph.errors import EtappError
from etapp_langgraph.redaction import public_url

_EVERY_INTERFACE = ("0.0.0.0", "::")


@dataclass(frozen=True)
class SandboxAddress:
    host: str = "127.0.0.1"
    port: int = 0
    """0 takes a free one."""
    url: str | None = None
    """What stands before an episode's token, where that is not the host and port. `{port}` is filled in."""

    @classmethod
    def of(cls, listen: str | None, url: str | None) -> Self:
        host, port = (cls.host, cls.port) if listen is None else _host_and_port(listen)
        if url is not None:
            parts = http_url("sandbox_url", url.replace("{port}", "1") if isinstance(url, str) else url)
            if parts.query or parts.fragment:
                raise EtappError("sandbox_url cannot have a query, since each episode's token is appended to it.")
            if not port and "{port}" not in url:
                raise EtappError(
                    "The sandbox server takes a free port, which sandbox_url would not lead to. Write {port} in "
                    "sandbox_url, or fix the port with sandbox_listen, as in 127.0.0.1:8800."
                )
        return cls(host, port, url and url.strip().rstrip("/"))

    def base_url(self, port: int) -> str:
        if self.url:
            return self.url.replace("{port}", str(port))
        host = socket.gethostname() if self.host in _EVERY_INTERFACE else self.host
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def http_url(option: str, url: object) -> SplitResult:
    try:
        parts = urlsplit(url.strip()) if isinstance(url, str) else None
        if parts and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            if parts.username or parts.password:
                raise EtappError(f"{option} cannot hold a user name or password: {public_url(parts.geturl())}")
            return parts
    except ValueError:
        pass
    shown = url.rpartition("@")[2] if isinstance(url, str) else url
    raise EtappError(f"{option} must be an http or https URL, such as http://127.0.0.1:8000; got {shown!r}.")


def _host_and_port(listen: object) -> tuple[str, int]:
    text = str(listen).strip()
    if text.isdigit():
        text = f":{text}"
    elif text.count(":") > 1 and "[" not in text and "/" not in text:
        text = f"[{text}]"
    try:
        parts = urlsplit(f"//{text}")
        if text and parts.netloc == text and "@" not in text:
            return parts.hostname or SandboxAddress.host, parts.port or 0
    except ValueError:
        pass
    raise EtappError(f"sandbox_listen must be HOST, PORT or HOST:PORT, such as 0.0.0.0:8800; got {listen!r}.")
