"""Model replies on disk: one small file each, so that processes share it and a kill damages nothing."""

import contextlib
import hashlib
import json
import logging
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage, BaseMessage
from platformdirs import user_cache_path
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from etapp_langgraph.errors import FileError
from etapp_langgraph.models.reply_check import reply_fault
from etapp_langgraph.redaction import Redactor
from etapp_langgraph.schema.base import JsonDict

_FORMAT = 1
_HIT = "etapp_from_cache"
_KEY = "etapp_cache_key"
# What a message carries beside what the model reads. These differ between a run and its repeat.
_BOOKKEEPING = ("id", "response_metadata", "usage_metadata", "artifact")

logger = logging.getLogger(__name__)


class CacheEntry(NamedTuple):
    replies: list[AIMessage]
    adaptations: list[str]


def cache_home() -> Path:
    return Path(os.environ.get("ETAPP_CACHE_DIR") or user_cache_path("etapp-langgraph"))


def from_cache(message: BaseMessage) -> bool:
    """Whether this reply came from the reply cache, and so cost nothing."""
    return bool(message.response_metadata.get(_HIT))


def digest(*parts: Any) -> str:
    # Keys are not sorted: the order of a schema's properties reaches the model.
    text = json.dumps([_FORMAT, *parts], default=_as_json)
    return hashlib.sha256(text.encode()).hexdigest()


def _as_json(value: object) -> Any:
    if isinstance(value, type) and issubclass(value, BaseModel):
        return value.model_json_schema()  # A response format may change and keep its name.
    return to_jsonable_python(value, fallback=repr)


def as_read_by_model(fields: JsonDict) -> JsonDict:
    """A message's fields, without those that cannot affect a reply."""
    read = {name: value for name, value in sorted(fields.items()) if value and name not in _BOOKKEEPING}
    extras = {name: value for name, value in read.pop("additional_kwargs", {}).items() if value and name != "parsed"}
    return {**read, "additional_kwargs": extras}


class ReplyCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._warned = False
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(folder, f"cannot be used as the reply cache's folder ({error.strerror})") from None

    def is_empty(self) -> bool:
        return next(self._folder.glob("??/*.json"), None) is None

    def get(self, key: str) -> CacheEntry | None:
        try:
            saved = json.loads(self._path(key).read_bytes())
            entry = CacheEntry([AIMessage(**fields) for fields in saved["replies"]], list(saved["adaptations"]))
        except (OSError, ValueError, LookupError, TypeError):
            return None
        if any(map(reply_fault, entry.replies)):
            return None  # An earlier release saved it.
        for reply in entry.replies:
            reply.response_metadata.update({_HIT: True, _KEY: key})
        return entry if entry.replies else None

    def put(self, key: str, replies: Sequence[BaseMessage], adaptations: Sequence[str] = ()) -> None:
        """Save the replies, unless they show a fault of the server. A full disk costs the saving, never the reply."""
        if any(isinstance(reply, AIMessage) and reply_fault(reply) for reply in replies):
            return
        saved = [
            {name: value for name, value in vars(reply).items() if name not in ("id", "type")} for reply in replies
        ]
        for fields in saved:
            # Some gateways echo request headers.
            fields["response_metadata"] = {k: v for k, v in fields["response_metadata"].items() if k != "headers"}
        entry = {"replies": saved, "adaptations": adaptations}
        text = json.dumps(entry, default=_as_json)
        if Redactor().finds(text):
            return  # With its key hidden, it would no longer be the model's reply.
        try:
            self._write(self._path(key), text)
        except OSError as error:
            if not self._warned:
                logger.warning("Replies are not being cached in %s: %s", self._folder, error.strerror)
            self._warned = True
        for reply in replies:
            reply.response_metadata[_KEY] = key

    def forget(self, reply: BaseMessage) -> None:
        key = reply.response_metadata.get(_KEY)
        if isinstance(key, str) and key.isalnum():
            with contextlib.suppress(OSError):
                self._path(key).unlink()

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / f"{key[2:]}.json"

    @staticmethod
    def _write(path: Path, text: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
        try:
            with os.fdopen(handle, "w", encoding="ascii") as file:
                file.write(text)
            Path(name).replace(path)
        except OSError:
            Path(name).unlink(missing_ok=True)
            raise
