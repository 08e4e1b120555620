"""A reading as numbers in a fixed order, for the model that stacks the voters."""

import math

from .chat import RULES
from .evidence import Evidence
from .scene import Scene, is_risk
from .terms import CUE_KINDS

_TONES = ("self", "other", "you", "laughter", "trifle", "game", "media", "support", "recovery", "imminent")
FEATURES = (
    *("risk", "distress", "urgency", "chau", "risk_unweighed", "distress_unweighed"),
    *(f"cue:{kind}" for kind in CUE_KINDS),
    *(f"rule:{name}" for name in ("idiom", *RULES)),
    *(f"has:{kind}" for kind in _TONES),
)


def describe(scene: Scene, weighed: list[Evidence]) -> list[float]:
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
