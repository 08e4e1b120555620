"""A linear SVM on hashed character n-grams, cheap enough to read every message."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

# Every voter answers three questions, in this order: an alert at all, distress or graver, urgent if an alert.
HEADS = ALERT, DISTRESS, URGENT = range(3)

_BITS = 18
BUCKETS, ORDERS, BATCH = 1 << _BITS, 5, 500
_SHIFT = np.uint32(32 - _BITS)
_WIDE = np.uint32(0x2E80)
_FIRST = np.zeros(1, np.intp)
_PADDING = "\0" * (ORDERS - 1)
# Column n hashes the first n + 1 characters of a window. Any large odd numbers would do.
_MULTIPLIERS = np.triu(
    np.array([pow(0x9E3779B1, n * n + 7, 1 << 32) for n in range(ORDERS**2)], np.uint32).reshape(ORDERS, -1)
)


def hash_ngrams(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The buckets of up to BATCH texts' distinct 1- to 5-grams in one array, and where each text starts."""
    buckets = _hash(" " + f" {_PADDING} ".join(texts) + f" {_PADDING}")
    if len(texts) == 1:
        return _without_repeats(buckets), _FIRST
    lengths = np.array([(len(text) + 1 + ORDERS) * ORDERS for text in texts])
    # With each text's number in the high bits, one sort brings the repeats within every text together.
    buckets |= np.repeat(np.arange(len(texts), dtype=np.uint32) << _BITS, lengths)
    return _without_repeats(buckets) & np.uint32(BUCKETS - 1), lengths.cumsum() - lengths


def _hash(joined: str) -> np.ndarray:
    codes = (joined + _PADDING).encode("utf-32-le", "replace")
    windows = np.ndarray((len(joined), ORDERS), np.uint32, codes, 0, (4, 4))
    buckets = (windows @ _MULTIPLIERS) >> _SHIFT
    # Bucket 0 weighs nothing. It takes the padding, and 4- and 5-grams of Chinese, which seldom recur.
    buckets[windows[:, 0] == 0] = 0
    if not joined.isascii():
        buckets[windows[:, 1] >= _WIDE, 3:] = 0
    return buckets.ravel()


def _without_repeats(buckets: np.ndarray) -> np.ndarray:
    """Saying a thing forty times makes it no graver."""
    buckets.sort()
    buckets[1:] *= buckets[1:] != buckets[:-1]
    return buckets


def norm(squares: Any) -> Any:
    """Less than the square root, so that ordinary words around a disclosure dilute it less."""
    return np.power(squares + 1, 0.35)


@dataclass(frozen=True)
class FirstPass:
    """Weights are whole numbers, so a sum is the same in any order and any batch."""

    # A row for each bucket: its weight for each head, then its squared rarity, for the text's norm.
    table: np.ndarray
    scale: np.ndarray
    bias: np.ndarray

    def margins(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each normalised text, a column for each head."""
        if len(texts) > BATCH:
            return np.vstack([self.margins(texts[at : at + BATCH]) for at in range(0, len(texts), BATCH)])
        buckets, starts = hash_ngrams(texts)
        sums = np.add.reduceat(self.table.take(buckets, axis=0), starts, dtype=np.float64)
        return sums[:, :-1] * self.scale / norm(sums[:, -1:]) + self.bias
