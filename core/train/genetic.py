"""Chau et al.'s genetic algorithm, which picks the category SVM's features."""

from collections.abc import Callable

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from ..detect.svm import STEPS
from .measures import best_f
from .svm import fit_scaler

POPULATION, GENERATIONS = 30, 25
_CROSSOVER = 0.8
_FOLDS, _MOST_ROWS = 10, 8_000


def select_features(
    features: np.ndarray, labels: np.ndarray, seed: int, progress: bool = False
) -> np.ndarray:
    """One bit for each feature. The result is the same on any number of cores."""
    random = np.random.default_rng(seed)
    rows = random.permutation(len(labels))[:_MOST_ROWS]
    fitness = _cross_validated_f(features[rows], labels[rows])
    population = random.random((POPULATION, features.shape[1])) < 0.7
    # The full set competes too, and the fittest always survives, so the result is never less fit than it.
    population[0] = True
    best = population[0]
    with Parallel(n_jobs=-1, prefer="threads") as parallel:
        for _ in tqdm(range(GENERATIONS), "Choosing categories", leave=False, disable=not progress):
            scores = np.array(list(parallel(delayed(fitness)(genes) for genes in population)))
            best = population[scores.argmax()].copy()
            population = _breed(population, scores, random)
            population[0] = best
    return best


def _breed(population: np.ndarray, scores: np.ndarray, random: np.random.Generator) -> np.ndarray:
    count, width = population.shape
    # The wheel's slices are the gains over the least fit; F itself differs too little to select.
    slices = scores - scores.min() + 1e-6
    mothers, fathers = population[random.choice(count, (2, count), p=slices / slices.sum())]
    cuts = np.where(random.random(count) < _CROSSOVER, random.integers(width, size=count), width)
    children = np.where(np.arange(width) < cuts[:, None], mothers, fathers)
    return children ^ (random.random(children.shape) < 1 / width)


def _cross_validated_f(features: np.ndarray, labels: np.ndarray) -> Callable[[np.ndarray], float]:
    """A linear least-squares SVM stands in for the RBF one: its ten folds take a few milliseconds."""
    scaled = np.column_stack([fit_scaler(features).steps(features) / STEPS, np.ones(len(labels))])
    folds = np.array_split(scaled, _FOLDS)
    grams = np.array([fold.T @ fold for fold in folds])
    moments = np.array(
        [fold.T @ part for fold, part in zip(folds, np.array_split(labels, _FOLDS), strict=True)]
    )
    grams, moments = grams.sum(axis=0) - grams + 10 * np.eye(scaled.shape[1]), moments.sum(axis=0) - moments

    def fitness(genes: np.ndarray) -> float:
        if not genes.any():
            return 0.0
        kept, weights = np.append(genes, True), np.zeros(moments.shape)
        weights[:, kept] = np.linalg.solve(grams[:, kept][:, :, kept], moments[:, kept, None])[..., 0]
        return best_f(labels, np.concatenate([fold @ w for fold, w in zip(folds, weights, strict=True)]))[0]

    return fitness
