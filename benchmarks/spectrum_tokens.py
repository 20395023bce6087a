"""The input tokens that each ToolSpectrum graph sends for a case, and how often retrieval shows the gold app.

Usage: python benchmarks/spectrum_tokens.py [PATH_TO_THE_RELEASE]

No model is asked. The hierarchical graph is taken to choose the right domain.
"""

import json
import sys
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AnyMessage
from transformers import AutoTokenizer

from etapp_langgraph.models.local.chat import DEFAULT_MODEL
from etapp_langgraph.spectrum.agents.graphs import PROTOCOLS, STRATEGIES, Chooser, GraphOptions
from etapp_langgraph.spectrum.agents.protocols import ReplyForm
from etapp_langgraph.spectrum.agents.state import SpectrumInput
from etapp_langgraph.spectrum.suites import load_spectrum_suite
from etapp_langgraph.spectrum.toolbox import Toolbox

TOKENIZER = AutoTokenizer.from_pretrained(DEFAULT_MODEL, model_max_length=sys.maxsize)


@cache
def count(text: str) -> int:
    return len(TOKENIZER.encode(text))


def tokens(messages: Sequence[AnyMessage], form: ReplyForm) -> int:
    tools = count(json.dumps(form.tools, separators=(",", ":"))) if form.tools else 0
    return tools + sum(count(message.text) for message in messages)


def measure(source: str | None, strategy: str, protocol: str) -> str:
    suite, options = load_spectrum_suite(source), GraphOptions(protocol=protocol)
    sizes, found = [], []
    for split, toolset in suite.toolsets.items():
        toolbox = Toolbox(toolset)
        chooser = Chooser(strategy, FakeListChatModel(responses=[]), toolbox, options)
        for case in (case for case in suite.cases if case.split == split):
            given = SpectrumInput(request=case.instruction, profile=case.profile, environment=case.environment)
            shown, routing = list(toolbox.functions), 0
            if strategy == "hierarchical":
                shown = [name for name in shown if toolbox.functions[name].app.domain == case.domain]
                routing = tokens(*chooser.domain_request(given))
            elif chooser.search:
                shown = chooser.search.find(case.instruction, options.top_k)
            sizes.append(routing + tokens(*chooser.call_request(given, shown)))
            if case.gold:
                found.append(toolbox.name_for(case.gold.app, case.gold.api) in shown)
    return f"{suite.name} {strategy} {protocol}: {fmean(sizes):,.0f} tokens; gold app shown in {fmean(found):.1%}"


if __name__ == "__main__":
    for suite_source in (None, *sys.argv[1:]):
        for name in STRATEGIES:
            for way in PROTOCOLS:
                print(measure(suite_source, name, way), flush=True)
