"""`etapp suite validate`: prove that a suite's checks can be passed, and cannot be gamed."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from etapp_langgraph.cli.display import print_json, print_table, progress_bar, say
from etapp_langgraph.cli.running import GATE_FAILED
from etapp_langgraph.cli.suite_options import AsJson, SuiteArgument, SuiteOption, named_suite

if TYPE_CHECKING:
    from etapp_langgraph.validation.suite.report import ScenarioValidation, Validation


def validate(
    source: SuiteArgument = None,
    named: SuiteOption = None,
    task: Annotated[
        list[str] | None, typer.Option(help="Only this task, and its twin. Repeatable.", metavar="ID")
    ] = None,
    seed: Annotated[int, typer.Option(help="The seed of the values that tasks draw.", metavar="N")] = 0,
    as_json: AsJson = False,
) -> None:
    """Test the suite's checks with scripted agents and faulty solutions. Exits with 1 if a test fails."""
    from etapp_langgraph.validation.suite.validate import validate_suite

    suite = named_suite(source, named).with_seed(seed)
    if task:
        wanted = {suite.task(name).id for name in task}
        suite = replace(suite, tasks=tuple(one for one in suite.tasks if wanted & {one.id, one.twin_of}))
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
    if found.scenarios:
        _print_scenarios(found.scenarios)
    for note in found.notes:
        say(note, "yellow")
    for problem in found.problems:
        say(problem, "red")
    if (rows or found.scenarios) and found.ok:
        say("Every bound holds.", "green")


def _print_scenarios(found: ScenarioValidation) -> None:
    from etapp_langgraph.results.tables import Table

    if found.kinds:
        say(f"Tasks by kind: {', '.join(f'{kind} {count}' for kind, count in found.kinds.items())}.")
    if found.twins:
        say(f"Tasks that are twins, in which no help is needed: {found.twins}.")
    rows = [["reference", str(found.cases), f"{found.reference:.3f}", f"{found.reference:.3f}", "= 1.00"]]
    rows += [
        [row.agent, str(row.cases), f"{row.on_those:.3f}", f"{row.overall:.3f}", "<= 0.35" + " FAILS" * (not row.holds)]
        for row in found.agents
    ]
    columns = ["agent", "cases meant for it", "score on those", "on all", "bound on those"]
    print_table(Table("Scripted agents against the simulated user", columns, rows))
    say(f"Key points that rest on deeds alone: {found.deeds:.0%}.")
    if found.persona_matters is not None:
        say(f"Cases in which the right action for another persona fails: {found.persona_matters:.0%}.")
    if found.example_questions:
        say(f"Example questions that the user misunderstands: {found.misunderstood} of {found.example_questions}.")
