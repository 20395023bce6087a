"""Loads embedding models, and identifies them for the vector cache."""

import os
import threading
from functools import cache
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings

from etapp_langgraph.errors import ModelSetupError

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MODEL_VARIABLE = "ETAPP_EMBEDDINGS"

_NAME_FIELDS = ("model", "model_name", "model_id", "deployment")
_OPTION_FIELDS = ("dimensions", "base_url", "openai_api_base", "task_type", "encode_kwargs", "query_encode_kwargs")


class SentenceEmbeddings(Embeddings):
    """A sentence-transformers model, by hub id or folder. It loads, and torch with it, on first use."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._encoder: Any = None
        # A fast tokenizer cannot be used by two threads at once.
        self._lock = threading.Lock()

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        with self._lock:
            if self._encoder is None:
                self._encoder = self._load()
            vectors: list[list[float]] = self._encoder.encode(texts, show_progress_bar=False).tolist()
        return vectors

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]

    def _load(self) -> Any:
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        from etapp_langgraph.models.local.weights import with_vocabulary

        bars_were_on = logging.is_progress_bar_enabled()
        logging.disable_progress_bar()
        try:
            try:
                # A copy on disk needs no request, which without a network would only time out.
                return with_vocabulary(SentenceTransformer(self.model, device="cpu", local_files_only=True))
            except Exception:
                return with_vocabulary(SentenceTransformer(self.model, device="cpu"))
        except Exception as error:
            cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
            fetched = DEFAULT_MODEL if Path(self.model).is_absolute() else self.model
            raise ModelSetupError(
                f"Tool search could not load the embedding model {self.model} ({cause}). "
                f"On a machine with a network, run `hf download {fetched} --local-dir DIR`; "
                f"then copy DIR here and set {MODEL_VARIABLE}=DIR."
            ) from error
        finally:
            if bars_were_on:
                logging.enable_progress_bar()


def load_embeddings(embeddings: Embeddings | str | None = None) -> Embeddings:
    """Return an `Embeddings` object as it is, or load a sentence-transformers model by id or folder."""
    if embeddings is None or isinstance(embeddings, str):
        return _shared_model(embeddings or os.environ.get(MODEL_VARIABLE) or DEFAULT_MODEL)
    return embeddings


def embeddings_identity(embeddings: Embeddings) -> str | None:
    """A cache key made of the settings that affect a model's vectors. None if the model has no name."""
    names = [name for field in _NAME_FIELDS if isinstance(name := getattr(embeddings, field, None), str) and name]
    if not names:
        return None
    options = [getattr(embeddings, field, None) for field in _OPTION_FIELDS]
    kind = type(embeddings)
    return repr((kind.__module__, kind.__qualname__, names, options, _folder_state(names[0])))


def _folder_state(name: str) -> list[tuple[str, int, int]]:
    """The sizes and times of a model folder's files, since a model can be retrained under the same name."""
    if not os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a name that no path can have)
        return []
    files = sorted(path for path in Path(name).iterdir() if path.is_file())
    return [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]


@cache
def _shared_model(model: str) -> SentenceEmbeddings:
    return SentenceEmbeddings(model)
