"""Fits the character n-gram SVM."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from ..detect.first_pass import BATCH, BUCKETS, HEADS, FirstPass, hash_ngrams, norm
from .examples import UNASKED, costs

_C = 0.015
# Rarity is stored squared, in 8 bits.
_RAREST = np.sqrt(127)


def count_ngrams(texts: Sequence[str]) -> sparse.csr_array:
    """A row for each normalised text and a column for each bucket."""
    chunks = []
    for start in range(0, len(texts), BATCH):
        buckets, starts = hash_ngrams(texts[start : start + BATCH])
        entries = (
            (buckets > 0).astype(np.float32),
            buckets.astype(np.int32),
            np.append(starts, len(buckets)).astype(np.int32),
        )
        chunks.append(sparse.csr_array(entries, shape=(len(starts), BUCKETS)))
        chunks[-1].eliminate_zeros()
    return sparse.csr_array(sparse.vstack(chunks))


def fit_first_pass(counts: sparse.csr_array, targets: np.ndarray, seed: int) -> FirstPass:
    rarity = np.log((len(targets) + 1) / (np.bincount(counts.indices, minlength=BUCKETS) + 1)) + 1
    squares = np.rint(np.square(rarity / rarity.max() * _RAREST))
    squares[0] = 0
    rarity = np.sqrt(squares)
    features = counts.astype(np.float64)
    features.data *= rarity[features.indices] / np.repeat(norm(counts @ squares), np.diff(counts.indptr))

    weights, bias = np.zeros((BUCKETS, len(HEADS))), np.zeros(len(HEADS))
    cost = costs(targets, seed)
    for head in HEADS:
        rows = np.flatnonzero(targets[:, head] != UNASKED)
        if len(np.unique(targets[rows, head])) == 2:
            svm = LinearSVC(C=_C, dual=True, tol=0.05, random_state=seed)
            svm.fit(features[rows], targets[rows, head], sample_weight=cost[rows, head])
            weights[:, head], bias[head] = svm.coef_[0] * rarity, np.ravel(svm.intercept_)[0]
    scale = np.abs(weights).max(axis=0).clip(1e-9) / 127
    return FirstPass(np.column_stack([np.rint(weights / scale), squares]).astype(np.int8), scale, bias)
