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
from .chat import RULES
from .chau import group_words, score_post
from .evidence import FAINT, Evidence, in_company, weigh_cues
from .lexicon import digest_lexicon, load_terms
from .scanner import Scanner
from .scene import Scene, is_risk
from .scores import distress_points, risk_points, to_score
from .terms import CUE_KINDS, GROUPS, RISK_KINDS, Term
from .urgency import urgency_points

_TONES = ("self", "other", "you", "laughter", "trifle", "game", "media", "support", "recovery", "imminent")
FEATURES = (
    *("risk", "distress", "urgency", "chau", "risk_unweighed", "distress_unweighed"),
    *(f"cue:{kind}" for kind in CUE_KINDS),
    *(f"rule:{name}" for name in ("idiom", *RULES)),
    *(f"has:{kind}" for kind in _TONES),
)
_MOST_CUES = 20
# Without a telling term no score reaches the most sensitive preset, so the gate never hides a finding.
_UNTOLD_POINTS = 3.7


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


class Rules:
    """The word lists and the rules on them. Nothing changes after loading, so threads may share one."""

    def __init__(self, folder: Path) -> None:
        self.digest = digest_lexicon(folder)
        self._scanner = Scanner(load_terms(folder), _is_telling)

    @staticmethod
    @cache
    def load() -> "Rules":
        """The shipped word lists, read once."""
        return Rules(FOLDER / "words")

    def holds_cue(self, normalised: str) -> bool:
        """Whether a text must pass the gate. If not, `read` scores it below 0.3 for risk and distress."""
        return self._scanner.finds_telling(normalised)

    def scan(self, normalised: str) -> Scene:
        return Scene(normalised, self._scanner.find(normalised))

    def read(self, text: str, normalised: str | None = None) -> Reading:
        """Read a text of any length. Pass `normalise(text)` too if it is at hand."""
        normalised = normalise(text) if normalised is None else normalised
        matches = self._scanner.find(normalised)
        scene, words = Scene(normalised, matches), group_words(matches)
        weighed = weigh_cues(scene)
        risk = distress = 0.0
        signs: dict[Reason, float] = {}
        for evidence, company in in_company(scene, weighed):
            points = risk_points(evidence, company)
            risk, distress = max(risk, points), max(distress, distress_points(evidence, company))
            if is_risk(evidence.cue) and points >= _UNTOLD_POINTS:
                signs = max(signs, urgency_points(evidence, company, scene), key=lambda s: sum(s.values()))
        if not any(_is_telling(cue.term) for cue in scene.cues):
            risk, distress = min(risk, _UNTOLD_POINTS), min(distress, _UNTOLD_POINTS)
        scores = to_score(risk), to_score(distress), to_score(sum(signs.values()))
        shown = sorted((found for found in weighed if found.points >= FAINT), key=_gravity)[:_MOST_CUES]
        chau = score_post(scene, words)
        return Reading(
            *scores,
            cues=_cues(text, shown),
            reasons=_reasons(shown, signs),
            chau=chau,
            counts=dict.fromkeys(GROUPS, 0) | Counter(word.term.group for word in words),
            features=(*scores, math.tanh(chau / 3), *_features(scene, weighed)),
        )


def _is_telling(term: Term) -> bool:
    return term.points >= 2


def _gravity(evidence: Evidence) -> tuple[bool, float]:
    return not is_risk(evidence.cue), -evidence.points


def _cues(text: str, shown: list[Evidence]) -> tuple[Cue, ...]:
    """In order of position and never overlapping; the graver of two keeps its place."""
    spans = Spans(text) if shown else None
    cues: list[Cue] = []
    for cue, _, _ in shown:
        assert spans
        start, end = spans.original(cue.start, cue.end)
        if all(end <= other.start or other.end <= start for other in cues):
            cues.append(Cue(cue.term.group, start, end, text[start:end]))
    return tuple(sorted(cues, key=lambda cue: cue.start))


def _reasons(shown: list[Evidence], signs: dict[Reason, float]) -> tuple[Reason, ...]:
    reasons = [CUE_KINDS[found.cue.term.kind] for found in shown if found.points >= 2 * FAINT]
    if signs.get(Reason.TIME, 0) >= 2:
        reasons.append(Reason.TIME)
    return tuple(dict.fromkeys(reasons))


def _features(scene: Scene, weighed: list[Evidence]) -> list[float]:
    """The strongest cue of each kind, and what the rules did to the cue that looked gravest before them."""
    kinds = dict.fromkeys(CUE_KINDS, 0.0)
    unweighed = {True: 0.0, False: 0.0}
    for cue, points, _ in weighed:
        kinds[cue.term.kind] = max(kinds[cue.term.kind], points)
        unweighed[is_risk(cue)] = max(unweighed[is_risk(cue)], cue.term.points)
    gravest = max(weighed, key=lambda found: (is_risk(found.cue), found.cue.term.points), default=None)
    fired = gravest.rules if gravest else {}
    return [
        *(min(points / 10, 1) for points in (*unweighed.values(), *kinds.values())),
        *(math.tanh(fired.get(name, 0) / 4) for name in ("idiom", *RULES)),
        *(float(scene.has(kind)) for kind in _TONES),
    ]
