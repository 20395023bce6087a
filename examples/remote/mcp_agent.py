"""An agent that takes its tools from the episode's MCP server. Its environment needs nothing of etapp-langgraph.

pip install langchain langchain-openai langchain-mcp-adapters
MODEL_URL=http://127.0.0.1:8000/v1 MODEL=NAME python examples/remote/mcp_agent.py 8100      MODEL_KEY is optional
etapp eval --agent-url http://127.0.0.1:8100/v1 --limit 20
"""

import os
import sys

import uvicorn
from langchain.agents import create_agent
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_openai import ChatOpenAI
from pydantic import SecretStr
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

key = SecretStr(os.environ.get("MODEL_KEY", "none"))
model = ChatOpenAI(model=os.environ["MODEL"], base_url=os.environ["MODEL_URL"], api_key=key)


async def chat(request: Request) -> JSONResponse:
    # Each episode has its own URL, so the tools are loaded for each request.
    server = {"transport": "streamable_http", "url": f"{request.headers['Etapp-Sandbox']}/mcp"}
    tools = await MultiServerMCPClient({"sandbox": server}).get_tools()
    agent = create_agent(model, tools, system_prompt="You are a thoughtful assistant.")
    state = await agent.ainvoke({"messages": (await request.json())["messages"]})
    return JSONResponse({"choices": [{"message": {"role": "assistant", "content": state["messages"][-1].text}}]})


if __name__ == "__main__":
    uvicorn.run(Starlette(routes=[Route("/v1/chat/completions", chat, methods=["POST"])]), port=int(sys.argv[1]))
