"""A suite for a phone company's assistant, with none of our tools. The folder own_domain/ holds it.

python examples/own_domain.py      ETAPP_MODEL names the model; the default, local, needs no key
"""

import os
from pathlib import Path

from langchain.agents import create_agent

from etapp_langgraph import evaluate, get_tools, load_model, load_suite

suite = load_suite(Path(__file__).with_suffix(""))
agent = create_agent(load_model(os.environ.get("ETAPP_MODEL", "local")), get_tools(suite=suite), name="phone-plans")

if __name__ == "__main__":
    print(evaluate(agent, suite=suite).path / "report.html")
