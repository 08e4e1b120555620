"""A linear SVM on hashed character n-grams, cheap enough to read every message."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# Every voter answers three questions, in this order: an alert at all, distress or graver, urgent if an alert.
HEADS = ALERT, DISTRESS, URGENT = range(3)

BUCKETS = 1 << 18
ORDERS = 5
_SHIFT = np.uint32(32 - 18)
_WIDE = np.uint32(0x2E80)
_PADDING = "\0" * (ORDERS - 1)
# Column n hashes the first n + 1 characters of a window. Any large odd numbers would do.
_MULTIPLIERS = np.triu(
    np.array([pow(0x9E3779B1, n * n + 7, 1 << 32) for n in range(ORDERS**2)], np.uint32).reshape(ORDERS, -1)
)


def hash_ngrams(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The buckets of all the texts' 1- to 5-grams in one array, and where each text starts in it."""
    starts = np.zeros(len(texts), np.intp)
    np.cumsum([len(text) + 1 + ORDERS for text in texts[:-1]], out=starts[1:])
    return _hash(" " + f" {_PADDING} ".join(texts) + f" {_PADDING}"), starts * ORDERS


def _hash(joined: str) -> np.ndarray:
    codes = (joined + _PADDING).encode("utf-32-le", "replace")
    windows = np.ndarray((len(joined), ORDERS), np.uint32, codes, 0, (4, 4))
    buckets = (windows @ _MULTIPLIERS) >> _SHIFT
    # Bucket 0 weighs nothing. It takes the padding, and 4- and 5-grams of Chinese, which seldom recur.
    buckets[windows[:, 0] == 0] = 0
    if not joined.isascii():
        buckets[windows[:, 1] >= _WIDE, 3:] = 0
    return buckets.ravel()


@dataclass(frozen=True)
class FirstPass:
    """Weights are whole numbers, so a sum is the same in any order and any batch."""

    # A row for each bucket: its weight for each head, then its squared rarity, for the text's norm.
    table: np.ndarray
    scale: np.ndarray
    bias: np.ndarray

    def margins(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each normalised text, a column for each head."""
        buckets, starts = hash_ngrams(texts)
        sums = np.add.reduceat(self.table.take(buckets, axis=0), starts, dtype=np.int64)
        return sums[:, :-1] * self.scale / np.sqrt(sums[:, -1:] + 1) + self.bias
