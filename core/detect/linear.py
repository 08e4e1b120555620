"""The linear SVM on hashed features that two of the voters share."""

from dataclasses import dataclass

import numpy as np

# Every voter answers three questions, in this order: an alert at all, distress or graver, urgent if an alert.
HEADS = ALERT, DISTRESS, URGENT = range(3)

BITS = 18
BUCKETS = 1 << BITS

# Several texts' buckets in one array, and where each text starts. Bucket 0 weighs nothing.
type Hashed = tuple[np.ndarray, np.ndarray]


def norm(squares: np.ndarray) -> np.ndarray:
    """A text's length as a vector, padded by a word or two so that a lone word cannot say too much."""
    return np.sqrt(squares + 800)


@dataclass(frozen=True)
class LinearSvm:
    """Weights are whole numbers, so a sum is the same in any order and any batch."""

    # A row for each bucket: its weight for each head, then its squared rarity, for the text's norm.
    table: np.ndarray
    scale: np.ndarray
    bias: np.ndarray

    def margins(self, hashed: Hashed) -> np.ndarray:
        """A row for each text, a column for each head."""
        buckets, starts = hashed
        sums = np.add.reduceat(self.table.take(buckets, axis=0), starts, dtype=np.int32)
        return sums[:, :-1] * self.scale / norm(sums[:, -1:]) + self.bias
