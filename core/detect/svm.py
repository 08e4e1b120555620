"""The RBF SVM that three of the voters share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# Support vectors are stored in 8 bits: this many steps to a standard deviation.
STEPS = 24


@dataclass(frozen=True)
class Scaler:
    """Standardises features. An absent one (NaN) takes the mean, and so is neutral."""

    mean: np.ndarray
    # Zero for a feature that never varied in training.
    scale: np.ndarray

    def steps(self, features: np.ndarray) -> np.ndarray:
        steps = np.rint((features - self.mean) * self.scale * STEPS)
        steps[np.isnan(steps)] = 0
        return np.maximum(np.minimum(steps, 127), -127).astype(np.float32)


@dataclass(frozen=True)
class RbfSvm:
    scaler: Scaler
    supports: np.ndarray
    gamma: np.ndarray
    # A row for each support vector, a column for each head.
    weights: np.ndarray
    bias: np.ndarray

    def margins(self, features: np.ndarray, further: np.ndarray | float = 0.0) -> np.ndarray:
        """One text's margin for each head. `further` is its distance from each support in other features."""
        steps = self.scaler.steps(features)
        # Not `@`: BLAS would wake a thread on every core for this small product.
        products = np.einsum("fs,f->s", self._supports, steps)
        distances = (self._norms + steps @ steps - 2 * products) * unit(len(steps))
        distances += further
        return np.vecdot(self._weights, np.exp(-float(self.gamma) * distances)) + self.bias

    @cached_property
    def _supports(self) -> np.ndarray:
        return np.ascontiguousarray(self.supports.T, np.float32)

    @cached_property
    def _weights(self) -> np.ndarray:
        return np.ascontiguousarray(self.weights.T, np.float32)

    @cached_property
    def _norms(self) -> np.ndarray:
        return np.square(self._supports).sum(axis=0)


def unit(width: int) -> float:
    """Scales a squared distance in steps, so that two unrelated texts are about 2 apart."""
    return 1 / (STEPS**2 * width)
