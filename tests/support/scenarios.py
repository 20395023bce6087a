"""A small suite of scenarios, and agents that do what a test tells them to."""

from functools import cache
from pathlib import Path

from langchain.agents import create_agent
from langchain_core.messages import HumanMessage, ToolMessage

from etapp_langgraph import build_eval_graph, get_tools, load_suite
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.tools import get_ask_user_tool
from tests.support.models import ScriptedModel

FILE = Path(__file__).with_name("scenarios.yaml")
JUN = "Jun Takeda"


@cache
def scenario_suite():
    return load_suite(FILE)


def agent_of(replies, **options):
    """An ordinary `create_agent` graph, whose model gives these replies in order."""
    return create_agent(ScriptedModel(replies), [*get_tools(), get_ask_user_tool()], **options)


def play(agent, task, **options):
    """The episode, and its verdict as JSON."""
    result = build_eval_graph(agent, suite=scenario_suite(), **options).invoke({"task": task, "persona": JUN})
    return Episode.model_validate(result["episode"]), result["checks"]


def marks(verdict):
    return [mark["mark"] for mark in verdict["marks"]]


def questions(episode):
    exchanges = [exchange for conversation in episode.conversations for exchange in conversation.exchanges]
    return [(question.channel, question.kind, question.name) for one in exchanges for question in one.questions]


def last_heard(messages):
    return next(message.text for message in reversed(messages) if isinstance(message, HumanMessage | ToolMessage))
