"""etapp chat"""

import contextlib
import json
import sys
from typing import TYPE_CHECKING, Any

import typer

from etapp_langgraph.cli.display import say, warn
from etapp_langgraph.cli.eval import AgentFlags
from etapp_langgraph.cli.options import ModelFlags, with_groups
from etapp_langgraph.cli.running import INTERRUPTED
from etapp_langgraph.cli.world import WorldFlags

if TYPE_CHECKING:
    from etapp_langgraph.agents.driver import AgentResult
    from etapp_langgraph.agents.kinds import SandboxAgent
    from etapp_langgraph.integrations.chat import Chat
    from etapp_langgraph.schema.episode import Change, ToolCall
    from etapp_langgraph.suites.suite import Suite

_HELP = "/memory shows what the agent knows, /changes what it has changed, /reset starts again, /quit or Ctrl-D ends."
_RESULT_CHARS = 200
_SIGNS = {"added": "+", "updated": "~", "removed": "-"}


@with_groups
def chat(agent: AgentFlags, model: ModelFlags, world: WorldFlags) -> None:
    """Talk to an agent as a persona, and watch its calls and what they change."""
    from etapp_langgraph.agents.choosing import choose_agent
    from etapp_langgraph.event_loop import run_sync
    from etapp_langgraph.models import preflight

    suite = world.load_suite()
    chosen = choose_agent(agent.choice(model), suite)
    if chosen.model:
        run_sync(preflight(chosen.model))
    if chosen.setting == "retrieval":
        chosen.retriever.warm(suite.apis)
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  (importing it gives input() editing and history)
    try:
        while _talk(_begin(chosen, world, suite)):
            say()
    except KeyboardInterrupt:
        say()
        raise typer.Exit(INTERRUPTED) from None


def _begin(chosen: "SandboxAgent", world: WorldFlags, suite: "Suite") -> "Chat":
    from etapp_langgraph.event_loop import in_calling_thread
    from etapp_langgraph.integrations.chat import Chat

    sandbox, case = world.open(suite)
    tools = case.task.tools if case else None
    conversation = Chat(
        chosen,
        sandbox,
        tools=tools,
        on_call=_show_call,
        on_interrupt=lambda value: in_calling_thread(lambda: _ask_to_resume(value)),
    )
    say(f"You are {sandbox.persona.name}, on {sandbox.now:%A %Y-%m-%d at %H:%M}, talking to {chosen.name}.", "bold")
    if case:
        say(f"The task's request: {case.request}")
    if not chosen.uses_a_model:
        say("It uses no language model. For one that does, give --model or --agent.", "dim")
    say(_HELP, "dim")
    return conversation


def _talk(conversation: "Chat") -> bool:
    """Returns whether to start again."""
    from etapp_langgraph.event_loop import run_sync
    from etapp_langgraph.memory import render_memory

    while (line := _read("\nyou> ")) not in (None, "/quit", "/exit", "/reset"):
        if line == "/memory":
            say(render_memory(conversation.context.memory))
        elif line == "/changes":
            say("\n".join(map(_describe, conversation.context.sandbox.changes())) or "Nothing has changed.", "green")
        elif line and line.startswith("/") and len(line.split()) == 1:
            say(_HELP, "dim")
        elif line:
            _show_turn(run_sync(conversation.say(line)))
    return line == "/reset"


def _read(prompt: str) -> str | None:
    """A line, or None at the end of input."""
    try:
        line = input(prompt).encode(errors="replace").decode().strip()
    except EOFError:
        say()
        return None
    if not sys.stdin.isatty():
        say(line)
    return line


def _show_call(call: "ToolCall") -> None:
    result = call.result if len(call.result) <= _RESULT_CHARS else call.result[:_RESULT_CHARS] + "…"
    say(f"  {' '.join(call.name.split())}({_pairs(call.args)})", "cyan")
    say(f"    {result}", "dim" if call.ok else "red")
    for change in call.changes:
        say(f"    {_describe(change)}", "green")


def _show_turn(turn: "AgentResult") -> None:
    if turn.error:
        say(f"The turn failed: {turn.error}\nThe conversation is kept, so you can try again.", "red")
    elif turn.answer:
        say(f"assistant> {turn.answer}")
    else:
        say(f"The agent stopped without an answer ({turn.stop_reason.replace('_', ' ')}).", "yellow")
    for warning in turn.wiring_warnings:
        warn(warning, stderr=False)


def _describe(change: "Change") -> str:
    before = change.before if change.kind == "updated" else None
    if before is None:
        return f"{_SIGNS[change.kind]} {change.table}: {_pairs(change.row)}"
    fields = (
        f"{key}={_json(value)}" if before.get(key) == value else f"{key}={_json(before.get(key))} -> {_json(value)}"
        for key, value in change.row.items()
        if value is not None or before.get(key) is not None
    )
    return f"{_SIGNS[change.kind]} {change.table}: {', '.join(fields)}"


def _ask_to_resume(value: Any) -> Any:
    """LangChain's two kinds of approval request get a yes or no. Others get the line typed, as JSON if it is."""
    if isinstance(value, dict) and "action_requests" in value:
        return {"decisions": [_decide(action) for action in value["action_requests"]]}
    if isinstance(value, dict) and value.get("type") == "tool_approval":
        return _decide(value)
    say(f"The agent pauses: {value if isinstance(value, str) else _json(value)}", "yellow")
    if (line := _read("resume> ")) is None:
        raise EOFError("the input ended while the agent waited for a reply")
    try:
        return json.loads(line)
    except ValueError:
        return line


def _decide(action: dict[str, Any]) -> dict[str, str]:
    say(f"The agent wants to call {action['name']}({_pairs(action['args'])})", "yellow")
    return {"type": "approve" if (_read("allow? [y/N] ") or "").lower() in ("y", "yes") else "reject"}


def _pairs(fields: dict[str, Any]) -> str:
    return ", ".join(f"{key}={_json(value)}" for key, value in fields.items() if value is not None)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
