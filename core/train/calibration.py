"""Chooses the log-odds at which each preset alerts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..assessment import FALSE_ALERT_RATES
from ..detect.cascade import Cascade
from ..detect.linear import ALERT, DISTRESS, HEADS, URGENT
from ..detect.passages import LANGUAGES, language_of
from ..detect.stack import Calibration
from ..errors import InputError
from .examples import UNASKED
from .measures import f_curve

CLEARED = -30.0
FEWEST_ORDINARY = 2_000
_PRESETS = ("sensitive", "balanced", "quiet")
# The share of ordinary chat that each preset calls distress. In Chinese a smaller one finds enough.
_DISTRESS_RATES = {"en": (0.024, 0.015, 0.005), "zh": (0.014, 0.01, 0.003)}
# The share of ordinary chat from whose scores the rarer ones are extrapolated.
_TAIL = 0.006


class Aim(NamedTuple):
    """A few thousand rows measure the stated rates loosely, so thresholds aim at only a share of them."""

    a_row: float
    most: float


_AIM = Aim(1 / 9_000, 0.8)
# The encoder's gate, left open while measuring, stops some more.
AIM_UNGATED = Aim(1 / 5_500, 1)


def by_f(raw: np.ndarray, targets: np.ndarray) -> Calibration:
    """`balanced` has the best F on unseen rows, and the other presets lie a fixed step to either side."""
    middles = np.zeros(len(HEADS))
    for head in HEADS:
        rows = targets[:, head] != UNASKED
        if len(np.unique(targets[rows, head])) == 2:
            scores, values = f_curve(targets[rows, head], raw[rows, head])
            # F is flat and noisy around its peak, so take the middle of the plateau.
            plateau = np.flatnonzero(values >= values.max() - 0.005)
            low, high = scores[min(plateau[-1] + 1, len(scores) - 1)], scores[plateau[0]]
            middles[head] = np.clip((max(low, -3) + high) / 2, -3, 3)
    return Calibration(np.tile(middles[:, None] + (-1, 0, 1), (len(LANGUAGES), 1, 1)))


def by_rates(fallback: Calibration, raw: np.ndarray, languages: np.ndarray, aim: Aim = _AIM) -> Calibration:
    """Each preset stays under its false-alert rate, in each language that has enough ordinary rows."""
    knots = fallback.knots.copy()
    rates = np.array([FALSE_ALERT_RATES[preset] for preset in _PRESETS]) / 10_000
    for language in range(len(LANGUAGES)):
        usual = raw[languages == language]
        if len(usual) >= FEWEST_ORDINARY:
            aims = _tail_quantiles(usual[:, ALERT], rates * min(len(usual) * aim.a_row, aim.most))
            # Where the tail is heavier than the fitted one, the stated rates must still hold on these rows.
            first_quiet = np.sort(usual[:, ALERT])[::-1][(rates * len(usual)).astype(int)]
            knots[language, ALERT] = np.maximum(aims, first_quiet + 0.01)
            knots[language, DISTRESS] = np.quantile(
                usual[:, DISTRESS], 1 - np.array(_DISTRESS_RATES[LANGUAGES[language]])
            )
            knots[language, :URGENT] = _rising(knots[language, :URGENT])
    return Calibration(knots)


def check_ordinary(texts: Sequence[str]) -> None:
    most = np.bincount([language_of(text) for text in texts], minlength=1).max()
    if most < FEWEST_ORDINARY:
        raise InputError(
            f"too few ordinary messages: a false-alert rate needs {FEWEST_ORDINARY:,} in one language "
            f"that are not among the training rows, and there are {most:,}"
        )


def read_ordinary(cascade: Cascade, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each text's highest log-odds for each head, and its language."""
    raw = [
        np.max([vote.raw for vote in votes], axis=0)
        if isinstance(votes, list)
        else np.full(len(HEADS), CLEARED)
        for votes in cascade.read_many(texts)
    ]
    return np.array(raw), np.array([language_of(text) for text in texts])


def _tail_quantiles(scores: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """Log-odds fall off exponentially, and a fitted tail is steadier than the two or three highest rows."""
    top = np.sort(scores)[-round(len(scores) * _TAIL) - 1 :].clip(-8)
    return top[0] + np.mean(top[1:] - top[0]) * np.log(_TAIL / rates)


def _rising(knots: np.ndarray) -> np.ndarray:
    steps = np.arange(knots.shape[-1]) * 0.2
    return np.maximum.accumulate(knots.clip(-5) - steps, axis=-1) + steps
