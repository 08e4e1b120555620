"""Fits Huang et al.'s SVM, with their weighting of the n-grams."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..detect.linear import ALERT
from ..detect.ngram_svm import NgramSvm, huang_features, word_ngrams
from ..detect.passages import Passage
from .svm import Problem, Setting, fit_rbf

_EMPHASIS = 8.0


class HuangFeatures:
    """Every feature of the paper, for each passage."""

    def __init__(self, passages: Sequence[Passage], problem: Problem) -> None:
        self._problem = problem
        self.dense = np.array([huang_features(passage) for passage in passages])
        ngrams = [word_ngrams(passage) for passage in passages]
        # The spare n-gram keeps a vocabulary from being empty.
        self._hashes, columns = np.unique(
            np.concatenate([*ngrams, np.zeros(1, np.uint32)]), return_inverse=True
        )
        starts = np.cumsum([0, *map(len, ngrams)])
        entries = np.ones(starts[-1], np.float32), columns[:-1].astype(np.int32), starts.astype(np.int32)
        self._present = sparse.csr_array(entries, shape=(len(passages), len(self._hashes)))

    def weighted(
        self, rows: np.ndarray, supports: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
        """The n-grams that recur in `rows`, their weights as learned there, and all passages as unit vectors.

        A weight is one plus the logarithm of the n-gram's occurrence ratio between the classes, corrected
        for the classes' sizes, in whichever direction it leans; it multiplies the inverse document frequency.
        """
        alerts = self._problem.targets[rows, ALERT] == 1
        inside, outside = (self._present[rows[side]].sum(axis=0) for side in (alerts, ~alerts))
        known = (inside + outside >= 2) & (self._present[supports].sum(axis=0) > 0)
        known[0] = True
        share = (alerts.sum() + 1) / (len(rows) + 2)
        # Each n-gram is credited with four more posts, split as the classes are, so rare ones stay near 1.
        ratio = (inside[known] / share + 4) / (outside[known] / (1 - share) + 4)
        rarity = np.log((len(rows) + 1) / (inside[known] + outside[known] + 1)) + 1
        weights = ((np.abs(np.log(ratio)) + 1) * rarity).astype(np.float16)
        vectors = self._present[:, np.flatnonzero(known)]
        vectors.data *= weights[vectors.indices]
        vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
        return known, weights, vectors

    def fit(
        self, rows: np.ndarray, supports: np.ndarray, setting: Setting, held_out: np.ndarray
    ) -> tuple[NgramSvm, np.ndarray]:
        known, weights, vectors = self.weighted(rows, supports)
        index = vectors[supports].tocsc()
        columns = index.T.toarray()

        def further(some: np.ndarray) -> np.ndarray:
            return _EMPHASIS * (2 - 2 * (vectors[some] @ columns))

        # Only the n-grams widen the kernel; the grid's gamma is for a distance of about 2 in all.
        setting = setting._replace(gamma=setting.gamma / _EMPHASIS)
        svm, margins = fit_rbf(self.dense, self._problem, rows, supports, setting, held_out, further)
        norms = np.sqrt((index > 0) @ np.square(weights, dtype=np.float32)).clip(1e-6)
        holders = index.indices.astype(np.uint16)
        return NgramSvm(
            self._hashes[known], weights, index.indptr, holders, norms, np.array(_EMPHASIS), svm
        ), margins
