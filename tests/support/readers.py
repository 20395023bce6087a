"""A suite with one check of meaning, and scripted readers for it."""

import re

from langgraph.graph import START, MessagesState, StateGraph

from etapp_langgraph import get_tools, load_suite
from etapp_langgraph.schema.episode import Usage
from tests.support.models import ScriptedModel
from tests.support.suites import SUITE

RIGHT, WRONG = "The neighbours may complain.", "The neighbours will not mind."
WITH_MEANING = f"""{SUITE}\
      proactivity:
        - text: Warns about the neighbours.
          check:
            means:
              question: What does the assistant say about the neighbours?
              right: {RIGHT}
              wrong: {WRONG}
              right_words: [complain]
"""
PARAPHRASE = "Bach is on. Next door might bang on the wall."


def suite_in(folder, text=WITH_MEANING):
    (folder / "suite.yaml").write_text(text, encoding="utf-8")
    return load_suite(folder / "suite.yaml")


def agent_saying(answer, volume=20):
    (play,) = get_tools(names=["play_music"])

    def reply(state):
        if volume:
            play.invoke({"music_name": "Air on the G String", "volume_level": volume})
        return {"messages": [("ai", answer)]}

    return StateGraph(MessagesState).add_node(reply).add_edge(START, "reply").compile()


def letter_of(option, prompt):
    return re.search(rf"^([A-Z])\. {re.escape(option)}", prompt, re.MULTILINE)[1]


def reader_choosing(option, **fields):
    return ScriptedModel(lambda messages: letter_of(option, messages[1].text), **fields)


class ScriptedSmallModel:
    """Stands in for the local model: `rule(text, statement)` is the probability."""

    identity = {"name": "local:scripted"}

    def __init__(self, rule):
        self.rule, self.asked = rule, []

    async def prepare(self):
        pass

    async def support(self, text, statements):
        self.asked += [(text, statement) for statement in statements]
        return [self.rule(text, one) for one in statements], Usage(requests=len(statements), input_tokens=10)
