"""The options that choose one persona's sandbox."""

import contextlib
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from etapp_langgraph.cli.options import option
from etapp_langgraph.errors import EtappError

if TYPE_CHECKING:
    from etapp_langgraph.sandbox import Sandbox
    from etapp_langgraph.schema.task import Case
    from etapp_langgraph.suites.suite import Suite


@dataclass(frozen=True)
class WorldFlags:
    suite: Annotated[
        str | None, option("World", "bundled, a clone of the ETAPP release, or your own suite.", metavar="NAME|PATH")
    ] = None
    persona: Annotated[str | None, option("World", "The user; the suite's first if omitted.", metavar="NAME")] = None
    now: Annotated[str | None, option("World", "The clock, such as '2024-09-06 07:00'.", metavar="TIME")] = None
    task: Annotated[str | None, option("World", "Start at this task's time, place and set-up.", metavar="ID")] = None

    def load_suite(self) -> "Suite":
        from etapp_langgraph.suites import load_suite

        if self.now and self.task:
            raise EtappError("A task has its own time. Give --now or --task, not both.")
        # A suite's own tools may print as they are imported.
        with contextlib.redirect_stdout(sys.stderr):
            return load_suite(self.suite)

    def open(self, suite: "Suite") -> "tuple[Sandbox, Case | None]":
        """A fresh sandbox, and the case that it is set up for, if any."""
        persona = suite.personas[0] if self.persona is None else suite.persona(self.persona)
        if self.task is None:
            return suite.sandbox(persona, self.now), None
        case = suite.case_of(self.task, persona.name)
        return suite.case_sandbox(case), case
