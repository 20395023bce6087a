"""Executable key points, as data."""

from etapp_langgraph.schema.base import Data


class Check(Data):
    called: tuple[str, ...]
