"""`etapp suite validate`: prove that a suite's checks can be passed, and cannot be gamed."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Annotated

import typer

from etapp_langgraph.cli.display import print_table, say
from etapp_langgraph.errors import EtappError

if TYPE_CHECKING:
    from etapp_langgraph.eval.proof.report import Validation

_WHICH = "'bundled' (the default), a clone of the ETAPP release, or your own suite's file or folder."


def validate(
    source: Annotated[str | None, typer.Argument(help=_WHICH, metavar="[SUITE]", show_default=False)] = None,
    named: Annotated[str | None, typer.Option("--suite", help=_WHICH, metavar="NAME|PATH")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score scripted agents and mutations on every case. Exits with 1 if a bound does not hold."""
    from rich.console import Console
    from rich.progress import Progress

    from etapp_langgraph.eval.proof.validate import validate_suite
    from etapp_langgraph.suites import load_suite

    if source and named:
        raise EtappError("Name the suite once: as the argument, or with --suite.")
    suite = load_suite(source or named)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Validating", total=len(suite.cases))
        found = validate_suite(suite, on_case=lambda: progress.advance(bar))
    if as_json:
        print(json.dumps({"ok": found.ok, **found.model_dump(mode="json")}, indent=2))
    else:
        _print(found)
    if not found.ok:
        raise typer.Exit(1)


def _print(found: Validation) -> None:
    from etapp_langgraph.eval.tables import Table
    from etapp_langgraph.schema.base import DIMENSIONS

    content = found.content
    share = content.checked_key_points / max(content.key_points, 1)
    say(f"{found.suite}, version {found.version}, fingerprint {found.fingerprint}", "bold")
    say(f"Personas: {content.personas}. Tasks: {content.tasks}. Cases: {content.cases}.")
    say(f"Tools offered by some task: {content.tools_used} of {content.tools}.")
    say(f"Key points with a check: {content.checked_key_points} of {content.key_points} ({share:.0%}).")
    say(f"Tasks with a check in every dimension: {content.tasks_checked_in_every_dimension} of {content.tasks}.")
    if content.tags:
        say(f"Tasks by tag: {', '.join(f'{tag} {count}' for tag, count in content.tags.items())}.")
    rows = [
        [
            row.agent,
            *("-" if score is None else f"{score:.3f}" for score in row.scores.values()),
            row.bound if row.holds else f"{row.bound} FAILS",
        ]
        for row in found.rows
    ]
    if rows:
        print_table(Table("Share of checks passed by scripted agents", ["agent", *DIMENSIONS, "bound"], rows))
    if found.mutated_checks:
        say(f"Checks that a mutation makes fail, over all cases: {found.failed_by_mutation} of {found.mutated_checks}.")
    for note in found.notes:
        say(note, "yellow")
    for problem in found.problems:
        say(problem, "red")
    if rows and found.ok:
        say("Every bound holds.", "green")
