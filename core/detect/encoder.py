"""Sentence embeddings, from an 8-bit multilingual MiniLM."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import ModelError
from .encoder_files import NAME, prepared

# The mean and the maximum over the tokens; the maximum keeps one telling word from being averaged away.
WIDTH = 2 * 384
_MAX_TOKENS = 192
# Small batches, so that another thread's short message never waits long.
_BATCH_TOKENS = 512
THREADS = 2
_FEW_BATCHES = 12
_START, _END, _UNKNOWN = 0, 2, 3


class Encoder:
    """Turns texts into vectors. Raises ModelError if it cannot be had."""

    name = NAME

    def __init__(self, folder: Path | None = None) -> None:
        path = prepared(folder)
        try:
            import ctranslate2
            from sentencepiece import SentencePieceProcessor

            self._pieces = SentencePieceProcessor(str(path / "sentencepiece.bpe.model"))
            self._model = ctranslate2.Encoder(str(path), inter_threads=THREADS, intra_threads=1)
        except (ImportError, OSError, RuntimeError, ValueError, MemoryError) as error:
            raise ModelError(
                f"the encoder does not start ({type(error).__name__}); delete {path} to have it made again"
            ) from error

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        with ThreadPoolExecutor(THREADS) as pool:
            return self.begin(texts, pool)()

    def begin(self, texts: Sequence[str], pool: Executor | None) -> Callable[[], np.ndarray]:
        """Start on the pool, and return a call that waits for the vectors. With no pool, that call works."""
        tokens = [self._tokens(text) for text in texts]
        order = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        batches: list[list[int]] = []
        # Only equal lengths share a batch: padding would make a vector depend on its neighbours.
        for length, group in groupby(order, key=lambda row: len(tokens[row])):
            rows, step = list(group), _BATCH_TOKENS // length
            batches += (rows[start : start + step] for start in range(0, len(rows), step))
        # The pool's threads do nothing else, since each step in Python would make them wait for the GIL.
        inputs = [[tokens[row] for row in batch] for batch in batches]
        # A few go one after another, which leaves the caller a core.
        shares = [inputs] if len(inputs) <= _FEW_BATCHES else [[one] for one in inputs]
        outputs = chain.from_iterable((pool.map if pool else map)(self._forward, shares))

        def collect() -> np.ndarray:
            vectors = np.empty((len(texts), WIDTH), np.float32)
            for batch, output in zip(batches, outputs, strict=True):
                states = np.asarray(output.last_hidden_state)
                vectors[batch] = np.hstack([states.mean(axis=1), states.max(axis=1)])
            return vectors

        return collect

    def _forward(self, inputs: list[list[list[int]]]) -> list[Any]:
        return [self._model.forward_batch(batch) for batch in inputs]

    def _tokens(self, text: str) -> list[int]:
        # The model's ids are SentencePiece's shifted by one, except for the unknown piece.
        pieces = self._pieces.Encode(text)[:_MAX_TOKENS]
        return [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces), _END]
