"""Finds, at load, what would make a task's checks silently pass or fail."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from etapp_langgraph.errors import did_you_mean
from etapp_langgraph.sandbox import BUILTIN_APIS, Api
from etapp_langgraph.schema.catalogue import Catalogues
from etapp_langgraph.schema.checks import Called, Changed, Check, KeyPath
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.schema.task import SetupStep, Task
from etapp_langgraph.schema.values import BUILT_IN_NAMES, names_in, references
from etapp_langgraph.suites.own_tables import declared_tables, is_named_in_code, may_write_any_table, tables_in_code
from etapp_langgraph.suites.spelling import misspelt
from etapp_langgraph.suites.values.fields import ROW_FIELDS, Unresolved, as_list, as_number, to_words
from etapp_langgraph.suites.values.known_tables import (
    CATALOGUE_TABLES,
    CHANGED_FIELDS,
    CHOICES,
    HISTORY_TABLES,
    NUMBER_FIELDS,
    WRITERS,
)
from etapp_langgraph.suites.values.scope import Scope

_EARNING = ("called", "before", "changed", "said", "means", "asked", "approval", "silent", "python")


class Problem(NamedTuple):
    path: KeyPath
    """The keys that lead to it from the task, such as ("key_points", 0, "check", "called", "tools")."""
    message: str


def task_problems(
    task: Task, personas: Sequence[Persona], apis: Mapping[str, Api], catalogues: Catalogues
) -> list[Problem]:
    """Unknown tools, tables and fields, and references that have no value for some persona."""
    own_tables = declared_tables(task, personas)
    problems = [*_misnamed(task, apis, own_tables), *_setup_problems(task, personas, own_tables, catalogues)]
    for persona in personas:
        unresolved = list(_unresolved(Scope(task, persona, catalogues), apis))
        if unresolved:
            return problems + [Problem(path, f"For {persona.name}, {message}") for path, message in unresolved]
    return problems


def _setup_problems(
    task: Task, personas: Sequence[Persona], own_tables: Collection[str], catalogues: Catalogues
) -> Iterator[Problem]:
    """Steps that would do nothing, because their table does not exist or no tool would read it."""
    steps: list[tuple[KeyPath, SetupStep]] = [(("setup", n), step) for n, step in enumerate(task.setup)]
    for n, conversation in enumerate(task.conversations):
        steps += [(("conversations", n, "setup", m), step) for m, step in enumerate(conversation.setup)]
    known = [*HISTORY_TABLES, "weather", *dict.fromkeys(name for each in personas for name in each.history.tables)]
    for path, step in steps:
        if step.table in known or step.table in CATALOGUE_TABLES or step.table in catalogues.own:
            continue
        if step.table in ("preferences", "profile"):
            yield Problem(path, f"Set-up edits tables, and cannot change the {step.table}. Edit the persona instead.")
        elif step.table not in own_tables or did_you_mean(step.table, [*HISTORY_TABLES, "weather"]):
            yield from _unknown(path, step.table, known, "table")


def _misnamed(task: Task, apis: Mapping[str, Api], own_tables: Mapping[str, set[str]]) -> Iterator[Problem]:
    for position, tool in enumerate(task.tools):
        yield from _unknown(("tools", position), tool, apis, "tool")
    checks = [(("key_points", n, "check"), point.check) for n, point in enumerate(task.key_points) if point.check]
    for root, whole in checks:
        for path, check in whole.walk(root):
            optional = "not" in path or "any" in path
            for keys, called in _calls_in(check):
                yield from _call_problems((*path, *keys), called, task, apis, optional=optional)
            if check.changed:
                yield from _change_problems((*path, "changed"), check.changed, task, apis, own_tables)
            # Only the branch that applies is resolved below, so look for stray names in both.
            for name in sorted(names_in(check.model_dump()) - {*BUILT_IN_NAMES, *task.values}) if check.if_ else ():
                yield from _unknown(path, name, [*BUILT_IN_NAMES, *task.values], "value")
    if checks and all(_only_forbids(check) for _, check in checks):
        yield Problem(checks[0][0], "Every check here only forbids, and that alone earns nothing. Add one to be met.")
    for n, turn in enumerate(task.solution.turns if task.solution else ()):
        for position, call in enumerate(turn.calls):
            called = Called(tools=(call.tool,), where=dict.fromkeys(call.args))
            for path, message in _call_problems((), called, task, apis, optional=False):
                keys = ("args", path[1]) if path[0] == "where" else ("tool",)
                yield Problem(("solution", "turns", n, "calls", position, *keys), message)


def _only_forbids(check: Check) -> bool:
    return not any(
        "not" not in path and any(getattr(part, kind) is not None for kind in _EARNING) for path, part in check.walk()
    )


def _calls_in(check: Check) -> list[tuple[KeyPath, Called]]:
    if check.called:
        return [(("called",), check.called)]
    return [(("before", position), called) for position, called in enumerate(check.before or ())]


def _unknown(path: KeyPath, name: str, known: Collection[str], what: str) -> Iterator[Problem]:
    if name not in known:
        listed = f" There are: {', '.join(known) or 'none'}." if len(known) <= 16 else ""
        yield Problem(path, f"There is no {what} {name!r}.{did_you_mean(name, known) or listed}")


def _call_problems(
    path: KeyPath, called: Called, task: Task, apis: Mapping[str, Api], *, optional: bool
) -> Iterator[Problem]:
    for tool in called.tools:
        yield from _unknown((*path, "tools"), tool, apis, "tool")
    if not all(tool in apis for tool in called.tools):
        return
    if not optional and not set(called.tools) & set(task.tools):
        message = f"The task does not offer {called.tools[0]}, so no agent could call it. Add it to the task's tools."
        yield Problem((*path, "tools"), message)
    arguments = [name for tool in called.tools for name in apis[tool].parameters.get("properties", {})]
    # A recorded tool takes arguments that its recording never used, so only a near miss is surely wrong.
    is_open = any(apis[tool].takes_any_arguments for tool in called.tools)
    fields = [field for field in called.where if not is_open or misspelt(field.partition(".")[0], arguments)]
    yield from _field_problems(path, fields, arguments, f"{called.tools[0]} argument")
    for name, matcher in called.where.items():
        schemas = [apis[tool].parameters.get("properties", {}).get(name, {}) for tool in called.tools]
        if all("enum" in schema for schema in schemas):
            choices = [str(choice) for schema in schemas for choice in schema["enum"]]
            yield from _choice_problems((*path, "where", name), matcher, choices, name)


def _change_problems(
    path: KeyPath, changed: Changed, task: Task, apis: Mapping[str, Api], own_tables: Mapping[str, set[str]]
) -> Iterator[Problem]:
    table = changed.table
    if table not in CHANGED_FIELDS:
        if table not in own_tables and not is_named_in_code(table, apis) and not may_write_any_table(apis):
            known = dict.fromkeys([*CHANGED_FIELDS, *sorted(own_tables), *tables_in_code(apis)])
            has_own_tools = any(api is not BUILTIN_APIS.get(name) for name, api in apis.items())
            fix = " If a tool of yours does write it, list it under a persona's 'tables'." if has_own_tools else ""
            for problem in _unknown((*path, "table"), table, known, "table"):
                yield problem._replace(message=problem.message + fix)
        fields = sorted(own_tables.get(table, ()))
        near_misses = [field for field in changed.where if did_you_mean(field, fields)]
        yield from _field_problems(path, near_misses, fields, f"{table} field")
        return
    yield from _field_problems(path, changed.where, CHANGED_FIELDS[table], f"{table} field")
    # Inside an operation, `$item` may be a row of another table.
    plain = references([value for value in as_list(changed.told) if not isinstance(value, dict)])
    told = [name.removeprefix("item.") for name in plain if name.startswith("item.") and name != "item.count"]
    for problem in _field_problems(path, told, CHANGED_FIELDS[table], f"{table} field"):
        yield problem._replace(path=(*path, "told"))
    for name, choices in CHOICES.get(table, {}).items():
        yield from _choice_problems((*path, "where", name), changed.where.get(name), choices, name)
    writers = [tool for tool, kinds in WRITERS[table].items() if changed.kind in (None, *kinds)]
    own_tools = any(apis.get(tool) is not BUILTIN_APIS.get(tool) for tool in task.tools)
    if not {"not", "any"} & set(path) and not own_tools and not set(writers) & set(task.tools):
        fix = f"Add {writers[0]} to its tools." if writers else "No built-in tool does that."
        yield Problem(path, f"No tool of the task can leave a row {changed.kind or 'changed'} in {table}. {fix}")


def _choice_problems(path: KeyPath, matcher: Any, choices: Collection[str], what: str) -> Iterator[Problem]:
    if isinstance(matcher, dict):
        matcher = matcher.get("equals", matcher.get("one_of"))
    for word in as_list(matcher):
        if isinstance(word, str) and not names_in(word):
            yield from _unknown(path, word.casefold(), [choice.casefold() for choice in choices], what)


def _field_problems(path: KeyPath, where: Collection[str], fields: Collection[str], what: str) -> Iterator[Problem]:
    for field in where:
        name = field.partition(".")[0]
        if name not in ROW_FIELDS or not set(ROW_FIELDS[name]) <= set(fields):
            yield from _unknown((*path, "where", field), name, fields, what)


def _unresolved(scope: Scope, apis: Mapping[str, Api]) -> Iterator[Problem]:
    seen: list[str] = []
    for path, attempt in _attempts(scope, apis):
        try:
            attempt()
        except Unresolved as error:
            # One bad value makes everything that uses it fail, so report it only once.
            if not any(cause in str(error) for cause in seen):
                seen.append(str(error).rpartition(": ")[2])
                yield Problem(path, str(error))


def _attempts(scope: Scope, apis: Mapping[str, Api]) -> Iterator[tuple[KeyPath, Callable[[], Any]]]:
    """A function for each part of the task that has references to resolve, with the path to that part."""
    task = scope.task
    for name in task.values:
        yield ("values", name), partial(scope.named, name)
    yield ("at",), lambda: scope.now
    yield ("request",), lambda: scope.text(task.request)
    yield ("location",), lambda: scope.named("location")
    yield ("setup",), lambda: (scope.world.persona(), scope.world.catalogues())
    for position, point in enumerate(task.key_points):
        yield ("key_points", position, "text"), partial(scope.text, point.text)
        if point.check:
            yield from _check_attempts(scope, apis, point.check, ("key_points", position, "check"))
    if task.solution:
        yield ("solution",), partial(scope.solution, task.solution)


def _check_attempts(
    scope: Scope, apis: Mapping[str, Api], check: Check, path: KeyPath
) -> Iterator[tuple[KeyPath, Callable[[], Any]]]:
    yield (*path, "wanted"), partial(scope.text, check.wanted or "")
    if check.then and check.else_:
        yield (*path, "if"), partial(scope.holds, check.if_)
        try:
            key, branch = ("then", check.then) if scope.holds(check.if_) else ("else", check.else_)
        except Unresolved:
            return
        yield from _check_attempts(scope, apis, branch, (*path, key))
        return
    for keys, called in _calls_in(check):
        schemas = [apis[tool].parameters.get("properties", {}) for tool in called.tools if tool in apis]
        for field, matcher in called.where.items():
            types = [schema[field].get("type") for schema in schemas if field in schema]
            numeric = bool(types) and all(kind in ("integer", "number") for kind in types)
            yield (*path, *keys, "where", field), partial(_matchable, scope, field, matcher, numeric=numeric)
    if changed := check.changed:
        for field, matcher in changed.where.items():
            numeric = changed.table in CHANGED_FIELDS and field in NUMBER_FIELDS
            yield (*path, "changed", "where", field), partial(_matchable, scope, field, matcher, numeric=numeric)
        for name in sorted(names_in(changed.told) - {"item"}):
            yield (*path, "changed", "told"), partial(scope.named, name)
    if means := check.means:
        for text in (means.question, means.right, *means.wrong):
            yield (*path, "means"), partial(scope.text, text)
        for key in ("wrong_words", "about"):
            yield (*path, "means", key), partial(scope.facts, getattr(means, key) or [])
        yield (*path, "means", "right_words"), partial(_sayable, scope, means.right_words, forbidden="not" in path)
    if check.said is not None:
        yield (*path, "said"), partial(_sayable, scope, check.said, forbidden="not" in path)
    for keys, inner in check.parts():
        yield from _check_attempts(scope, apis, inner, (*path, *keys))


def _matchable(scope: Scope, field: str, written: Any, *, numeric: bool) -> None:
    matcher = scope.matcher(written)
    while numeric and matcher:
        low, high = (as_number(matcher.get("between", {}).get(end)) for end in ("min", "max"))
        if low is not None and high is not None and low > high:
            raise Unresolved(f"the range from {low:g} to {high:g} runs backwards.")
        for wanted in (*as_list(matcher.get("equals")), *matcher.get("one_of", ())):
            if wanted is not None and as_number(wanted) is None:
                raise Unresolved(
                    f"{field} is a number, so it never equals {to_words(wanted)!r}. Write a range with no unit, "
                    "as 15-25 in a preference or {between: [15, 25]} in a check."
                )
        matcher = matcher.get("not", {})


def _sayable(scope: Scope, written: Any, *, forbidden: bool) -> None:
    facts = scope.facts(written)
    empty = facts == [] or any(
        isinstance(fact, dict) and fact.get("one_of") == [] for fact in (facts if isinstance(facts, list) else [facts])
    )
    if empty and not forbidden:
        raise Unresolved("this asks for one of no facts, so nobody could pass. Give that case its own check with 'if'.")
