"""Reads a clone of the ETAPP release as a suite."""

from pathlib import Path

from etapp_langgraph.errors import FileError
from etapp_langgraph.schema.task import Task
from etapp_langgraph.suites.catalogues import catalogues_fingerprint
from etapp_langgraph.suites.release.catalogues import read_catalogues
from etapp_langgraph.suites.release.files import Clone
from etapp_langgraph.suites.release.instructions import INSTRUCTIONS, read_tasks
from etapp_langgraph.suites.release.people import PROFILES, read_personas
from etapp_langgraph.suites.suite import Suite

__all__ = ["is_release", "load_release"]

VERSION = "1"
"""The version of this reader. Raise it when the same files would give a different suite."""


def is_release(path: str | Path) -> bool:
    """Whether a folder looks like a clone of the release, even an incomplete one, so that loading can name the gap."""
    return any((Path(path) / part).exists() for part in (INSTRUCTIONS, PROFILES, "database/Calendar"))


def load_release(path: str | Path) -> Suite:
    """Load a clone. Anything missing or damaged raises a FileError with the file and line."""
    root = Path(path).expanduser()
    if not is_release(root):
        raise FileError(root, f"this is not a clone of the ETAPP repository, which holds {INSTRUCTIONS}.")
    clone = Clone(root)
    tasks, personas = read_tasks(clone), read_personas(clone)
    catalogues, notes = read_catalogues(clone, personas, {task.now.date() for task in tasks})
    clone.record([VERSION, catalogues_fingerprint()])
    return Suite(
        name="etapp-release",
        version=VERSION,
        fingerprint=clone.fingerprint,
        personas=personas,
        tasks=tasks,
        catalogues=catalogues,
        source=str(root.resolve()),
        notes=(*notes, _about_checks(tasks)),
    )


def _about_checks(tasks: tuple[Task, ...]) -> str:
    points = [point for task in tasks for point in task.key_points]
    return (
        f"{sum(point.check is not None for point in points)} of the release's {len(points)} key points name a tool, "
        "and their checks test only that it was called. The rest, and Procedure, need a judge."
    )
