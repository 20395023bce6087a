"""Suites: the bundled one, a clone of the ETAPP release, and users' own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from etapp_langgraph.errors import EtappError
from etapp_langgraph.suites.names import BUNDLED, SCENARIO_SUITES

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

    from etapp_langgraph.sandbox import Api
    from etapp_langgraph.suites.suite import Suite

__all__ = ["BUNDLED", "as_suite", "load_suite"]


def load_suite(
    source: str | Path | None = None, *, tools: Sequence[Api | BaseTool] = (), checks: Sequence[Callable[..., Any]] = ()
) -> Suite:
    """Load a suite of personas and tasks.

    Args:
        source: Nothing or `"bundled"` for the 800 single requests that ship with the package;
            `"conversations"`, `"memory"` or `"unprompted"` for the bundled scenarios; the folder of a clone of the
            ETAPP release; or your own suite: its YAML or JSON file, or the folder that holds `suite.yaml`.
        tools: Tools declared with `sandbox_tool`, or LangChain tools, for your own suite's tasks. Their bodies run.
        checks: Functions `(episode, case) -> bool`, which your own suite's `python` checks may then name.

    Raises:
        EtappError: The suite cannot be found or read. The message names the file, the line and the cause.
    """
    # Each reader is imported on demand, so that loading one kind of suite never pays for the others.
    if source is None or source == BUNDLED:
        from etapp_langgraph.suites.bundled import bundled_suite

        _refuse_tools(tools or checks, "the bundled suite")
        return bundled_suite()

    if isinstance(source, str) and source in SCENARIO_SUITES:
        from etapp_langgraph.suites.scenarios import scenario_suite

        _refuse_tools(tools or checks, f"the suite {source!r}")
        return scenario_suite(source)

    from etapp_langgraph.suites.release import is_release, load_release

    path = Path(source).expanduser()
    if is_release(path):
        _refuse_tools(tools or checks, "the ETAPP release")
        return load_release(path)

    from etapp_langgraph.suites.custom import load_custom

    return load_custom(path, tools=tools, checks=checks)


def _refuse_tools(tools: Sequence[object], suite: str) -> None:
    if tools:
        raise EtappError(
            f"No task of {suite} uses extra tools or checks. Give them with a suite of your own; "
            "`etapp suite init DIR` writes one, and it can reuse the bundled personas and tasks."
        )


def as_suite(suite: Suite | str | Path | None) -> Suite:
    from etapp_langgraph.suites.suite import Suite

    return suite if isinstance(suite, Suite) else load_suite(suite)
