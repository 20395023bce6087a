"""The agents of the memory and prompt experiments, on $LOCAL_MODEL or else the model that llama.cpp serves."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from langchain.agents import create_agent
from langchain_core.tools import BaseTool

from etapp_langgraph import PersonalizationMiddleware, load_model

PROMPT = Path(__file__).with_name("prompt.txt").read_text(encoding="utf-8").strip()

SERVER, LOCAL = os.environ.get("SERVER", "http://127.0.0.1:8080/v1"), os.environ.get("LOCAL_MODEL")

model = load_model(LOCAL, max_tokens=400) if LOCAL else load_model("openai:smollm3", base_url=SERVER, max_tokens=400)


def with_learning(tools: Sequence[BaseTool], memory_prompt: str) -> Any:
    return create_agent(model, tools, system_prompt=PROMPT, middleware=[PersonalizationMiddleware(learn=True)])


def without_learning(tools: Sequence[BaseTool], memory_prompt: str) -> Any:
    return create_agent(model, tools, system_prompt=PROMPT, middleware=[PersonalizationMiddleware()])


def from_prompt(prompt: str) -> Any:
    def factory(tools: Sequence[BaseTool], memory_prompt: str) -> Any:
        return create_agent(model, tools, system_prompt=f"{prompt}\n{memory_prompt}")

    return factory
