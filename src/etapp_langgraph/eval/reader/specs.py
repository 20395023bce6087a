"""Turns what a user gives as a reader, a spec or a model, into a `Reader`."""

from langchain_core.language_models import BaseChatModel

from etapp_langgraph.errors import EtappError
from etapp_langgraph.eval.reader.base import Reader
from etapp_langgraph.eval.reader.chat import ChatReader
from etapp_langgraph.eval.reader.local import LocalReader
from etapp_langgraph.models import load_model

ReaderLike = BaseChatModel | str


def resolve_reader(reader: ReaderLike | None) -> Reader | None:
    if reader is None:
        return None
    if not isinstance(reader, BaseChatModel | str):
        raise EtappError(f'A reader is "local", a model spec or a chat model, not {type(reader).__name__}.')
    if isinstance(reader, str) and (name := local_name(reader)) is not None:
        return LocalReader(name or None)
    return ChatReader(load_model(reader))


def local_name(spec: str) -> str | None:
    """What follows "local:", which is empty for the default model. None for any other provider."""
    provider, _, name = spec.partition(":")
    return name.strip() if provider.strip().lower() == "local" else None
