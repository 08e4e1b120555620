"""Fits a linear SVM on hashed features."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from ..detect.first_pass import BATCH
from ..detect.linear import BUCKETS, HEADS, URGENT, Hashed, LinearSvm, norm
from .examples import UNASKED, costs
from .svm import Problem

# For each head, C is this over the root of the number of rows, which suits a thousand rows and 200,000 alike.
_C = 95, 95, 30
# Rarity is stored squared, in 8 bits.
_RAREST = np.sqrt(127)


def cross_fit_linear(
    hash_texts: Callable[[Sequence[str]], Hashed], texts: Sequence[str], problem: Problem
) -> tuple[LinearSvm, dict[int, LinearSvm]]:
    """An SVM fitted on all the normalised texts, and for each fold one that never saw it."""
    chunks = []
    for start in range(0, len(texts), BATCH):
        buckets, starts = hash_texts(texts[start : start + BATCH])
        places = buckets.astype(np.int32), np.append(starts, len(buckets)).astype(np.int32)
        chunks.append(sparse.csr_array((buckets > 0, *places), shape=(len(starts), BUCKETS)))
        chunks[-1].eliminate_zeros()
    present = sparse.csr_array(sparse.vstack(chunks))

    def fit(rows: np.ndarray) -> LinearSvm:
        return _fit(present[np.flatnonzero(rows)], problem.targets[rows], problem.seed)

    return fit(problem.folds >= 0), {fold: fit(problem.folds != fold) for fold in np.unique(problem.folds)}


def _fit(present: sparse.csr_array, targets: np.ndarray, seed: int) -> LinearSvm:
    rarity = np.log((len(targets) + 1) / (np.bincount(present.indices, minlength=BUCKETS) + 1)) + 1
    squares = np.rint(np.square(rarity / rarity.max() * _RAREST))
    squares[0] = 0
    norms = norm(present @ squares)

    weights, bias = np.zeros((BUCKETS, len(HEADS))), np.zeros(len(HEADS))
    cost = costs(targets, seed)
    for head in HEADS:
        rows = np.flatnonzero(targets[:, head] != UNASKED)
        if len(np.unique(targets[rows, head])) == 2:
            features, labels = sparse.csr_array(present[rows], dtype=np.float64), targets[rows, head]
            emphasis = _contrast(features, labels, squares) if head == URGENT else np.sqrt(squares)
            features.data *= emphasis[features.indices] / np.repeat(norms[rows], np.diff(features.indptr))
            svm = LinearSVC(C=_C[head] / len(targets) ** 0.5, tol=0.05, random_state=seed)
            svm.set_params(dual=True).fit(features, labels, sample_weight=cost[rows, head])
            weights[:, head], bias[head] = svm.coef_[0] * emphasis, np.ravel(svm.intercept_)[0]
    scale = np.abs(weights).max(axis=0).clip(1e-9) / 127
    return LinearSvm(np.column_stack([np.rint(weights / scale), squares]).astype(np.int8), scale, bias)


def _contrast(present: sparse.csr_array, labels: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """How unevenly each bucket falls between the classes (Wang and Manning, 2012), on rarity's scale.

    Urgency hangs on a few common words, such as a method or a time, which rarity would play down.
    """
    counts = [present.T @ (labels == side) for side in (0, 1)]
    rates = [counts[side] / np.mean(labels == side) + 2 for side in (0, 1)]
    contrast, seen = np.abs(np.log(rates[1] / rates[0])), counts[0] + counts[1]
    return contrast * np.sqrt(seen @ squares / max(seen @ np.square(contrast), 1e-9))
