import asyncio
from contextlib import ExitStack

import pytest
from langchain_core.messages import HumanMessage

from etapp_langgraph.models import aask, ask
from tests.support.server import ScriptedServer


@pytest.fixture
def serve():
    """Starts a server that gives the replies in order (the last repeats), or calls the one function given."""
    with ExitStack() as stack:

        def start(*replies, **options):
            def in_order(request):
                return replies[min(len(server.requests), len(replies)) - 1]

            server = ScriptedServer(replies[0] if callable(replies[0]) else in_order, **options)
            return stack.enter_context(server)

        yield start


@pytest.fixture(params=["sync", "async"])
def say(request):
    """Sends one user message through ask, or through aask in a new event loop."""

    def call(model, text="Hello", **options):
        messages = [HumanMessage(text)]
        if request.param == "sync":
            return ask(model, messages, **options)
        return asyncio.run(aask(model, messages, **options))

    return call
