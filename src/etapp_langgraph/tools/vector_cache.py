"""A disk cache of embedding vectors, keyed by model and text."""

import hashlib
import sqlite3
import threading
import zlib
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Literal

import numpy as np
from langchain_core.embeddings import Embeddings
from numpy.typing import NDArray

from etapp_langgraph.models.cache import cache_home
from etapp_langgraph.tools.embeddings import embeddings_identity

Vectors = NDArray[np.float32]
Role = Literal["document", "query"]


class VectorCache:
    """Unit vectors for texts. The disk only saves time: if it is damaged or read-only, texts are embedded again."""

    def __init__(self, embeddings: Embeddings, folder: str | Path | None = None) -> None:
        self.embeddings = embeddings
        self.folder = Path(folder or cache_home())
        self._identity = embeddings_identity(embeddings)
        self._lock = threading.Lock()

    @property
    def path(self) -> Path:
        return self.folder / "embeddings.sqlite"

    def vectors(self, texts: Sequence[str], role: Role) -> Vectors:
        """A row for each text."""
        keys = {text: hashlib.sha256(ascii((self._identity, role, text)).encode()).digest() for text in texts}
        with self._lock:
            found = self._read(list(keys.values()))
        if missing := [text for text, key in keys.items() if key not in found]:
            fresh = dict(zip((keys[text] for text in missing), self._embed(missing, role), strict=True))
            with self._lock:
                self._write(fresh)
            found |= fresh
        return np.stack([found[keys[text]] for text in texts])

    def _embed(self, texts: list[str], role: Role) -> Vectors:
        model = self.embeddings
        rows = model.embed_documents(texts) if role == "document" else [model.embed_query(text) for text in texts]
        return unit_length(np.asarray(rows, dtype=np.float32))

    def _read(self, keys: Sequence[bytes]) -> dict[bytes, Vectors]:
        found = {}
        for key, blob, checksum in self._execute("SELECT * FROM vectors WHERE key = ?", [(key,) for key in keys]):
            if isinstance(blob, bytes) and zlib.crc32(key + blob) == checksum:
                found[key] = np.frombuffer(blob, dtype=np.float32)
        return found

    def _write(self, vectors: Mapping[bytes, Vectors]) -> None:
        rows = [(key, vector.tobytes(), zlib.crc32(key + vector.tobytes())) for key, vector in vectors.items()]
        self._execute("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def _execute(self, statement: str, rows: Sequence[tuple[Any, ...]]) -> list[Any]:
        if self._identity is None:
            return []
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=10)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, checksum INT)")
                return [result for row in rows for result in database.execute(statement, row)]
        except (OSError, sqlite3.OperationalError):
            return []
        except sqlite3.DatabaseError:
            with suppress(OSError):
                self.path.unlink()
            return []


def unit_length(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)
