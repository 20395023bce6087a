"""An MCP client with whichever version of the SDK is installed."""

import contextlib

import mcp

McpError = getattr(mcp, "MCPError", None) or mcp.McpError


class _Requests:
    """Each of the client's requests, with its result as the protocol spells it."""

    def __init__(self, client, instructions, capabilities):
        self._client, self.instructions, self.capabilities = client, instructions, capabilities

    def __getattr__(self, name):
        async def request(*args):
            return (await getattr(self._client, name)(*args)).model_dump(mode="json", by_alias=True)

        return request


@contextlib.asynccontextmanager
async def connected(target, mode="auto"):
    """`target` is a URL, the parameters of a process, or a server. Version 1 knows only the mode "legacy"."""
    if hasattr(mcp, "Client"):
        async with mcp.Client(target, mode=mode) as client:
            yield _Requests(client, client.instructions, client.server_capabilities)
        return
    from mcp.client.streamable_http import streamable_http_client
    from mcp.shared.memory import create_connected_server_and_client_session

    if not isinstance(target, str | mcp.StdioServerParameters):
        async with create_connected_server_and_client_session(target) as session:
            yield _Requests(session, target.instructions, session.get_server_capabilities())
        return
    transport = streamable_http_client if isinstance(target, str) else mcp.stdio_client
    async with transport(target) as streams, mcp.ClientSession(*streams[:2]) as session:
        about = await session.initialize()
        yield _Requests(session, about.instructions, about.capabilities)
