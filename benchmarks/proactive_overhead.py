"""The requests and tokens that `proactive` adds to `fc`. The model is a script, so this says nothing about quality."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.store.memory import InMemoryStore

from etapp_langgraph import build_graph, load_suite

CHARS_A_TOKEN = 4
TOOLS = ["view_today_alarms", "add_alarm", "get_today_emails_until_now", "send_email", "get_today_weather"]


def call(name: str, **args: str) -> AIMessage:
    return AIMessage("", tool_calls=[{"name": name, "args": args, "id": "call"}])


LOOK, INBOX = call("view_today_alarms"), call("get_today_emails_until_now")
ALARM = call("add_alarm", alarm_time="2024-09-07 06:30", message="Wake up")
SEND = call("send_email", receiver="ivo@example.com", subject="Late", content="I will be late.")
SET, WRONG = AIMessage("Your alarm is set for 06:30."), AIMessage("Your alarm is set for 07:30.")
SENT, LISTED = AIMessage("I sent the email."), AIMessage("Those are today's alarms.")

# The user's request, the model's replies under fc, and its replies under proactive where they must differ.
CASES: dict[str, tuple[str, list[AIMessage], list[AIMessage] | None]] = {
    "Reads only": ("Which alarms do I have?", [LOOK, LISTED], None),
    "Looks, then changes": ("Wake me at 6:30.", [LOOK, ALARM, SET], None),
    "Changes without looking": ("Wake me at 6:30.", [ALARM, SET], [ALARM, ALARM, SET]),
    "Looks, then sends an email": ("Tell Ivo that I am late.", [INBOX, SEND, SENT], None),
    "Misreports its call": ("Wake me at 6:30.", [LOOK, ALARM, WRONG], [LOOK, ALARM, WRONG, SET]),
}


class CountingModel(BaseChatModel):
    """Gives its replies in order, and counts the characters of each request and reply as JSON."""

    replies: list[AIMessage]
    requests: int = 0
    characters: int = 0

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Any:
        return self.bind(tools=tools, **kwargs)

    def _generate(self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any) -> Any:
        reply = self.replies[self.requests].model_copy(deep=True)
        sent = [convert_to_openai_messages([*messages, reply]), kwargs["tools"]]
        self.requests += 1
        self.characters += len(json.dumps(sent, ensure_ascii=False, separators=(",", ":")))
        return ChatResult(generations=[ChatGeneration(message=reply)])


def cost(method: str, request: str, replies: list[AIMessage], **options: Any) -> tuple[int, int]:
    suite, model = load_suite(), CountingModel(replies=replies)
    sandbox = suite.sandbox(suite.personas[0], "2024-09-06 21:00")
    graph = build_graph(method, model, sandbox=sandbox, tools=TOOLS, **options)
    state = graph.invoke({"messages": [request]}, {"configurable": {"user_id": "user"}})
    if state["answer"] != replies[-1].text:
        state = graph.invoke({"messages": [*state["messages"], "Yes."]}, {"configurable": {"user_id": "user"}})
    if state["answer"] != replies[-1].text or model.requests != len(replies) or not all(c.ok for c in sandbox.calls):
        raise SystemExit(f"{method} did not follow the script for {request!r}: {state['answer']}")
    return model.requests, model.characters // CHARS_A_TOKEN


def main() -> None:
    print("| The scripted model | Requests: `fc` | `proactive` | Tokens: `fc` | `proactive` | With a store |")
    print("|---|---|---|---|---|---|")
    for name, (request, plain, guided) in CASES.items():
        requests, tokens = cost("fc", request, plain)
        more_requests, more = cost("proactive", request, guided or plain)
        _, most = cost("proactive", request, guided or plain, store=InMemoryStore())
        shown = " | ".join(f"{count:,} ({count / tokens - 1:+.0%})" for count in (more, most))
        print(f"| {name} | {requests} | {more_requests} | {tokens:,} | {shown} |")


if __name__ == "__main__":
    main()
