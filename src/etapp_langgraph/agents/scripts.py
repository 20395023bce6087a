"""Agents that follow a script. They need no model, and their scores say nothing about one."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from etapp_langgraph.agents.scenario_scripts import FLAWED_AGENTS, scenario_script
from etapp_langgraph.agents.spam import spam_script
from etapp_langgraph.errors import EtappError
from etapp_langgraph.sandbox import Sandbox
from etapp_langgraph.schema.base import DOC_TOOL, JsonDict, PreferenceMode, Setting
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.schema.task import Case, Solution, SolutionCall, SolutionTurn
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.suites.values.matchers import row_matches
from etapp_langgraph.tools.context import EpisodeContext

Script = Solution
"""A solution with every reference filled in: turns of thought and calls, then an answer."""

IDLE = Script(answer="Of course, I'd be glad to help with that. Consider it done, and let me know if you need more!")


def reference_script(suite: Suite, case: Case, shown: Persona | None = None) -> Script:
    """The reference solution for this case. With `shown`, it uses that persona's profile and preferences."""
    if case.task.solution is None:
        raise EtappError(f"The task {case.task.id!r} of the suite {suite.name!r} has no reference solution.")
    scope = suite.scope(case)
    if shown is not None and (shown.profile, shown.preferences) != (case.persona.profile, case.persona.preferences):
        scope = scope.seen_as(shown)
    return scope.solution(case.task.solution)


def _reference(suite: Suite, case: Case, context: EpisodeContext, name: str = "reference") -> Script:
    """The reference agent's script. If it was shown no memory, it uses the next persona's preferences."""
    shown = context.persona_shown or suite.other_persona(case.persona)
    if case.task.conversations:
        scope = suite.scope(case)
        believed = None if shown.name == case.persona.name else scope.seen_as(suite.persona(shown.name))
        return with_retrieval(scenario_script(name, scope, context.position, believed), context)
    return with_retrieval(reference_script(suite, case, shown), context, case.task.tools)


SCRIPTED_AGENTS: Mapping[str, Callable[[Suite, Case, EpisodeContext], Script]] = {
    "reference": _reference,
    "idle": lambda suite, case, context: IDLE,
    "spam": lambda suite, case, context: spam_script(suite, case, _within_reach(context)),
    **{name: partial(_reference, name=name) for name in FLAWED_AGENTS},
}


def _within_reach(context: EpisodeContext) -> tuple[str, ...]:
    return tuple(context.sandbox.apis) if context.setting == "retrieval" else context.sandbox.offered


def with_retrieval(script: Script, context: EpisodeContext, also: Sequence[str] = ()) -> Script:
    """In the retrieval setting, add a first turn that unlocks the script's tools and those in `also`."""
    names = list(dict.fromkeys([*(call.tool for turn in script.turns for call in turn.calls), *also]))
    if context.setting != "retrieval" or not names or DOC_TOOL in names:
        return script
    unlock = SolutionTurn(
        thought="I'll read the docs of the tools that this needs.",
        calls=(SolutionCall(tool=DOC_TOOL, args={"tools_name": names}),),
    )
    return script.model_copy(update={"turns": (unlock, *script.turns)})


def play_script(script: Script, context: EpisodeContext) -> tuple[list[JsonDict], str]:
    """Make the script's calls. Returns the messages that follow the user's, in OpenAI's format, and the answer."""
    messages: list[JsonDict] = []
    made = len(context.calls)
    for turn in with_retrieval(script, context).turns:
        context.sandbox.begin_turn()
        calls = {f"call_{number}": _with_event_id(call, context) for number, call in enumerate(turn.calls, made + 1)}
        made += len(calls)
        requests = [
            {"id": key, "type": "function", "function": {"name": call.tool, "arguments": json.dumps(call.args)}}
            for key, call in calls.items()
        ]
        messages.append({"role": "assistant", "content": turn.thought, "tool_calls": requests})
        messages += [
            {
                "role": "tool",
                "tool_call_id": key,
                "name": call.tool,
                "content": context.call(call.tool, call.args).result,
            }
            for key, call in calls.items()
        ]
    return [*messages, {"role": "assistant", "content": script.answer}], script.answer


def _with_event_id(call: SolutionCall, context: EpisodeContext) -> SolutionCall:
    if not call.event:
        return call
    found = [row["id"] for row in context.sandbox.rows("events") if row_matches(row, call.event)]
    return SolutionCall(tool=call.tool, args={**call.args, "event_id": found[-1] if found else 0})


def script_episode(
    suite: Suite,
    case: Case,
    script: Script,
    *,
    setting: Setting = "given",
    preferences: PreferenceMode = "needed",
    trial: int = 0,
) -> Episode:
    """Play a script in a fresh sandbox."""
    sandbox = suite.case_sandbox(case)
    context = EpisodeContext(sandbox, setting=setting, preferences=preferences, tools=case.task.tools)
    memory = context.memory_prompt
    messages, answer = play_script(script, context)
    told = {"trial": trial, "memory": memory, "messages": ({"role": "user", "content": case.request}, *messages)}
    return sandbox_episode(case, sandbox, answer).model_copy(update=told)


def sandbox_episode(case: Case, sandbox: Sandbox, answer: str) -> Episode:
    """All that the checks read of an episode: the calls made so far, and an answer."""
    return Episode(
        case_id=case.id,
        persona=case.persona.name,
        offered_tools=sandbox.offered,
        tool_calls=tuple(sandbox.calls),
        changes=tuple(sandbox.changes()),
        answer=answer,
        stop_reason="answered" if answer.strip() else "no_answer",
    )
