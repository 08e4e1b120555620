"""Precision, recall, F and their intervals."""

import numpy as np
from scipy import stats

_RESAMPLES = 2_000


def f_curve(labels: np.ndarray, scores: np.ndarray, beta: float = 1) -> tuple[np.ndarray, np.ndarray]:
    """The scores from the highest down, and F with the threshold at each."""
    order = np.argsort(-scores, kind="stable")
    hits = np.cumsum(labels[order])
    return scores[order], (1 + beta**2) * hits / (beta**2 * hits[-1] + np.arange(1, len(hits) + 1))


def best_f(labels: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    """The best F, and its threshold."""
    thresholds, values = f_curve(labels, scores)
    return float(values.max()), float(thresholds[values.argmax()])


def precision_recall_f(labels: np.ndarray, flagged: np.ndarray) -> dict[str, float]:
    hits, alerts, positives = int((labels & flagged).sum()), int(flagged.sum()), int(labels.sum())
    return {
        "precision": hits / max(alerts, 1),
        "recall": hits / max(positives, 1),
        "f1": 2 * hits / max(alerts + positives, 1),
    }


def f_interval(labels: np.ndarray, flagged: np.ndarray) -> tuple[float, float]:
    """The 95% bootstrap interval of F. Resampling rows is drawing the counts of the four outcomes."""
    shares = np.bincount(2 * labels + flagged, minlength=4) / len(labels)
    _, false, missed, hits = np.random.default_rng(0).multinomial(len(labels), shares, _RESAMPLES).T
    low, high = np.quantile(2 * hits / np.maximum(2 * hits + false + missed, 1), (0.025, 0.975))
    return float(low), float(high)


def share_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% Wilson interval of a share."""
    low, high = stats.binomtest(count, total).proportion_ci(method="wilson")
    return float(low), float(high)
