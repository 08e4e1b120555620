"""Sentence embeddings, from an 8-bit multilingual MiniLM."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import numpy as np

from ..errors import ModelError
from .encoder_files import NAME, prepared

# The mean and the maximum over the tokens; the maximum keeps one telling word from being averaged away.
WIDTH = 2 * 384
_MAX_TOKENS = 192
# Small batches, so that another thread's short message never waits long.
_BATCH_TOKENS = 512
_THREADS = 2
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
            self._model = ctranslate2.Encoder(str(path), inter_threads=_THREADS, intra_threads=1)
        except (ImportError, OSError, RuntimeError, ValueError, MemoryError) as error:
            raise ModelError(
                f"the encoder does not start ({type(error).__name__}); delete {path} to have it made again"
            ) from error

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        tokens = [self._tokens(text) for text in texts]
        order = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        batches: list[list[int]] = []
        # Only equal lengths share a batch: padding would make a vector depend on its neighbours.
        for length, group in groupby(order, key=lambda row: len(tokens[row])):
            rows, step = list(group), _BATCH_TOKENS // length
            batches += (rows[start : start + step] for start in range(0, len(rows), step))
        vectors = np.empty((len(texts), WIDTH), np.float32)

        def run(batch: list[int]) -> None:
            states = np.asarray(self._model.forward_batch([tokens[row] for row in batch]).last_hidden_state)
            vectors[batch] = np.hstack([states.mean(axis=1), states.max(axis=1)])

        with ThreadPoolExecutor(_THREADS) as pool:
            list((pool.map if len(batches) > 1 else map)(run, batches))
        return vectors

    def _tokens(self, text: str) -> list[int]:
        # The model's ids are SentencePiece's shifted by one, except for the unknown piece.
        pieces = self._pieces.Encode(text)[:_MAX_TOKENS]
        return [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces), _END]
