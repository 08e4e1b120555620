"""Labelled posts, and how they are shared out between folds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.model_selection import StratifiedKFold

from ..assessment import Level, Post
from ..detect.authors import Histories
from ..detect.linear import ALERT, DISTRESS, URGENT
from ..errors import InputError
from ..text import normalise

# For each side of the line that a model is to draw.
FEWEST_ROWS = 10
UNASKED = -1


@dataclass(frozen=True, slots=True)
class Example:
    post: Post
    level: Level
    # Examples of one group stay in one fold. Without it, one author's do, or else copies of one text.
    group: str | None = None
    # Whether a model wrote it, and not a person.
    written: bool = False


def check_labels(examples: Sequence[Example]) -> None:
    counts = Counter(example.level for example in examples)
    if len(counts) == 1:
        raise InputError(
            f"there is only one class: every row is labelled {examples[0].level}; "
            "a model needs rows labelled risk or urgent, and rows labelled none or distress"
        )
    alerts = counts[Level.RISK] + counts[Level.URGENT]
    sides = {"risk or urgent": alerts, "none or distress": len(examples) - alerts}
    if alerts == len(examples):
        sides = {level.value: counts[level] for level in (Level.RISK, Level.URGENT)}
    for labels, count in sides.items():
        if count < FEWEST_ROWS:
            raise InputError(f"too few rows: {count} are labelled {labels}, and training needs {FEWEST_ROWS}")


def with_pace(examples: Sequence[Example]) -> list[Example]:
    histories = Histories()
    return [replace(example, post=histories.paced(example.post)) for example in examples]


def targets_of(examples: Sequence[Example]) -> np.ndarray:
    """A column for each head, of 1, 0 or UNASKED: only alerts are asked whether they are urgent."""
    ranks = np.array([example.level.rank for example in examples])
    targets = np.column_stack([ranks >= level.rank for level in (Level.RISK, Level.DISTRESS, Level.URGENT)])
    targets = targets.astype(np.int8)
    # Plans and goodbyes are often calm; learned as distress, they would make "bye everyone" look like it.
    targets[targets[:, URGENT] == 1, DISTRESS] = UNASKED
    targets[targets[:, ALERT] == 0, URGENT] = UNASKED
    return targets


def assign_folds(examples: Sequence[Example], count: int, seed: int) -> np.ndarray:
    """A fold for each example: stratified, with groups kept whole unless there are too few of them."""
    keys = [example.group or example.post.user or normalise(example.post.text) for example in examples]
    alerts = np.array([example.level.alerts for example in examples])
    if alerts.all():
        alerts = np.array([example.level == Level.URGENT for example in examples])
    for groups in (keys, range(len(examples))):
        numbers: dict[object, int] = {}
        members = np.array([numbers.setdefault(key, len(numbers)) for key in groups])
        kinds = np.bincount(members, alerts) > 0
        if min(kinds.sum(), (~kinds).sum()) >= count:
            folds = np.empty(len(kinds), int)
            splits = StratifiedKFold(count, shuffle=True, random_state=seed).split(kinds, kinds)
            for fold, (_, held_out) in enumerate(splits):
                folds[held_out] = fold
            return folds[members]
    raise InputError(f"too few rows for {count} folds: each needs one that alerts and one that does not")


def leniency(targets: np.ndarray) -> np.ndarray:
    """What an error costs, by row and head. An alert on real distress is far less wrong than on a joke."""
    cost = (targets != UNASKED).astype(np.float32)
    cost[targets[:, DISTRESS] > targets[:, ALERT], ALERT] = 0.15
    return cost


def costs(targets: np.ndarray, seed: int) -> np.ndarray:
    return oversampled(targets, seed) * leniency(targets)


def oversampled(targets: np.ndarray, seed: int) -> np.ndarray:
    """How often each row counts for each head, once the rarer class is repeated to half the other."""
    random = np.random.default_rng(seed)
    counts = (targets != UNASKED).astype(np.float32)
    for head, column in enumerate(targets.T):
        rare, common = sorted((np.flatnonzero(column == side) for side in (0, 1)), key=len)
        if len(rare):
            counts[:, head] += np.bincount(
                np.resize(random.permutation(rare), max(len(common) // 2 - len(rare), 0)),
                minlength=len(column),
            )
    return counts
