"""`etapp suite`: start a suite of your own, and look inside any suite."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from etapp_langgraph.cli.display import print_json, print_table, say, warn
from etapp_langgraph.cli.suite_options import AsJson, SuiteArgument, SuiteOption, named_suite
from etapp_langgraph.cli.suite_validate import validate
from etapp_langgraph.errors import EtappError, did_you_mean

if TYPE_CHECKING:
    from etapp_langgraph.schema.persona import Persona
    from etapp_langgraph.schema.task import Case, Task
    from etapp_langgraph.suites.suite import Suite

suite = typer.Typer(no_args_is_help=True, help="Create, inspect and validate suites of personas and tasks.")


@suite.command("init")
def init(folder: Annotated[Path, typer.Argument(help="Where to write it.", metavar="DIR")]) -> None:
    """Write a small, commented, working suite to start from."""
    from etapp_langgraph.suites.custom import write_example

    for path in write_example(folder.expanduser()):
        say(f"Wrote {path}")
    say("\nEdit suite.yaml, then:")
    for command in ("suite list", "suite validate", "eval --suite"):
        say(f"  etapp {command} {shlex.quote(str(folder))}")


@suite.command("add")
def add(
    trace_file: Annotated[
        Path,
        typer.Option(
            "--from-trace", help="LangChain messages, OpenAI messages or a LangSmith export, as JSON.", metavar="FILE"
        ),
    ],
    folder: Annotated[
        Path | None, typer.Argument(help="The same as --suite.", metavar="[SUITE]", show_default=False)
    ] = None,
    named: Annotated[
        Path | None,
        typer.Option(
            "--suite",
            help="Your suite's folder or file, which is created if need be. The default is suite.yaml here.",
            metavar="PATH",
        ),
    ] = None,
    task_id: Annotated[str | None, typer.Option("--id", help="The task's id. The default is the file's name.")] = None,
    persona: Annotated[str | None, typer.Option(help="Who asks. The default is the suite's first persona.")] = None,
    turn: Annotated[int | None, typer.Option(help="Which turn of the user's, from 1. The default is the last.")] = None,
    number: Annotated[int | None, typer.Option("--trace", help="Which of the file's conversations, from 1.")] = None,
    now: Annotated[
        str | None, typer.Option(help="The task's time. The default is the trace's, or the present.")
    ] = None,
) -> None:
    """Draft a task that replays a saved conversation's tool results, with key points for you to edit."""
    from etapp_langgraph.suites.traces import add_from_trace

    if folder and named:
        raise EtappError("Name the suite once: as the argument, or with --suite.")
    place = (folder or named or Path()).expanduser()
    added = add_from_trace(
        trace_file.expanduser(), place, task_id=task_id, persona=persona, number=number, turn=turn, now=now
    )
    say(f"Wrote {added.file}, and listed it in {added.suite}.")
    for warning in added.warnings:
        warn(warning)
    say("\nRewrite the key point that starts with EDIT. Give your agent stand_in(tool) for each of its tools, then:")
    say(f"  etapp eval --suite {shlex.quote(str(added.suite))} --task {added.id} --agent FILE.py:GRAPH")


@suite.command("list")
def list_contents(source: SuiteArgument = None, named: SuiteOption = None, as_json: AsJson = False) -> None:
    """List a suite's personas and tasks."""
    from etapp_langgraph.results.tables import Table

    loaded = named_suite(source, named)
    personas = [_persona_row(persona) for persona in loaded.personas]
    first = {case.task.id: case for case in reversed(loaded.cases)}
    tasks = [_task_row(task, first[task.id].request) for task in loaded.tasks if task.id in first]
    if as_json:
        about = {key: getattr(loaded, key) for key in ("name", "version", "fingerprint", "notes")}
        print_json(about | {"cases": len(loaded.cases), "personas": personas, "tasks": tasks})
        return
    say(f"{loaded.name}, version {loaded.version}, fingerprint {loaded.fingerprint}", "bold")
    say(f"Personas: {len(personas)}. Tasks: {len(tasks)}. Cases: {len(loaded.cases)}.")
    for title, rows in (("Personas", personas), ("Tasks", tasks)):
        columns = [key.replace("_", " ") for key in rows[0]]
        print_table(Table(title, columns, [[str(value) for value in row.values()] for row in rows]))
    say(
        "\nRequests are worded for each task's first persona. `etapp suite show NAME` opens a task or a persona.",
        "dim",
    )
    for note in loaded.notes:
        say(note, "yellow")


