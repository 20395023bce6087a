"""Checks that a suite's author writes in Python."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from etapp_langgraph.errors import EtappError, did_you_mean
from etapp_langgraph.schema.checks import KeyPath
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.task import Case, Task

PythonChecks = Mapping[str, Callable[..., Any]]


def run_python_check(function: Callable[..., Any], episode: Episode, case: Case) -> tuple[bool, str]:
    """Whether it passed, and the evidence. A bug in it raises, which leaves the episode unscored."""
    name = function.__name__
    try:
        # Copies, since every episode of a persona shares its profile and preferences.
        returned = function(episode.model_copy(deep=True), case.model_copy(deep=True))
    except AssertionError as failure:
        return False, str(failure) or f"an assertion in {name} failed"
    except Exception as bug:
        raise EtappError(f"The check {name} raised {type(bug).__name__}: {bug}") from bug
    passed, evidence = returned if isinstance(returned, tuple) and len(returned) == 2 else (returned, "")
    if not isinstance(passed, bool):
        raise EtappError(f"The check {name} returned {type(passed).__name__}. It must return True or False.")
    return passed, str(evidence) or f"{name} returned {passed}"


def python_check_problems(task: Task, checks: PythonChecks) -> Iterator[tuple[KeyPath, str]]:
    for position, point in enumerate(task.key_points):
        for path, check in point.check.walk(("key_points", position, "check")) if point.check else ():
            if check.python is not None and (problem := _problem(check.python, checks)):
                yield (*path, "python"), problem


def _problem(name: str, checks: PythonChecks) -> str | None:
    if name not in checks:
        hint = did_you_mean(name, checks) or " List its file under 'checks', or pass it as load_suite(checks=[...])."
        return f"There is no Python check {name!r}.{hint}"
    try:
        inspect.signature(checks[name]).bind(None, None)
    except TypeError:
        return f"The check {name} must take (episode, case)."
    return f"The check {name} must not be async." if inspect.iscoroutinefunction(checks[name]) else None
