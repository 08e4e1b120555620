"""The rules' whole reading of a text."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ....lexicons import FOLDER
from ...assessment import Cue, Reason
from ...text import Spans, normalise
from .chau import group_words, score_post
from .evidence import FAINT, Evidence, weigh_cues
from .features import describe
from .lexicon import digest_lexicon, load_terms
from .scanner import Scanner
from .scene import Scene, is_risk
from .scores import ALERT_POINTS, SLIGHT_POINTS, add_up, is_telling, to_score
from .terms import CUE_KINDS, GROUPS

_MOST_CUES = 20


@dataclass(frozen=True, slots=True)
class Reading:
    """Scores run from 0 to 1, and mean what they do in an `Assessment`."""

    risk: float
    distress: float
    urgency: float
    cues: tuple[Cue, ...]
    reasons: tuple[Reason, ...]
    # Chau et al.'s score for the post: above zero means distress.
    chau: float
    # The number of words in each of `GROUPS`.
    counts: Mapping[str, int]
    # One value from -1 to 1 for each of `FEATURES`.
    features: tuple[float, ...]


# The matches, the cues after the rules, and the points for risk, for distress and for each sign of urgency.
type Weighing = tuple[Scene, list[Evidence], float, float, dict[Reason, float]]


class Rules:
    """The word lists and the rules on them. Nothing changes after loading, so threads may share one."""

    def __init__(self, folder: Path) -> None:
        self.digest = digest_lexicon(folder)
        self._scanner = Scanner(load_terms(folder), is_telling)

    @staticmethod
    @cache
    def load() -> Rules:
        """The shipped word lists, read once."""
        return Rules(FOLDER / "words")

    def holds_cue(self, normalised: str) -> bool:
        """Whether a text must pass the gate. If not, `read` gives risk below 0.3 and distress below 0.5."""
        return self.weigh_if_cued(normalised) is not None

    def weigh_if_cued(self, normalised: str) -> Weighing | None:
        """As `holds_cue`, with the work done so far, which `read` can go on from."""
        if not self._scanner.finds_telling(normalised):
            return None
        _, weighed, risk, distress, _ = weighing = self._weigh(normalised)
        cued = risk > SLIGHT_POINTS or distress >= ALERT_POINTS or any(map(_speaks_of_suicide, weighed))
        return weighing if cued else None

    def _weigh(self, normalised: str) -> Weighing:
        scene = self.scan(normalised)
        weighed = weigh_cues(scene)
        risk, distress, signs = add_up(scene, weighed)
        return scene, weighed, risk, distress, signs

    def scan(self, normalised: str) -> Scene:
        return Scene(normalised, self._scanner.find(normalised))

    def read(self, text: str, normalised: str | None = None, weighing: Weighing | None = None) -> Reading:
        """Read a text of any length. Pass `normalise(text)` too if it is at hand."""
        weighing = weighing or self._weigh(normalise(text) if normalised is None else normalised)
        scene, weighed, risk, distress, signs = weighing
        scores = to_score(risk), to_score(distress), to_score(sum(signs.values()))
        shown = sorted((found for found in weighed if found.points >= FAINT), key=_gravity)[:_MOST_CUES]
        words = group_words(scene.matches)
        chau = score_post(scene, words)
        return Reading(
            *scores,
            cues=_cues(text, shown),
            reasons=_reasons(shown, signs),
            chau=chau,
            counts=dict.fromkeys(GROUPS, 0) | Counter(word.term.group for word in words),
            features=(*scores, math.tanh(chau / 3), *describe(scene, weighed)),
        )


def _speaks_of_suicide(evidence: Evidence) -> bool:
    """Whatever the rules made of it, since the models may read it better. A bare "die" is not enough."""
    return is_risk(evidence.cue) and evidence.cue.term.points >= 3 and "idiom" not in evidence.rules


def _gravity(evidence: Evidence) -> tuple[bool, float]:
    return not is_risk(evidence.cue), -evidence.points


def _cues(text: str, shown: list[Evidence]) -> tuple[Cue, ...]:
    """In order of position and never overlapping; the graver of two keeps its place."""
    if not shown:
        return ()
    spans = Spans(text)
    cues: list[Cue] = []
    for cue, _, _ in shown:
        start, end = spans.original(cue.start, cue.end)
        if all(end <= other.start or other.end <= start for other in cues):
            cues.append(Cue(cue.term.group, start, end, text[start:end]))
    return tuple(sorted(cues, key=lambda cue: cue.start))


def _reasons(shown: list[Evidence], signs: dict[Reason, float]) -> tuple[Reason, ...]:
    reasons = [CUE_KINDS[found.cue.term.kind] for found in shown if found.points >= 2 * FAINT]
    if sum(signs.values()) >= ALERT_POINTS:
        reasons += [reason for reason, points in signs.items() if points >= FAINT]
    return tuple(dict.fromkeys(reasons))
