"""An exclamation amid talk that holds no other sign of pain is most likely just an exclamation."""

from ..scene import Scene
from ..terms import Match

_ENOUGH_WORDS = 4
_LONGEST_CHINESE_EXCLAMATION = 5


def _is_blunt(cue: Match, scene: Scene) -> bool:
    """Only such phrases serve as exclamations."""
    if scene.is_chinese(cue):
        return cue.term.points >= 4.5 and cue.end - cue.start <= _LONGEST_CHINESE_EXCLAMATION
    return cue.term.points >= 5


def weigh(cue: Match, scene: Scene) -> float:
    if scene.is_long or cue.term.literal or cue.term.kind not in ("wish", "weary"):
        return 0
    if not _is_blunt(cue, scene):
        return 0
    start, end = near = scene.around(cue, 30)
    if scene.cues_beside(cue, near) or any(
        scene.within(kind, *near) for kind in ("earnest", "lasting", "still")
    ):
        return 0
    clause = scene.clause(cue)
    others = scene.words_between(start, clause[0]) + scene.words_between(clause[1], end)
    return -1.25 if others >= _ENOUGH_WORDS else 0
