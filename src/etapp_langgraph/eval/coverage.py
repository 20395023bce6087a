"""Which of a suite's tasks an agent has the tools for."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from etapp_langgraph.agents.discovery import FoundTools
from etapp_langgraph.errors import EtappError, did_you_mean
from etapp_langgraph.results.tables import counted
from etapp_langgraph.runs.run import MANIFEST, load_run
from etapp_langgraph.sandbox import BUILTIN_APIS, Api
from etapp_langgraph.sandbox.search import folded
from etapp_langgraph.schema.checks import Called, Check
from etapp_langgraph.schema.task import Prompting, Task
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.suites.values.known_tables import WRITERS

EVERY_TASK = "all"
_NAMES_SHOWN, _FEW = 8, 3


@dataclass(frozen=True)
class Coverage:
    left_out: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each task that is not run, with the tools that the agent lacks for it."""
    notes: tuple[str, ...] = ()


def coverage(
    suite: Suite, found: FoundTools, covers: Sequence[str] | str | None, named: Collection[str] | None
) -> Coverage:
    """Leave out the tasks that the agent lacks tools for, unless the user `named` them."""
    live = (_live_note(found.own),) if found.stand_ins and found.own and not found.has_middleware else ()
    tools = _stated(suite, covers) if covers is not None else _found(suite, found)
    if tools is None:
        return Coverage(notes=live)
    tasks = [task for task in suite.tasks if named is None or task.id in named]
    unfilled = _unfilled(found) if covers is None else set()
    lacks = {task.id: (*missing_tools(task, suite, tools), *_missing_arguments(task, unfilled)) for task in tasks}
    lacking = {task_id: names for task_id, names in lacks.items() if names}
    if not lacking:
        return Coverage(notes=live)
    needed = [name for name, _ in Counter(name for names in lacking.values() for name in names).most_common()]
    own = [name for name in needed if name in suite.own_tools]
    fix = " Build the agent with get_tools(suite=...), or give its own tools a stand_in." if own else ""
    if named is None and len(lacking) < len(tasks):
        apps = Counter(app for names in lacking.values() for app in sorted({_app(name, suite) for name in names}))
        reasons = ", ".join(f"{app} ({count})" for app, count in apps.most_common())
        reasons = _listed(needed) if own == needed or len(needed) <= _FEW else reasons
        note = (
            f"Left out {len(lacking)} of {counted(len(tasks), 'task')}, which need tools that the agent lacks: "
            f"{reasons}.{fix} `left_out` in run.json lists each task with "
            f"those tools. To run them anyway, use covers='all' (--covers all)."
        )
        return Coverage(lacking, (*live, note))
    cause = f"The agent lacks {_listed(own or needed)}, so it cannot do all of {_listed(list(lacking))}."
    if own or (covers is not None and named is None):
        raise EtappError(f"{cause}{fix} To score it anyway, use covers='all' (--covers all).")
    return Coverage(notes=(*live, f"{cause} Those tasks are run and scored all the same."))


def resumes_every_task(out: str | Path | None) -> bool:
    """Whether `out` holds a run that left no task out. It goes on that way, whatever tools its agent has."""
    if out is None or not (Path(out) / MANIFEST).exists():
        return False
    saved = load_run(out)
    return not saved.manifest.left_out and any(episode.error is None for episode in saved.episodes())


def missing_tools(task: Task, suite: Suite, tools: Collection[str]) -> tuple[str, ...]:
    """The tools that the task's checks and reference solution need, and that have no alternative among `tools`."""
    checks = [point.check for point in task.key_points if point.check]
    needs = [need for check in checks for need in _needs(check, task, suite.apis, tools)]
    # A tool that a check accepts in place of another also does that one's job in the solution.
    accepted = [called.tools for check in checks for path, part in check.walk() for called in _calls(part, path)]
    parts: list[Task | Prompting] = [task, *(part for each in task.conversations for part in (each, *each.follow_ups))]
    for name in (call.tool for part in parts if part.solution for turn in part.solution.turns for call in turn.calls):
        if name in suite.apis:
            needs.append((name, *(other for group in accepted if name in group for other in group), *_alike(name)))
    if not checks and not task.has_solution:
        # A list that the author chose says what is needed. The default list, or a recording's, does not.
        is_default = all(name in task.tools for name, api in suite.apis.items() if not api.takes_any_arguments)
        needs += [task.tools] if is_default or task.replay else [(name, *_alike(name)) for name in task.tools]
    return tuple(sorted({need[0] for need in needs if need and not any(name in tools for name in need)}))


