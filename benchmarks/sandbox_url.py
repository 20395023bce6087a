"""The time that a sandbox URL adds to a tool call: python benchmarks/sandbox_url.py [CALLS]

The client runs in another process, and makes one call at a time. It alternates with the same call on a sandbox of its
own, so that both meet the same load.
"""

import asyncio
import os
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable
from http.client import HTTPConnection
from statistics import median, quantiles
from urllib.parse import urlsplit

import psutil
from langchain_core.runnables import RunnableConfig

from etapp_langgraph import Sandbox, get_tools, load_suite
from etapp_langgraph.agents.remote.address import SandboxAddress
from etapp_langgraph.agents.remote.served_turn import ServedTurn
from etapp_langgraph.agents.remote.server import server_at
from etapp_langgraph.tools import EpisodeContext

TOOL, WARM_UP = "view_today_events_in_calendar", 50
Call = Callable[[], Awaitable[object]]


def new_sandbox() -> Sandbox:
    suite = load_suite()
    return suite.case_sandbox(suite.cases[0])


async def timed(call: Call) -> tuple[object, float, float]:
    """The result, with its seconds on the clock and on this process's CPU."""
    wall, cpu = time.perf_counter(), time.process_time()
    return await call(), time.perf_counter() - wall, time.process_time() - cpu


async def compare(label: str, there: Call, here: Call, calls: int) -> None:
    for _ in range(WARM_UP):
        await there()
    server, added, client_cpu = psutil.Process(os.getppid()), [], 0.0
    server_cpu = -sum(server.cpu_times()[:2])
    for _ in range(calls):
        remote, local = await timed(there), await timed(here)
        assert remote[0] == local[0]
        added.append((remote[1] - local[1]) * 1000)
        client_cpu += remote[2] - local[2]
    server_cpu += sum(server.cpu_times()[:2])
    print(
        f"{label:<25} adds {median(added):5.2f} ms (median), {quantiles(added, n=20)[-1]:5.2f} ms (95th percentile). "
        f"CPU: {client_cpu / calls * 1000:5.2f} ms in the client, {server_cpu / calls * 1000:5.2f} ms in the server"
    )


async def client(url: str, calls: int) -> None:
    from mcp import Client

    sandbox, (tool,), address = new_sandbox(), get_tools(names=[TOOL]), urlsplit(url)
    remote: RunnableConfig = {"configurable": {"etapp_sandbox": url}}
    local, connection = EpisodeContext(sandbox).config, HTTPConnection(address.netloc)

    async def direct() -> str:
        return sandbox.call(TOOL, {}).result

    async def posted() -> str:
        connection.request("POST", f"{address.path}/tools/{TOOL}", b"{}")
        return connection.getresponse().read().decode()

    async def invoked(config: RunnableConfig) -> object:
        return tool.invoke({}, config)

    await compare("JSON, by http.client", posted, direct, calls)
    await compare("get_tools(), invoke", lambda: invoked(remote), lambda: invoked(local), calls)
    await compare("get_tools(), ainvoke", lambda: tool.ainvoke({}, remote), lambda: tool.ainvoke({}, local), calls)
    async with Client(f"{url}/mcp") as session:

        async def over_mcp() -> object:
            return getattr((await session.call_tool(TOOL, {})).content[0], "text", None)

        await compare("MCP, by the SDK's client", over_mcp, direct, calls)


def main(calls: int) -> None:
    turn = ServedTurn(EpisodeContext(new_sandbox()), WARM_UP + calls)
    with server_at(SandboxAddress()).serving(turn) as url:
        subprocess.run([sys.executable, __file__, str(calls), url], check=True)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    asyncio.run(client(sys.argv[2], count)) if sys.argv[2:] else main(count)
