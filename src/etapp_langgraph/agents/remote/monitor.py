"""Following an agent in another process, by its requests to the sandbox and by the messages that it returns."""

import asyncio
from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langgraph.errors import GraphRecursionError

from etapp_langgraph.agents import wiring
from etapp_langgraph.agents.monitor import usage_of
from etapp_langgraph.agents.remote.served_turn import ServedTurn
from etapp_langgraph.agents.remote.turns import group_parallel_calls, log_unknown_tools
from etapp_langgraph.schema.episode import StopReason, Usage
from etapp_langgraph.tools.context import EpisodeContext
from etapp_langgraph.tools.sandbox_url import UNREACHED, URL_KEY

HOW_TO_CONNECT = (
    "The agent's tools must call the URL in the header Etapp-Sandbox. Tools from get_tools() and stand_in() do so if "
    f'the config holds it as "{URL_KEY}", as a RemoteGraph\'s does. If the agent runs on another machine or in a '
    "container, set --sandbox-listen and --sandbox-url."
)
NO_REQUEST = f"The agent made no request to its sandbox in the first episodes, so they show no action. {HOW_TO_CONNECT}"
OLD_URL = (
    "the agent made no request to this episode's sandbox URL, while one that had ended was still called. "
    "Read the URL from each request, and keep no tools or connections from an earlier one."
)
NOT_LISTED_AGAIN = (
    "In the retrieval setting, the agent unlocked tools but neither listed nor called them. "
    "GET /tools gives what can be called now, so ask again after get_tool_doc."
)
NO_ANSWER = "The agent's reply was empty."
# Time for the agent to read the refusal and end by itself.
_SECONDS_AFTER_A_LIMIT = 5.0


class RemoteMonitor(wiring.WiringMonitor):
    def __init__(self, context: EpisodeContext, max_turns: int, *, returns_messages: bool) -> None:
        super().__init__(context, max_turns)
        self._returns_messages, self._loop = returns_messages, asyncio.get_running_loop()
        self._first_call = len(context.calls)
        self._streamed: Sequence[BaseMessage] = ()
        self.served = ServedTurn(context, 0)

    def saw_messages(self, messages: Sequence[BaseMessage]) -> None:
        """The conversation so far, from a server that streams it. Raises once the agent has used up its turns."""
        self._streamed = messages
        replies = [message for message in _since_the_request(messages) if isinstance(message, AIMessage)]
        if len(replies) > self._max_turns:
            raise GraphRecursionError

    def finish(self, returned: Sequence[BaseMessage]) -> None:
        """Count the turn's model calls, and complete the sandbox's log."""
        messages = returned or self._streamed
        fresh = _since_the_request(messages)
        sandbox, replies = self._context.sandbox, [message for message in fresh if isinstance(message, AIMessage)]
        group_parallel_calls(sandbox, self._first_call, fresh)
        # Where callbacks saw a model, part of the agent is in this process, and that part is counted already.
        if not self.conversation:
            log_unknown_tools(sandbox, fresh)
            self.conversation = list(messages) if replies else []
            self.usage = sum(map(usage_of, replies), Usage())
            self.format_errors = sum(bool(reply.invalid_tool_calls) for reply in replies)

    def lost_calls(self, returned: Sequence[BaseMessage]) -> str | None:
        for message in _since_the_request(max(self.conversation, returned, key=len)):
            if isinstance(message, ToolMessage) and UNREACHED in message.text:
                return f"a tool failed, and the agent went on without it: {message.text[:400]}"
        if self.served.stale_requests and not self.served.requests and returned:
            return OLD_URL
        return super().lost_calls(returned)

    def wiring_warnings(self, stop_reason: StopReason) -> tuple[str, ...]:
        context, served = self._context, self.served
        unused = set(context.unlocked) - {call.name for call in context.calls}
        signs = {
            NO_REQUEST: not served.requests and not context.calls,
            wiring.NO_ANSWER if self._returns_messages else NO_ANSWER: stop_reason == "no_answer",
            wiring.PAUSED: stop_reason == "interrupted",
            wiring.NO_SEARCH_TOOLS: context.setting == "retrieval"
            and bool(context.calls)
            and all(call.failure == "not_offered" for call in context.calls),
            NOT_LISTED_AGAIN: bool(unused) and unused == set(context.unlocked) and unused <= served.unlisted,
        }
        return tuple(warning for warning, seen in signs.items() if seen)

    def past_a_limit(self) -> None:
        """Called on the server's thread. As in this process, what the agent says from now on does not count."""
        if not self.stopped:
            self.stopped = "call_limit"
            self._loop.call_soon_threadsafe(self._loop.call_later, _SECONDS_AFTER_A_LIMIT, lambda: self.on_stop())


def _since_the_request(messages: Sequence[BaseMessage]) -> Sequence[BaseMessage]:
    asked = [position for position, message in enumerate(messages) if isinstance(message, HumanMessage)]
    return messages[asked[-1] + 1 :] if asked else messages
