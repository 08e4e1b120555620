"""Measures a detector on labelled posts, through the same calls that `scan` makes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score
from tqdm import tqdm

from ..assessment import Assessment, Level
from ..detect.authors import Authors
from ..detect.detector import Detector
from ..detect.stack import VOTERS
from .examples import Example, assign_folds, check_labels
from .measures import f_interval, precision_recall_f, share_interval
from .panel import Recipe
from .training import train


def assess(detector: Detector, examples: Sequence[Example]) -> list[Assessment]:
    return Authors(detector).assess_many(example.post for example in examples)


def splits(examples: Sequence[Example], count: int, seed: int) -> Iterator[tuple[list[Example], list[int]]]:
    """For each fold: the examples to train on, and the places of those to test on."""
    check_labels(examples)
    folds = assign_folds(examples, count, seed)
    for fold in range(count):
        yield (
            [examples[row] for row in np.flatnonzero(folds != fold).tolist()],
            np.flatnonzero(folds == fold).tolist(),
        )


def assess_in_folds(examples: Sequence[Example], count: int, recipe: Recipe) -> list[Assessment]:
    """Each example's assessment by a model that made every choice without it."""
    found: dict[int, Assessment] = {}
    folds = tqdm(
        splits(examples, count, recipe.seed), "Folds", count, leave=False, disable=not recipe.progress
    )
    for training, places in folds:
        detector = Detector(train(training, replace(recipe, progress=False)), recipe.encoder)
        found |= zip(places, assess(detector, [examples[row] for row in places]), strict=True)
    return [found[row] for row in range(len(examples))]


def measure(levels: Sequence[Level], assessments: Sequence[Assessment]) -> dict[str, Any]:
    """Figures for `risk` and `urgent` against the rest."""
    labels = np.array([level.alerts for level in levels])
    flagged = np.array([assessment.level.alerts for assessment in assessments])
    confusion = {level.value: dict.fromkeys(map(str, Level), 0) for level in Level}
    for level, assessment in zip(levels, assessments, strict=True):
        confusion[level][assessment.level] += 1
    calm = confusion[Level.NONE]
    false, total = calm[Level.RISK] + calm[Level.URGENT], sum(calm.values())

    def ranking(scores: np.ndarray) -> float | None:
        return float(average_precision_score(labels, scores)) if labels.any() else None

    voters = {}
    for voter in VOTERS:
        # A voter that the cascade never asked has not flagged the text.
        scores = np.array([assessment.voters.get(voter, 0.0) for assessment in assessments])
        if scores.any():
            voters[voter] = {
                **precision_recall_f(labels, scores >= 0.5),
                "average_precision": ranking(scores),
            }
    return {
        "rows": len(levels),
        **precision_recall_f(labels, flagged),
        "f1_interval": f_interval(labels, flagged),
        "average_precision": ranking(np.array([assessment.score for assessment in assessments])),
        "false_alerts_per_10000": 10_000 * false / total if total else None,
        "false_alerts_interval": [10_000 * end for end in share_interval(false, total)] if total else None,
        "confusion": confusion,
        "voters": voters,
    }
