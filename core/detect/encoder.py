"""Sentence embeddings, from an 8-bit transformer for each language."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import ModelError
from .adapter import Adapter
from .encoder_files import prepared
from .encoder_sources import CHINESE, ENGLISH, SOURCES, Source, Tokenizer, read_tokenizer
from .passages import language_of

# Small batches, so that another thread's short message never waits long.
_BATCH_TOKENS = 512


class Encoder:
    """Turns normalised texts into vectors, of one width a language. Raises ModelError if it cannot be had."""

    name = " and ".join(source.label for source in SOURCES)

    def __init__(self, adapter: Adapter, folder: Path | None = None) -> None:
        self.adapter = adapter
        started = start_encoder(ENGLISH, adapter, folder), start_encoder(CHINESE, None, folder)
        self._tokenizers = [tokenizer for tokenizer, _ in started]
        self._models = [model for _, model in started]

    def embed(self, texts: Sequence[str]) -> list[np.ndarray]:
        with ThreadPoolExecutor(1) as pool:
            return self.begin(texts, pool)()

    def begin(self, texts: Sequence[str], pool: Executor | None) -> Callable[[], list[np.ndarray]]:
        """Start on the pool, if any, and return a call that helps it to finish and gives the vectors."""
        tokens: list[list[int]] = []
        # Only equal lengths share a batch: padding would make a vector depend on its neighbours.
        alike: dict[tuple[int, int], list[int]] = defaultdict(list)
        for row, text in enumerate(texts):
            language = language_of(text)
            tokens.append(self._tokenizers[language](text))
            alike[language, len(tokens[row])].append(row)
        # The slowest first, so that neither thread is left with a long one at the end.
        batches = [
            (language, rows[start : start + _BATCH_TOKENS // length])
            for (language, length), rows in sorted(alike.items(), reverse=True)
            for start in range(0, len(rows), _BATCH_TOKENS // length)
        ]
        # The pool's thread does nothing else, since each step in Python would make it wait for the GIL.
        jobs = [
            partial(self._models[language].forward_batch, [tokens[row] for row in rows])
            for language, rows in batches
        ]
        started = [pool and pool.submit(job) for job in jobs]

        def collect() -> list[np.ndarray]:
            vectors: dict[int, np.ndarray] = {}
            # From the far end, so that this thread and the pool's meet in the middle.
            for (language, rows), job, future in reversed(list(zip(batches, jobs, started, strict=True))):
                output = future.result() if future and not future.cancel() else job()
                for row, states in zip(rows, np.asarray(output.last_hidden_state), strict=True):
                    vectors[row] = self._pool(states, SOURCES[language])
            return [vectors[row] for row in range(len(texts))]

        return collect

    def _pool(self, states: np.ndarray, source: Source) -> np.ndarray:
        """The tokens' mean, and a maximum, which keeps one telling word from being averaged away."""
        matches = states
        # Fine-tuning gave the English axes a meaning. The Chinese ones have none, so prototypes stand in.
        if source is CHINESE:
            # Not `@`, which would leave a BLAS thread spinning on the core that the encoder needs.
            matches = np.vecdot(self.adapter.prototypes[:, None], states).T
        return np.concatenate([states.mean(axis=0), matches.max(axis=0)])


def start_encoder(source: Source, adapter: Adapter | None, folder: Path | None) -> tuple[Tokenizer, Any]:
    path = prepared(source, adapter, folder)
    try:
        import ctranslate2

        return read_tokenizer(path), ctranslate2.Encoder(str(path), inter_threads=2, intra_threads=1)
    except Exception as error:  # `tokenizers` raises plain exceptions.
        raise ModelError(
            f"the encoder does not start ({type(error).__name__}); delete {path} to have it made again"
        ) from error
