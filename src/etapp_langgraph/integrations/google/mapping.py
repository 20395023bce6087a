"""The form of a ready mapping."""

from collections.abc import Callable
from typing import Any, NamedTuple

from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.tools.stand_in_client import SandboxClient


class ReadyMapping(NamedTuple):
    run: Callable[[JsonDict, SandboxClient], Any]
    to: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    """The arguments that tell this tool from another of the same name."""
    without: tuple[str, ...] = ()
