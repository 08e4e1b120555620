"""Sentence embeddings, from a small 8-bit transformer for each language."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import ModelError
from .adapter import Adapter
from .encoder_files import prepared
from .encoder_sources import CHINESE, ENGLISH, SOURCES, Source, Tokenizer
from .passages import language_of

# The mean and the maximum over the tokens; the maximum keeps one telling word from being averaged away.
WIDTH = 2 * 384
# Small batches, so that another thread's short message never waits long.
_BATCH_TOKENS = 512
THREADS = 2
_FEW_BATCHES = 12


class Encoder:
    """Turns normalised texts into vectors. Raises ModelError if it cannot be had."""

    name = " and ".join(source.label for source in SOURCES)

    def __init__(self, adapter: Adapter | None, folder: Path | None = None) -> None:
        self.adapter = adapter
        started = _start(ENGLISH, adapter, folder), _start(CHINESE, None, folder)
        self._tokenizers, self._models = zip(*started, strict=True)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        with ThreadPoolExecutor(THREADS) as pool:
            return self.begin(texts, pool)()

    def begin(self, texts: Sequence[str], pool: Executor | None) -> Callable[[], np.ndarray]:
        """Start on the pool, and return a call that waits for the vectors. With no pool, that call works."""
        tokens: list[list[int]] = []
        # Only equal lengths share a batch: padding would make a vector depend on its neighbours.
        alike: dict[tuple[int, int], list[int]] = defaultdict(list)
        for row, text in enumerate(texts):
            language = language_of(text)
            tokens.append(self._tokenizers[language](text))
            alike[language, len(tokens[row])].append(row)
        batches = [
            (language, rows[start : start + _BATCH_TOKENS // length])
            for (language, length), rows in sorted(alike.items())
            for start in range(0, len(rows), _BATCH_TOKENS // length)
        ]
        # The pool's threads do nothing else, since each step in Python would make them wait for the GIL.
        jobs = [(self._models[language], [tokens[row] for row in rows]) for language, rows in batches]
        # A few go one after another, which leaves the caller a core.
        shares = [jobs] if len(jobs) <= _FEW_BATCHES else [[job] for job in jobs]
        outputs = chain.from_iterable((pool.map if pool else map)(_forward, shares))

        def collect() -> np.ndarray:
            vectors = np.empty((len(texts), WIDTH), np.float32)
            for (_, rows), output in zip(batches, outputs, strict=True):
                states = np.asarray(output.last_hidden_state)
                vectors[rows] = np.hstack([states.mean(axis=1), states.max(axis=1)])
            return vectors

        return collect


def _start(source: Source, adapter: Adapter | None, folder: Path | None) -> tuple[Tokenizer, Any]:
    path = prepared(source, adapter, folder)
    try:
        import ctranslate2

        return source.tokenizer(path), ctranslate2.Encoder(str(path), inter_threads=THREADS, intra_threads=1)
    except Exception as error:  # `tokenizers` raises plain exceptions.
        raise ModelError(
            f"the encoder does not start ({type(error).__name__}); delete {path} to have it made again"
        ) from error


def _forward(jobs: list[tuple[Any, list[list[int]]]]) -> list[Any]:
    return [model.forward_batch(tokens) for model, tokens in jobs]
