"""A plan, means at hand, a time, a goodbye or an act under way make a risk urgent."""

from ...assessment import Reason
from .evidence import Evidence
from .scene import Scene, is_risk
from .terms import RISK_KINDS

_SIGNS = {"in_progress": 7.0, "plan": 5.5, "goodbye": 5.5, "means": 5.0, "method": 2.5}
# A time makes an intention urgent, but not a wish or a memory: "I want to die tonight" names no act.
_TIME = {"plan": 3.0, "means": 3.0, "goodbye": 3.0, "method": 3.0, "in_progress": 2.0, "thoughts": 2.5}
_CONVINCING = 4.0


def urgency_points(evidence: Evidence, company: list[Evidence], scene: Scene) -> dict[Reason, float]:
    """The points for each sign of urgency in and around one cue."""
    signs: dict[Reason, float] = {}
    for found in (evidence, *company):
        if not is_risk(found.cue):
            continue
        kind, belief = found.cue.term.kind, min(found.points / _CONVINCING, 1)
        if "past" in found.rules:
            belief /= 2
        if kind in _SIGNS:
            signs[RISK_KINDS[kind]] = max(signs.get(RISK_KINDS[kind], 0), _SIGNS[kind] * belief)
        if scene.within("imminent", *scene.sentence(found.cue)):
            signs[Reason.TIME] = max(signs.get(Reason.TIME, 0), _TIME.get(kind, 1.5) * belief)
    return signs
