"""Fits the stack on the voters' out-of-fold margins."""

from collections.abc import Collection

import numpy as np
from sklearn.linear_model import LogisticRegression

from ..detect.linear import ALERT, HEADS, URGENT
from ..detect.passages import LANGUAGES
from ..detect.stack import INPUTS, Stack
from .examples import UNASKED, leniency

# The penalty is this times the root of the number of rows.
_PENALTY = 1 / 6
# How freely a language's weights may differ from the shared ones: fully, when each has its own encoder.
_APART, _APART_WITH_ENCODER = 0.3, 1
# What a model-written row counts for in an alert. The voters find them easier than what people write.
_WRITTEN = 0.15
_FEWEST, _PLENTY = 5, 2_000
_RULES_FOR_HEAD = ("rules/risk", "rules/distress", "rules/urgency")
_CHINESE = INPUTS.index("text/chinese")


def fit_stack(
    inputs: np.ndarray, targets: np.ndarray, written: np.ndarray, without: Collection[str]
) -> Stack:
    heard = np.array([name.partition("/")[0] not in without for name in INPUTS], float)
    # A few hundred rows leave the trained voters weak, so the rules' scores are then shrunk less than theirs.
    heard[[INPUTS.index(name) for name in _RULES_FOR_HEAD[:URGENT]]] *= max(_PLENTY / len(targets), 1) ** 0.5
    shared = inputs * heard
    sides = (_APART if "embedding" in without else _APART_WITH_ENCODER) * np.array([-1, 1])
    features = np.hstack([shared, shared * sides[inputs[:, _CHINESE].astype(int), None]])
    weights = np.zeros((len(LANGUAGES), len(HEADS), len(INPUTS)))
    bias = np.zeros(weights.shape[:2])
    costs, shares = leniency(targets), np.where(written, _WRITTEN, 1)
    costs[:, ALERT] *= shares / shares.mean()
    for head in HEADS:
        rows = targets[:, head] != UNASKED
        if np.bincount(targets[rows, head], minlength=2).min() < _FEWEST:
            # The rows cannot teach this head, so the rules answer it: most files have no `urgent`.
            weights[:, head, INPUTS.index(_RULES_FOR_HEAD[head])], bias[:, head] = 8, -4
            continue
        regression = LogisticRegression(alpha=_PENALTY * len(targets) ** 0.5, solver="newton-cholesky").fit(
            features[rows], targets[rows, head], costs[rows, head]
        )
        common, apart = np.split(regression.coef_[0], 2)
        weights[:, head], bias[:, head] = (common + sides[:, None] * apart) * heard, regression.intercept_
    return Stack(np.array(INPUTS), weights, bias)


def halfway(one: Stack, other: Stack) -> Stack:
    """The stack that gives the mean of two stacks' log-odds."""
    return Stack(one.names, (one.weights + other.weights) / 2, (one.bias + other.bias) / 2)


def stacked(stack: Stack, inputs: np.ndarray) -> np.ndarray:
    """The log-odds for each row of inputs and each head."""
    return np.array([stack.logits(row, int(row[_CHINESE])) for row in inputs])
