"""An encoder that embeds each text once, however many folds or runs ask for it."""

import hashlib
import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..detect.adapter import Adapter
from ..detect.encoder import Encoder
from ..detect.model import ADAPTER, SHIPPED

_CHUNK = 1_000


class RememberingEncoder(Encoder):
    """The encoder with the shipped adapter.

    It remembers in memory, or in the file `cache`, which holds digests and vectors but no text.
    """

    def __init__(self, folder: Path | None = None, cache: Path | None = None) -> None:
        super().__init__(Adapter((SHIPPED / ADAPTER).read_bytes()), folder)
        self._cache = sqlite3.connect(cache or ":memory:", timeout=60, check_same_thread=False)
        self._cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")

    def embed(self, texts: Sequence[str]) -> list[np.ndarray]:
        new = sorted(
            {text for text in texts if self._recall(text) is None}, key=lambda text: (len(text), text)
        )
        for start in range(0, len(new), _CHUNK):
            chunk = new[start : start + _CHUNK]
            rows = zip(map(self._key, chunk), map(np.ndarray.tobytes, super().embed(chunk)), strict=True)
            with self._cache:
                self._cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        return [np.frombuffer(self._recall(text) or b"", np.float32) for text in texts]

    def _recall(self, text: str) -> bytes | None:
        row = self._cache.execute("SELECT vector FROM vectors WHERE key = ?", (self._key(text),)).fetchone()
        return row and row[0]

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(f"{self.name} {self.adapter.digest} {text}".encode(errors="replace")).digest()[
            :16
        ]
