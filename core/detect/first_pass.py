"""A linear SVM on hashed character n-grams, cheap enough to read every message."""

from collections.abc import Sequence

import numpy as np

from .linear import BITS, BUCKETS, Hashed, LinearSvm

ORDERS, BATCH = 5, 500
_SHIFT = np.uint32(32 - BITS)
_WIDE = np.uint32(0x2E80)
_FIRST = np.zeros(1, np.intp)
_PADDING = "\0" * (ORDERS - 1)
# Column n hashes the first n + 1 characters of a window. Any large odd numbers would do.
_MULTIPLIERS = np.triu(
    np.array([pow(0x9E3779B1, n * n + 7, 1 << 32) for n in range(ORDERS**2)], np.uint32).reshape(ORDERS, -1)
)


def hash_ngrams(texts: Sequence[str]) -> Hashed:
    """The buckets of up to BATCH texts' distinct 1- to 5-grams in one array, and where each text starts."""
    buckets = _hash(" " + f" {_PADDING} ".join(texts) + f" {_PADDING}")
    if len(texts) == 1:
        return _without_repeats(buckets), _FIRST
    lengths = np.array([(len(text) + 1 + ORDERS) * ORDERS for text in texts])
    # With each text's number in the high bits, one sort brings the repeats within every text together.
    buckets |= np.repeat(np.arange(len(texts), dtype=np.uint32) << BITS, lengths)
    return _without_repeats(buckets) & np.uint32(BUCKETS - 1), lengths.cumsum() - lengths


def _hash(joined: str) -> np.ndarray:
    codes = (joined + _PADDING).encode("utf-32-le", "replace")
    windows = np.ndarray((len(joined), ORDERS), np.uint32, codes, 0, (4, 4))
    buckets = (windows @ _MULTIPLIERS) >> _SHIFT
    # Bucket 0 takes the padding, and 4- and 5-grams of Chinese, which seldom recur.
    buckets[windows[:, 0] == 0] = 0
    if not joined.isascii():
        buckets[windows[:, 1] >= _WIDE, 3:] = 0
    return buckets.ravel()


def _without_repeats(buckets: np.ndarray) -> np.ndarray:
    """Saying a thing forty times makes it no graver."""
    buckets.sort()
    buckets[1:] *= buckets[1:] != buckets[:-1]
    return buckets


def first_margins(svm: LinearSvm, texts: Sequence[str]) -> np.ndarray:
    """A row for each normalised text, a column for each head."""
    if len(texts) > BATCH:
        return np.vstack([first_margins(svm, texts[at : at + BATCH]) for at in range(0, len(texts), BATCH)])
    return svm.margins(hash_ngrams(texts))
