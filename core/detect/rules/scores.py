"""From points to scores. All weights are set by hand; five points make a score of 0.5."""

from .evidence import Evidence
from .scene import is_risk

# The share of its points that the strongest, second and third neighbour lends to a cue.
_RISK_SHARES = (0.5, 0.25, 0.1)
_DISTRESS_TO_RISK_SHARES = (0.25, 0.15, 0.1)
_DISTRESS_SHARES = (0.4, 0.3, 0.2)
# Distress is only counted, and wakes nobody, so it takes fewer points than an alert.
_DISTRESS_LEAD = 1.35


def to_score(points: float) -> float:
    """Rises from 0 towards 1, through 0.3 at 3.8 points, 0.5 at 5 and 0.7 at 6.6."""
    return points**3 / (points**3 + 5**3)


def risk_points(evidence: Evidence, company: list[Evidence]) -> float:
    if not is_risk(evidence.cue):
        # Distress alone never alerts, but ranks above ordinary talk.
        return min(distress_points(evidence, company) * 0.25, 4.4)
    risks = [other for other in company if is_risk(other.cue)]
    distresses = [other for other in company if not is_risk(other.cue)]
    return evidence.points + _lend(risks, _RISK_SHARES) + _lend(distresses, _DISTRESS_TO_RISK_SHARES)


def distress_points(evidence: Evidence, company: list[Evidence]) -> float:
    return _DISTRESS_LEAD * (evidence.points + _lend(company, _DISTRESS_SHARES))


def _lend(company: list[Evidence], shares: tuple[float, ...]) -> float:
    return sum(other.points * share for other, share in zip(company, shares, strict=False))
