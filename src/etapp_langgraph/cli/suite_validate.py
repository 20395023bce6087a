"""`etapp suite validate`: prove that a suite's checks can be passed, and cannot be gamed."""

from __future__ import annotations

from typing import TYPE_CHECKING

import typer

from etapp_langgraph.cli.display import print_json, print_table, progress_bar, say
from etapp_langgraph.cli.running import GATE_FAILED
from etapp_langgraph.cli.suite_options import AsJson, SuiteArgument, SuiteOption, named_suite

if TYPE_CHECKING:
    from etapp_langgraph.validation.suite.report import Validation


def validate(source: SuiteArgument = None, named: SuiteOption = None, as_json: AsJson = False) -> None:
    """Test the suite's checks with scripted agents and faulty solutions. Exits with 1 if a test fails."""
    from etapp_langgraph.validation.suite.validate import validate_suite

    suite = named_suite(source, named)
    with progress_bar() as progress:
        bar = progress.add_task("Validating", total=len(suite.cases))
        found = validate_suite(suite, on_case=lambda: progress.advance(bar))
    if as_json:
        print_json({"ok": found.ok, **found.model_dump(mode="json")})
    else:
        _print(found)
    if not found.ok:
        raise typer.Exit(GATE_FAILED)


def _print(found: Validation) -> None:
    from etapp_langgraph.results.tables import Table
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
