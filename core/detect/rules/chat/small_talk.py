"""An exclamation amid talk that holds no other sign of pain is most likely just an exclamation."""

from ..scene import Scene
from ..terms import Match

_ENOUGH_WORDS = 4


def weigh(cue: Match, scene: Scene) -> float:
    if scene.is_long or cue.term.literal or cue.term.kind not in ("wish", "weary") or cue.term.points < 4.5:
        return 0
    start, end = near = scene.around(cue, 30)
    if scene.cues_beside(cue, near) or any(
        scene.within(kind, *near) for kind in ("earnest", "lasting", "still")
    ):
        return 0
    clause = scene.clause(cue)
    others = scene.words_between(start, clause[0]) + scene.words_between(clause[1], end)
    return -1.25 if others >= _ENOUGH_WORDS else 0