def _unfilled(found: FoundTools) -> set[tuple[str, str]]:
    """Each tool and argument that none of the agent's ways to call that tool can fill."""
    declared = {(name, argument) for tool in found.stand_ins for name in tool.to for argument in tool.without}
    return {
        (name, argument)
        for name, argument in declared
        if all(argument in tool.without for tool in found.stand_ins if name in tool.to)
        and all(tool.name != name for tool in found.sandbox_tools)
    }


def _missing_arguments(task: Task, unfilled: Collection[tuple[str, str]]) -> list[str]:
    checked = []
    for path, check in (found for point in task.key_points if point.check for found in point.check.walk()):
        if not {"not", "any"} & set(path):
            checked += [(called.tools, called.where) for called in _calls(check)]
            checked += [(tuple(WRITERS.get(check.changed.table, ())), check.changed.where)] if check.changed else []
    # By prefix, since `reminder_minutes` is worked out from `reminder`.
    return [
        f"{name}({argument})"
        for name, argument in sorted(unfilled)
        if any(name in tools and any(key.startswith(argument) for key in where) for tools, where in checked)
    ]


def _app(name: str, suite: Suite) -> str:
    return suite.apis[name].category if name in suite.apis else name


def _alike(name: str) -> tuple[str, ...]:
    """The built-in tools that can return all that this one does."""
    if name in ("get_today_emails_until_now", "search_email_by_content"):
        return ("search_email_by_sender_and_receiver",)
    return ("view_events_in_calendar_by_providing_time_range",) if name == "view_today_events_in_calendar" else ()


def _calls(check: Check, path: Sequence[str | int] = ()) -> Sequence[Called]:
    return () if "not" in path else [check.called] if check.called else check.before or ()


def _needs(check: Check, task: Task, apis: Mapping[str, Api], tools: Collection[str]) -> Iterator[tuple[str, ...]]:
    """Groups of tools. Passing the check takes one from each."""
    yield from (called.tools for called in _calls(check))
    if changed := check.changed:
        built_in = [name for name, kinds in WRITERS.get(changed.table, {}).items() if changed.kind in (None, *kinds)]
        own = [name for name in task.tools if apis[name].writes and apis[name] is not BUILTIN_APIS.get(name)]
        yield tuple(name for name in task.tools if name in built_in) or tuple(own)
    for part in (*(check.all or ()), *filter(None, (check.then, check.else_))):
        yield from _needs(part, task, apis, tools)
    if check.any:
        ways = [list(_needs(part, task, apis, tools)) for part in check.any]
        yield from min(ways, key=lambda way: sum(not set(need) & set(tools) for need in way if need))


def _found(suite: Suite, found: FoundTools) -> set[str] | None:
    if not found.complete or not (found.sandbox_tools or found.stand_ins):
        return None
    # A suite's tool may have taken the name of one of ours, with other arguments.
    same = {
        tool.name
        for tool in found.sandbox_tools
        if (api := suite.apis.get(tool.name)) and (api.takes_any_arguments or api.parameters == tool.api.parameters)
    }
    return same.union(*(tool.to for tool in found.stand_ins))


def _stated(suite: Suite, covers: Sequence[str] | str) -> set[str] | None:
    names = [word.strip() for each in ([covers] if isinstance(covers, str) else covers) for word in each.split(",")]
    if names == [EVERY_TASK]:
        return None
    tools: set[str] = set()
    for name in names:
        meant = {api.name for api in suite.apis.values() if folded(name) in (folded(api.name), folded(api.category))}
        if not meant:
            apps = list(dict.fromkeys(api.category for api in suite.apis.values()))
            hint = did_you_mean(name, [*apps, *suite.apis]) or f" The apps are {', '.join(apps)}."
            raise EtappError(f"covers names {name!r}, which is no app or tool of the suite.{hint}")
        tools |= meant
    return tools


def _live_note(own: Collection[str]) -> str:
    return (
        f"These tools have no stand-in, so they really run: {_listed(sorted(own))}. Give each a stand_in, or list the "
        "harmless ones in AgentAdapter(graph, safe_tools=[...])."
    )


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