@suite.command("show")
def show(
    name: Annotated[str, typer.Argument(help="A task's id, a persona's name, or a case's id: TASK/PERSONA.")],
    source: SuiteOption = None,
    as_json: AsJson = False,
) -> None:
    """Show a task with its key points and checks, a persona, or one persona's version of a task."""
    from etapp_langgraph.suites import load_suite

    shown = _find(load_suite(source), name, with_history=as_json)
    if as_json:
        print_json(shown)
    else:
        say(_as_yaml(shown))


suite.command("validate")(validate)


def _persona_row(persona: Persona) -> dict[str, Any]:
    tables = [rows for name, rows in persona.history if name != "tables"] + list(persona.history.tables.values())
    about = ", ".join(str(persona.profile[key]) for key in ("age", "occupation") if key in persona.profile)
    return {"name": persona.name, "city": persona.city, "about": about, "history_rows": sum(map(len, tables))}


def _task_row(task: Task, request: str) -> dict[str, Any]:
    checked = sum(point.check is not None for point in task.key_points)
    return {"id": task.id, "key_points": len(task.key_points), "checked": checked, "request": request}


def _find(loaded: Suite, name: str, *, with_history: bool) -> dict[str, Any]:
    from etapp_langgraph.suites.spelling import as_key

    task_id, slash, person = name.partition("/")
    if slash:
        return _case(loaded, loaded.case_of(task_id, person))
    for task in loaded.tasks:
        if as_key(task.id) == as_key(name):
            return task.model_dump(mode="json", exclude_defaults=True)
    for persona in loaded.personas:
        if as_key(persona.name) == as_key(name):
            return _persona(persona, with_history=with_history)
    known = [*(task.id for task in loaded.tasks), *(persona.name for persona in loaded.personas)]
    hint = did_you_mean(name, known) or " `etapp suite list` shows them, and --suite picks another suite."
    raise EtappError(f"The suite {loaded.name!r} has no task or persona {name!r}.{hint}")


def _persona(persona: Persona, *, with_history: bool) -> dict[str, Any]:
    shown = persona.model_dump(mode="json")
    if not with_history:
        tables = shown["history"].pop("tables") | shown["history"]
        shown["history"] = {name: f"{len(rows)} rows (see --json)" for name, rows in tables.items() if rows}
    return shown


def _case(loaded: Suite, case: Case) -> dict[str, Any]:
    points = [point.model_dump(mode="json", exclude_defaults=True) for point in loaded.key_points(case)]
    shown: dict[str, Any] = {"id": case.id, "persona": case.persona.name, "request": case.request}
    shown |= case.task.model_dump(mode="json", include={"now", "location", "tools"})
    if case.task.conversations:
        shown |= {"conversations": _conversations(loaded, case)}
    solution = case.task.solution and loaded.scope(case).solution(case.task.solution)
    played = {"solution": solution.model_dump(mode="json", exclude_defaults=True)} if solution else {}
    return {**shown, "key_points": points, **played}


def _conversations(loaded: Suite, case: Case) -> list[dict[str, Any]]:
    from etapp_langgraph.suites.scenario import Part, own_conversations

    def shown(part: Part) -> dict[str, Any]:
        found = {
            "text": part.text,
            "facts": {fact.name: fact.answer for fact in part.facts},
            "approvals": {approval.name: approval.granted for approval in part.approvals},
            "solution": part.solution and scope.solution(part.solution).model_dump(mode="json", exclude_defaults=True),
        }
        return {key: value for key, value in found.items() if value}

    scope = loaded.scope(case)
    return [
        {
            "time": str(one.time),
            **({"stated": one.stated} if one.stated else {}),
            **{p.name: shown(p) for p in one.parts},
        }
        for one in own_conversations(scope)
    ]


def _as_yaml(data: dict[str, Any]) -> str:
    import yaml

    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110).rstrip()
