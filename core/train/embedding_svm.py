"""Fits an SVM on the sentence embeddings of each language."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..detect.embedding_svm import EmbeddingSvms
from ..detect.encoder import Encoder
from ..detect.passages import LANGUAGES, Passage
from .examples import FEWEST_ROWS
from .svm import Problem, Setting, cross_fit, fit_rbf

# For both languages together.
_SUPPORTS = 3_000


def fit_embeddings(
    encoder: Encoder, passages: Sequence[Passage], problem: Problem
) -> tuple[EmbeddingSvms, np.ndarray, dict[str, Setting]]:
    """The SVMs, each row's margins from one that never saw it, and the settings chosen."""
    svms, margins, settings = {}, np.zeros(problem.targets.shape), {}
    for language, name in enumerate(LANGUAGES):
        rows = np.flatnonzero([passage.language == language for passage in passages])
        own = Problem(problem.targets[rows], problem.folds[rows], problem.seed)
        if _can_teach(own):
            vectors = np.array(encoder.embed([passages[row].text for row in rows.tolist()]))
            svms[name], margins[rows], settings[f"embedding/{name}"] = cross_fit(
                partial(fit_rbf, vectors, own), own, _SUPPORTS * len(rows) // len(passages) + 1
            )
    return EmbeddingSvms(*map(svms.get, LANGUAGES)), margins, settings


def _can_teach(problem: Problem) -> bool:
    """Whether some head has enough rows on both sides, and the grid search has folds left to fit on."""
    sides = np.minimum((problem.targets == 0).sum(axis=0), (problem.targets == 1).sum(axis=0))
    return int(sides.max()) >= FEWEST_ROWS and len(np.unique(problem.folds)) > 2
