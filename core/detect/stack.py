"""Joins the voters' margins into one score, and calibrates it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .linear import HEADS
from .passages import Passage, size
from .rules import FEATURES

VOTERS = ("rules", "characters", "words", "categories", "ngrams", "embedding")
# Each input is named `voter/feature`. A model keeps the names, so it outlives a change to the rules.
INPUTS = (
    "text/chinese",
    "text/length",
    "text/excerpt",
    "text/fragment",
    *(f"rules/{name}" for name in FEATURES),
    *(f"{voter}/{head}" for voter in VOTERS[1:] for head in HEADS),
)
# The scores at which the presets `sensitive`, `balanced` and `quiet` alert.
PRESET_SCORES = (0.3, 0.5, 0.7)
# Excerpts and fragments are rare in training; a large value lets the stack learn from those few.
_RARE = 3
_UNHEARD = np.zeros(len(HEADS))


def stack_inputs(passage: Passage, margins: Mapping[str, np.ndarray]) -> np.ndarray:
    """A value for each of INPUTS."""
    length, reading = size(passage.text), passage.reading
    # A word or two with no cue, such as "myself", looks like a disclosure to every voter and is none.
    fragment = 0 if reading.cues else max(1 - length / 24, 0)
    own = (
        passage.language,
        math.log1p(length) / 3,
        _RARE * passage.excerpt,
        _RARE * fragment,
        *reading.features,
    )
    return np.concatenate([own, *(margins.get(voter, _UNHEARD) for voter in VOTERS[1:])])


@dataclass(frozen=True)
class Stack:
    """A logistic regression for each language and head."""

    names: np.ndarray
    # By language, head and input.
    weights: np.ndarray
    bias: np.ndarray

    def logits(self, inputs: np.ndarray, language: int) -> np.ndarray:
        return (self._weights[language] * inputs).sum(axis=1) + self.bias[language]

    @cached_property
    def _weights(self) -> np.ndarray:
        columns = {name: at for at, name in enumerate(self.names.tolist())}
        padded = np.pad(self.weights, ((0, 0), (0, 0), (0, 1)))
        return padded[:, :, [columns.get(name, -1) for name in INPUTS]]


@dataclass(frozen=True)
class Calibration:
    """A monotone map from the stack's log-odds to the log-odds of the score."""

    # By language and head: the three rising values that become PRESET_SCORES.
    knots: np.ndarray

    def logits(self, raw: np.ndarray, language: int) -> list[float]:
        return [_map(value, *knots) for value, knots in zip(raw.tolist(), self._knots[language], strict=True)]

    @cached_property
    def _knots(self) -> list[list[list[float]]]:
        return self.knots.tolist()


def _map(value: float, low: float, middle: float, high: float) -> float:
    step = logit(PRESET_SCORES[-1])
    within = min(max(value, low), high)
    return (
        step * (within - middle) / (high - middle if within > middle else middle - low) + (value - within) / 2
    )


def sigmoid(value: float) -> float:
    return 0.5 + math.tanh(value / 2) / 2


def logit(score: float) -> float:
    score = min(max(score, 1e-9), 1 - 1e-9)
    return math.log(score / (1 - score))
