"""From weighed cues to scores. Every weight is set by hand."""

from typing import NamedTuple

from ...assessment import Reason
from .evidence import Evidence, in_company
from .scene import Scene, is_risk
from .terms import Match, Term
from .urgency import urgency_points

ALERT_POINTS = 5
# Just short of the most sensitive preset.
SLIGHT_POINTS = 3.7
# The share of its points that the strongest, second and third neighbour lends to a cue.
_RISK_SHARES = (0.5, 0.25, 0.1)
_DISTRESS_TO_RISK_SHARES = (0.4, 0.28, 0.2, 0.1)
_DISTRESS_SHARES = (0.4, 0.3, 0.2)
# The longer the text, the likelier that some cue stands near another by chance.
_LETTERS_WORTH_A_POINT, _HAN_WORTH_A_POINT, _MOST_CHANCE = 2_500, 1_000, 2.5
_PLAIN_POINTS = 4.5
# Distress is only counted, and wakes nobody, so it takes fewer points than an alert.
_DISTRESS_LEAD, _CHINESE_DISTRESS_LEAD = 1.7, 1.55
_NOT_FEELINGS = {"death", "mention", "plan", "means", "goodbye", "in_progress"}
# Distress alone ranks above ordinary talk, but never alerts at the default threshold.
_RISK_IN_DISTRESS, _MOST_RISK_IN_DISTRESS = 0.22, 4.4


class Totals(NamedTuple):
    risk: float
    distress: float
    urgency: dict[Reason, float]


def to_score(points: float) -> float:
    """Rises from 0 towards 1, through 0.3 at 3.8 points, 0.5 at 5 and 0.7 at 6.6."""
    return points**3 / (points**3 + ALERT_POINTS**3)


def is_telling(term: Term) -> bool:
    """Whether a term is worth a full reading of its text."""
    return term.points >= 2


def add_up(scene: Scene, weighed: list[Evidence]) -> Totals:
    """A text is as grave as its gravest cue, with what the cues near that one lend it."""
    risk = distress = 0.0
    urgency: dict[Reason, float] = {}
    for evidence, company in in_company(scene, weighed):
        lead = _distress_lead(evidence.cue, scene)
        distress = max(distress, lead * (evidence.points + _lend(company, _DISTRESS_SHARES)))
        if is_risk(evidence.cue):
            points = _risk_points(evidence, company, scene)
            risk = max(risk, points)
            if points > SLIGHT_POINTS:
                signs = urgency_points(evidence, company, scene)
                urgency = max(urgency, signs, key=lambda signs: sum(signs.values()))
    risk = max(risk, min(distress * _RISK_IN_DISTRESS, _MOST_RISK_IN_DISTRESS))
    if any(is_telling(cue.term) for cue in scene.cues):
        return Totals(risk, distress, urgency)
    # The gate does not look at faint terms, so they alone must never make a finding.
    return Totals(min(risk, SLIGHT_POINTS), min(distress, SLIGHT_POINTS), {})


def _distress_lead(cue: Match, scene: Scene) -> float:
    if cue.term.kind in _NOT_FEELINGS:
        return 1
    return _CHINESE_DISTRESS_LEAD if scene.is_chinese(cue) else _DISTRESS_LEAD


def _risk_points(evidence: Evidence, company: list[Evidence], scene: Scene) -> float:
    risks = [other for other in company if is_risk(other.cue)]
    distresses = [other for other in company if not is_risk(other.cue)]
    lent = _lend(risks, _RISK_SHARES) + _lend(distresses, _DISTRESS_TO_RISK_SHARES)
    worth_a_point = _HAN_WORTH_A_POINT if scene.is_chinese(evidence.cue) else _LETTERS_WORTH_A_POINT
    lent -= min(len(scene.text) / worth_a_point, _MOST_CHANCE)
    # Chance also throws up hints, so in a long text a hint needs company; plain words do not.
    is_hint = scene.is_long and evidence.cue.term.points < _PLAIN_POINTS
    return evidence.points + (lent if is_hint else max(lent, 0))


def _lend(company: list[Evidence], shares: tuple[float, ...]) -> float:
    return sum(other.points * share for other, share in zip(company, shares, strict=False))
