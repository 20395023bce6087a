"""LangChain's own conformance tests, for every tool and for the retriever."""

import json

import pytest
from langchain_tests.integration_tests import RetrieversIntegrationTests, ToolsIntegrationTests
from langchain_tests.unit_tests import ToolsUnitTests

from etapp_langgraph.sandbox import BUILTIN_APIS
from etapp_langgraph.tools import ToolRetriever, get_search_tools, get_tools
from tests.support.contexts import WordEmbeddings, small_sandbox

TEXTS = {"receiver": "kai@example.com", "tools_name": "play_music", "destination_city": "Chicago"}


def example(name, schema):
    if "enum" in schema:
        return schema["enum"][0]
    if "YYYY" in schema.get("description", ""):
        return "2024-09-07" if schema.get("format") == "date" else f"2024-09-07 {10 + name.startswith('end')}:00:00"
    text = TEXTS.get(name, "Boston")
    return {"string": text, "array": [text], "boolean": True}.get(schema["type"], schema.get("minimum", 1))


class EveryTool:
    @pytest.fixture(autouse=True, params=[*BUILTIN_APIS, "search_tools", "get_tool_doc"])
    def _each_tool(self, request):
        if request.param in BUILTIN_APIS:
            [self.current] = get_tools(small_sandbox(), names=[request.param])
        else:
            tools = get_search_tools(retriever=ToolRetriever(embeddings=WordEmbeddings()))
            [self.current] = [tool for tool in tools if tool.name == request.param]

    @property
    def tool_constructor(self):
        return self.current

    @property
    def tool_invoke_params_example(self):
        return {name: example(name, schema) for name, schema in self.current.args.items() if name != "offset"}


class TestToolsUnit(EveryTool, ToolsUnitTests):
    pass


class TestToolsIntegration(EveryTool, ToolsIntegrationTests):
    def test_the_result_is_json_with_a_status(self, tool):
        result = json.loads(tool.invoke(self.tool_invoke_params_example))
        assert {"success": "data", "error": "message"}[result["status"]] in result


class TestRetriever(RetrieversIntegrationTests):
    @property
    def retriever_constructor(self):
        return ToolRetriever

    @property
    def retriever_constructor_params(self):
        return {"embeddings": WordEmbeddings()}

    @property
    def retriever_query_example(self):
        return "play a song"
