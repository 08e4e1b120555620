"""Fits an RBF SVM whose support vectors are a sample of the rows.

libsvm's time grows with the square of the rows and its model with their number. This reduced form has
the same kernel and the squared hinge loss, is exact up to `most` rows, and keeps a model to a few MB.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, cast

import numpy as np
from joblib import Parallel, cpu_count, delayed
from scipy import linalg, optimize
from sklearn.metrics import average_precision_score
from threadpoolctl import threadpool_limits

from ..detect.svm import RbfSvm, Scaler, unit
from .examples import UNASKED, costs, oversampled

_GRID_ROWS, _GRID_SUPPORTS = 4_000, 800
# Each fit holds a kernel matrix, which for the shipped model's rows takes over a gigabyte to make.
_MOST_AT_ONCE = 3


class Setting(NamedTuple):
    c: float
    gamma: float


GRID = tuple(Setting(*pair) for pair in product((1, 4, 16), (0.125, 0.25, 0.5)))


@dataclass(frozen=True)
class Problem:
    """The rows that a voter learns from."""

    targets: np.ndarray
    folds: np.ndarray
    seed: int

    def supports(self, rows: np.ndarray, most: int) -> np.ndarray:
        """A sample of the rows, in which the rarer class is drawn as often as over-sampling counts it."""
        chances = oversampled(self.targets[rows], self.seed).sum(axis=1, dtype=np.float64)
        random = np.random.default_rng(self.seed)
        return random.choice(rows, min(most, len(rows)), replace=False, p=chances / chances.sum())


# Given the rows to learn from, the support rows and a setting: a voter, and its margins for further rows.
type Fit[Voter] = Callable[[np.ndarray, np.ndarray, Setting, np.ndarray], tuple[Voter, np.ndarray]]


def cross_fit[Voter](fit: Fit[Voter], problem: Problem, most: int) -> tuple[Voter, np.ndarray, Setting]:
    """A voter fitted on all rows, each row's margins from one that never saw it, and the setting chosen."""
    setting = search_grid(fit, problem)
    margins = np.zeros(problem.targets.shape)

    def without(fold: int | None) -> Voter:
        rows, held_out = np.flatnonzero(problem.folds != fold), np.flatnonzero(problem.folds == fold)
        voter, margins[held_out] = fit(rows, problem.supports(rows, most), setting, held_out)
        return voter

    return _side_by_side(without, [None, *np.unique(problem.folds)])[0], margins, setting


def search_grid[Voter](fit: Fit[Voter], problem: Problem) -> Setting:
    """The setting with the best average precision on two folds, when fitted on a sample of the others."""
    held = np.isin(problem.folds, np.unique(problem.folds)[:2])
    rows = problem.supports(np.flatnonzero(~held), _GRID_ROWS)
    held_out, supports = np.flatnonzero(held)[: 2 * _GRID_ROWS], problem.supports(rows, _GRID_SUPPORTS)

    def merit(setting: Setting) -> float:
        margins, total = fit(rows, supports, setting, held_out)[1], 0.0
        for targets, column in zip(problem.targets[held_out].T, margins.T, strict=True):
            if 0 in targets and 1 in targets:
                total += float(
                    average_precision_score(targets[targets != UNASKED], column[targets != UNASKED])
                )
        return total

    return GRID[np.argmax(_side_by_side(merit, GRID))]


def _side_by_side[Job, Result](work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """A core for each fit. NumPy and SciPy each bring a BLAS, whose threads would fight over the cores."""
    with threadpool_limits(1):
        parallel = Parallel(min(cpu_count(), _MOST_AT_ONCE), require="sharedmem")
        return cast(list[Result], parallel(map(delayed(work), jobs)))


def fit_scaler(features: np.ndarray) -> Scaler:
    # A feature that is absent throughout counts as one that never varied.
    features = np.where(np.isnan(features).all(axis=0), 0, features)
    mean, spread = np.nanmean(features, axis=0), np.nanstd(features, axis=0)
    return Scaler(mean.astype(np.float32), ((spread > 1e-6) / spread.clip(1e-6)).astype(np.float32))


def fit_rbf(
    features: np.ndarray,
    problem: Problem,
    rows: np.ndarray,
    supports: np.ndarray,
    setting: Setting,
    held_out: np.ndarray,
    further: Callable[[np.ndarray], np.ndarray] | None = None,
) -> tuple[RbfSvm, np.ndarray]:
    """`further` gives some rows' distances from the supports in other features."""
    scaler = fit_scaler(features[rows])
    vectors = scaler.steps(features[supports])

    def kernel(some: np.ndarray) -> np.ndarray:
        steps = scaler.steps(features[some])
        distances = steps @ (-2 * vectors.T)
        distances += np.square(vectors).sum(axis=1)
        distances += np.square(steps).sum(axis=1)[:, None]
        distances *= unit(features.shape[1])
        if further:
            distances += further(some)
        distances *= -setting.gamma
        return np.exp(distances, out=distances)

    weights, bias = _solve(kernel(rows), kernel(supports), problem.targets[rows], setting.c, problem.seed)
    svm = RbfSvm(scaler, vectors.astype(np.int8), np.array(setting.gamma), weights, bias)
    return svm, kernel(held_out) @ weights + bias


def _solve(
    kernel: np.ndarray, own: np.ndarray, targets: np.ndarray, c: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Minimise the SVM's objective for all heads at once, in the basis where its penalty is a plain norm."""
    cost, signs = c * costs(targets, seed), np.where(targets == 1, 1, -1).astype(np.float32)
    root = linalg.cholesky(own + 0.01 * np.eye(len(own), dtype=np.float32), check_finite=False)
    centre = kernel.mean(axis=0)
    kernel -= centre
    # The bias moves every margin at once, so it takes smaller steps than the weights.
    pace = 0.2

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        point = flat.reshape(len(own) + 1, -1).astype(np.float32)
        return linalg.solve_triangular(root, point[:-1], check_finite=False), point[-1] * pace

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights, bias = unpack(flat)
        slack = np.maximum(1 - signs * (kernel @ weights + bias), 0)
        pull, plain = -2 * cost * signs * slack, flat[: weights.size]
        gradient = linalg.solve_triangular(root, (pull.T @ kernel).T, trans=1, check_finite=False)
        loss = plain @ plain / 2 + (cost * slack**2).sum(dtype=np.float64)
        return loss, np.append(gradient.ravel() + plain, pull.sum(axis=0) * pace)

    start = np.zeros((len(own) + 1) * targets.shape[1])
    options = {"maxiter": 100, "ftol": 1e-4}
    weights, bias = unpack(
        optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
    )
    return weights, bias - centre @ weights
