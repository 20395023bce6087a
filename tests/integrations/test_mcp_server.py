import importlib
import json
import subprocess
import sys

import pytest
from mcp import StdioServerParameters

from etapp_langgraph.agents.remote.mcp import new_server
from etapp_langgraph.errors import MissingExtraError
from etapp_langgraph.integrations.mcp_server import build_server
from etapp_langgraph.tools import EpisodeContext
from tests.support.contexts import small_sandbox
from tests.support.mcp_client import McpError, connected

ALARM = {"alarm_time": "2024-09-12 06:00", "message": "Glaze"}


async def test_a_client_over_stdio():
    arguments = ["-m", "etapp_langgraph", "mcp", "--persona", "jun-takeda", "--now", "2024-09-06 07:00"]
    server = StdioServerParameters(command=sys.executable, args=arguments)
    async with connected(server, mode="legacy") as client:
        assert "Jun Takeda" in client.instructions
        assert len((await client.list_tools())["tools"]) == 33
        assert not (await client.call_tool("add_alarm", ALARM))["isError"]
        (change,) = json.loads((await client.read_resource("etapp://changes"))["contents"][0]["text"])
        assert change["row"]["alarm_time"] == "2024-09-12 06:00:00"


async def test_results_and_annotations_are_the_sandboxes_own():
    context, twin = EpisodeContext(small_sandbox()), small_sandbox()
    async with connected(build_server(context)) as client:
        for tool in (await client.list_tools())["tools"]:
            api = twin.apis[tool["name"]]
            assert (tool["inputSchema"], tool["annotations"]["readOnlyHint"]) == (api.parameters, not api.writes)
        calls = [
            ("play_music", {"music_name": "Slow Harbour", "volume_level": "30"}),
            ("view_today_alarms", None),
            ("add_alarm", {**ALARM, "alarm_time": "banana"}),
        ]
        for name, args in calls:
            result, expected = await client.call_tool(name, args), twin.call(name, args)
            assert (result["content"][0]["text"], result["isError"]) == (expected.result, not expected.ok)
        assert [call.ok for call in context.sandbox.calls] == [True, True, False]
        assert "Did you mean 'add_alarm'" in (await client.call_tool("add_alarms", {}))["content"][0]["text"]

        for resource in (await client.list_resources())["resources"][:2]:
            assert "bossa nova" in (await client.read_resource(resource["uri"]))["contents"][0]["text"]
        (prompt,) = (await client.list_prompts())["prompts"]
        assert context.memory_prompt in (await client.get_prompt(prompt["name"]))["messages"][0]["content"]["text"]
        with pytest.raises(McpError, match="The resources are"):
            await client.read_resource("etapp://answers")


def test_what_a_tool_prints_stays_off_stdout():
    code = """if True:
        import asyncio
        from etapp_langgraph import sandbox_tool
        from etapp_langgraph.integrations.mcp_server import serve_stdio
        from etapp_langgraph.tools import EpisodeContext
        from tests.support.contexts import small_sandbox

        @sandbox_tool()
        def shout() -> None:
            "Print."
            print("noise")

        asyncio.run(serve_stdio(EpisodeContext(small_sandbox(apis={"shout": shout}))))
    """
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code], text=True, **pipes) as server:
        for number, (method, params) in enumerate([("initialize", hello), ("tools/call", {"name": "shout"})]):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            assert "result" in json.loads(server.stdout.readline())
        rest, log = server.communicate()
    assert (rest, server.returncode) == ("", 0)
    assert "noise" in log


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, build_server.__module__)
    monkeypatch.delitem(sys.modules, new_server.__module__)
    with pytest.raises(MissingExtraError, match=r"pip install .*\[mcp\]"):
        importlib.import_module(build_server.__module__)
