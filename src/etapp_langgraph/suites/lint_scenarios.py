"""Finds, at load, the mistakes in a task's conversations."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from etapp_langgraph.errors import did_you_mean
from etapp_langgraph.sandbox import Api
from etapp_langgraph.sandbox.world import READ_ONLY_TABLES
from etapp_langgraph.schema.catalogue import Catalogues
from etapp_langgraph.schema.checks import KeyPath
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.schema.task import WHOLE_SCENARIO, FollowUp, Prompting, Task
from etapp_langgraph.suites.lint import Problem, task_problems
from etapp_langgraph.suites.scenario import MAX_UNRELATED, conversation_name, own_conversations
from etapp_langgraph.suites.suite import personas_for
from etapp_langgraph.suites.values.fields import Unresolved
from etapp_langgraph.suites.values.known_tables import CATALOGUE_TABLES
from etapp_langgraph.suites.values.scope import Scope
from etapp_langgraph.suites.values.world import edited

_DIALOGUE_CHECKS = ("asked", "approval", "needless_questions", "silent")


def scenario_problems(
    task: Task, personas: Sequence[Persona], apis: Mapping[str, Api], catalogues: Catalogues
) -> list[Problem]:
    """All that `task_problems` finds for the personas that get the task, and the mistakes in its conversations."""
    names = [persona.name for persona in personas]
    for position, name in enumerate(task.personas):
        if not personas_for(task.model_copy(update={"personas": (name,), "only_if": None}), personas, catalogues):
            return [_unknown(("personas", position), name, names, "persona")]
    try:
        chosen = personas_for(task, personas, catalogues)
    except Unresolved as error:
        return [Problem(("only_if",), str(error))]
    if personas and not chosen:
        return [Problem(("only_if",), "This holds for no persona, so the task would have no case.")]
    if problems := [*task_problems(task, chosen, apis, catalogues), *_misnamed(task, apis, catalogues)]:
        return problems
    for persona in chosen:
        for path, attempt in _attempts(Scope(task, persona, catalogues)):
            try:
                attempt()
            except Unresolved as error:
                return [Problem(path, f"For {persona.name}, {error}")]
    return []


def _parts(task: Task) -> Iterator[tuple[KeyPath, Prompting]]:
    for n, conversation in enumerate(task.conversations):
        yield ("conversations", n), conversation
        for m, follow_up in enumerate(conversation.follow_ups):
            yield ("conversations", n, "follow_ups", m), follow_up


def _unknown(path: KeyPath, name: str, known: Sequence[str], what: str) -> Problem:
    hint = did_you_mean(name, known) or f" There are: {', '.join(known) or 'none'}."
    return Problem(path, f"There is no {what} {name!r}.{hint}")


def _repeated(names: Sequence[tuple[KeyPath, str]]) -> Iterator[Problem]:
    seen = {WHOLE_SCENARIO}
    for path, name in names:
        if name in seen:
            yield Problem((*path, "name"), f"The name {name!r} is already taken in this task.")
        seen.add(name)


def _misnamed(task: Task, apis: Mapping[str, Api], catalogues: Catalogues) -> Iterator[Problem]:
    parts = list(_parts(task))
    facts = [((*path, "facts", n), fact) for path, part in parts for n, fact in enumerate(part.facts)]
    approvals = [((*path, "approvals", n), one) for path, part in parts for n, one in enumerate(part.approvals)]
    follow_ups = [part.name for _, part in parts if isinstance(part, FollowUp) and part.name]
    places = [*(conversation_name(n, one) for n, one in enumerate(task.conversations)), *follow_ups, WHOLE_SCENARIO]
    named = {"asked": [fact.name for _, fact in facts], "approval": [one.name for _, one in approvals]}
    yield from _repeated([(path, part.name) for path, part in parts if part.name])
    yield from _repeated([(path, fact.name) for path, fact in facts] + [(path, one.name) for path, one in approvals])
    for path, fact in facts:
        if not fact.topics and not fact.cues:
            yield Problem(path, "A fact needs 'topics' or 'cues', or the user could never tell that it is asked for.")
    for path, approval in approvals:
        yield from (
            _unknown((*path, "tools"), t, task.tools, "tool of the task") for t in approval.tools if t not in task.tools
        )
        arguments = [name for tool in approval.tools if tool in apis for name in apis[tool].parameters["properties"]]
        yield from (
            _unknown((*path, "where", key), key, arguments, "argument")
            for key in approval.where
            if key not in arguments
        )
    for path, part in parts:
        if isinstance(part, FollowUp) and part.after and part.after not in named["asked"]:
            yield _unknown((*path, "after"), part.after, named["asked"], "fact")
        if part.solution:
            alone = task.model_copy(
                update={"conversations": (), "key_points": (), "setup": (), "solution": part.solution}
            )
            yield from (Problem((*path, *keys), text) for keys, text in task_problems(alone, (), apis, catalogues))
    for n, conversation in enumerate(task.conversations):
        for m, step in enumerate(conversation.setup):
            if step.table in READ_ONLY_TABLES or step.table in CATALOGUE_TABLES:
                fix = "Put it in the task's own 'setup': a row with a later time appears when the clock reaches it."
                yield Problem(("conversations", n, "setup", m), f"A conversation cannot edit {step.table}. {fix}")
    for n, point in enumerate(task.key_points):
        if point.in_ and point.in_ not in places:
            yield _unknown(("key_points", n, "in"), point.in_, places, "conversation or follow-up")
        if point.until and point.until not in follow_ups:
            yield _unknown(("key_points", n, "until"), point.until, follow_ups, "follow-up")
        for path, check in point.check.walk(("key_points", n, "check")) if point.check else ():
            for kind in (kind for kind in _DIALOGUE_CHECKS if getattr(check, kind) is not None):
                if not task.conversations:
                    yield Problem((*path, kind), f"{kind!r} needs a task with 'conversations'.")
                elif kind in named and getattr(check, kind) not in named[kind]:
                    yield _unknown((*path, kind), getattr(check, kind), named[kind], kind.replace("asked", "fact"))
    for agent, wrong in task.mistakes.items():
        yield from (
            _unknown(("mistakes", agent, n), n, list(task.values), "value") for n in wrong if n not in task.values
        )
    if task.unrelated > MAX_UNRELATED:
        yield Problem(("unrelated",), f"The limit is {MAX_UNRELATED:,} unrelated conversations.")


def _attempts(scope: Scope) -> Iterator[tuple[KeyPath, Callable[[], Any]]]:
    task = scope.task
    yield ("about_user",), partial(scope.resolve, task.about_user)
    yield ("unrelated_requests",), partial(scope.resolve, task.unrelated_requests)
    for path, part in _parts(task):
        conditions = (task.conversations[int(path[1])].if_, part.if_)
        yield (*path, "if"), partial(_applies, scope, conditions)
        if not _applies(scope, conditions):
            continue
        for key in ("request", "event", "say", "time", "location", "stated"):
            yield (*path, key), partial(scope.resolve, getattr(part, key, None))
        for key, group in (("facts", part.facts), ("approvals", part.approvals)):
            for n, item in enumerate(group):
                yield (*path, key, n), partial(_resolve_item, scope, item)
        for n, step in enumerate(getattr(part, "setup", ())):
            yield (*path, "setup", n), partial(_try_step, scope, step)
        if part.solution:
            yield (*path, "solution"), partial(scope.solution, part.solution)
    for agent, wrong in task.mistakes.items():
        yield ("mistakes", agent), partial(scope.mistaken, wrong)
    yield ("conversations",), partial(_in_order, scope)
    for n, point in enumerate(task.key_points):
        yield ("key_points", n, "in"), partial(_takes_place, scope, point.in_)


def _applies(scope: Scope, conditions: Sequence[Any]) -> bool:
    return all(map(scope.holds, conditions))


def _resolve_item(scope: Scope, item: Any) -> None:
    if scope.holds(item.if_):
        scope.resolve([item.answer, *item.asks, *item.cues, getattr(item, "about", "")])
        scope.where(getattr(item, "where", {}))
        scope.holds(getattr(item, "granted", None))


def _try_step(scope: Scope, step: Any) -> None:
    if scope.holds(step.if_):
        history = scope.world.persona().history
        edited(list(getattr(history, step.table, None) or history.tables.get(step.table, ())), step, scope)


def _in_order(scope: Scope) -> None:
    for before, after in pairwise(own_conversations(scope)):
        if after.time <= before.time:
            raise Unresolved(f"{after.name} at {after.time} must come later than {before.name} at {before.time}.")


def _takes_place(scope: Scope, name: str | None) -> None:
    held = {part.name for conversation in own_conversations(scope) for part in conversation.parts}
    if name not in (None, WHOLE_SCENARIO, *held):
        raise Unresolved(f"{name} does not take place, so this key point could never be met.")
