"""How the `etapp suite` commands are told which suite, and how to print it."""

from typing import TYPE_CHECKING, Annotated

import typer

from etapp_langgraph.errors import EtappError

if TYPE_CHECKING:
    from etapp_langgraph.suites.suite import Suite

_WHICH = "bundled (the default), conversations, memory, unprompted, an ETAPP clone, or your own file or folder."
SuiteArgument = Annotated[str | None, typer.Argument(help=_WHICH, metavar="[SUITE]", show_default=False)]
SuiteOption = Annotated[str | None, typer.Option("--suite", help=_WHICH, metavar="NAME|PATH")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def named_suite(argument: str | None, option: str | None) -> "Suite":
    from etapp_langgraph.suites import load_suite

    if argument and option:
        raise EtappError("Name the suite once: as the argument, or with --suite.")
    return load_suite(argument or option)
