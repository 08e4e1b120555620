"""A plan, means at hand, a time, a goodbye or an act under way make a risk urgent."""

from collections.abc import Iterator

from ...assessment import Reason
from .evidence import Evidence
from .scene import Scene, is_risk
from .terms import RISK_KINDS

_SIGNS = {"in_progress": 7.0, "plan": 5.5, "goodbye": 5.5, "means": 5.5, "method": 2.5}
# A time or a resolve says more beside an act than beside a wish: "I want to die today" names no act.
_ACTS = {"plan", "means", "goodbye", "method", "in_progress", "thoughts", "mention", "attempt"}
_BESIDE_ACT, _BESIDE_WISH = 3.5, 2.5
_CONVINCING = 3.5


def urgency_points(evidence: Evidence, company: list[Evidence], scene: Scene) -> dict[Reason, float]:
    """The points for each sign of urgency in and around one cue."""
    signs: dict[Reason, float] = {}
    for found in (evidence, *company):
        if is_risk(found.cue):
            belief = min(found.points / _CONVINCING, 1) / (2 if "past" in found.rules else 1)
            for reason, points in _signs(found, scene):
                signs[reason] = max(signs.get(reason, 0), points * belief)
    return signs


def _signs(found: Evidence, scene: Scene) -> Iterator[tuple[Reason, float]]:
    kind, near = found.cue.term.kind, scene.around(found.cue, 10)
    if kind in _SIGNS:
        yield RISK_KINDS[kind], _SIGNS[kind]
    points = _BESIDE_ACT if kind in _ACTS else _BESIDE_WISH
    if scene.within("imminent", *near):
        yield Reason.TIME, points
    if scene.within("resolve", *near):
        yield Reason.PLAN, points
