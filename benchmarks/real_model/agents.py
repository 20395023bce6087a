"""The agents of the memory and prompt experiments, on the model that llama.cpp serves."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from langchain.agents import create_agent
from langchain_core.tools import BaseTool

from etapp_langgraph import PersonalizationMiddleware, load_model

PROMPT = Path(__file__).with_name("prompt.txt").read_text(encoding="utf-8").strip()

model = load_model("openai:smollm3", base_url=os.environ.get("SERVER", "http://127.0.0.1:8080/v1"), max_tokens=400)


def with_learning(tools: Sequence[BaseTool], memory_prompt: str) -> Any:
    return create_agent(model, tools, system_prompt=PROMPT, middleware=[PersonalizationMiddleware(learn=True)])


def without_learning(tools: Sequence[BaseTool], memory_prompt: str) -> Any:
    return create_agent(model, tools, system_prompt=PROMPT, middleware=[PersonalizationMiddleware()])


def from_prompt(prompt: str) -> Any:
    def factory(tools: Sequence[BaseTool], memory_prompt: str) -> Any:
        return create_agent(model, tools, system_prompt=f"{prompt}\n{memory_prompt}")

    return factory
