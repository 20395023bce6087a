"""These fail if LangChain changes the private methods that `RawInputTool` relies on."""

import asyncio

from pydantic import BaseModel

from etapp_langgraph.tools.raw_input import RawInputTool


class Count(BaseModel):
    count: int


class Echo(RawInputTool):
    def _run(self, sent, call_id):
        return repr((sent, call_id))


ECHO = Echo(name="echo", description="Echo.", args_schema=Count)


def test_langchain_passes_the_input_on_unchanged():
    sent = {"count": "many", "config": 1, "self": 2}
    call = {"type": "tool_call", "name": "echo", "args": sent, "id": "a"}
    assert ECHO.invoke(call).text == asyncio.run(ECHO.ainvoke(call)).text == repr((sent, "a"))


def test_langchain_validates_the_input_when_asked():
    assert ECHO._validated({"count": "3"}, None) == {"count": 3}
