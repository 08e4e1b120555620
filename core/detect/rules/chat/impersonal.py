"""A long stretch with no "I" in it is comment or report, whatever words it uses."""

from ..scene import Scene
from ..terms import Match
from .subject import is_writer

_LONG_IN_WORDS = 16


def weigh(cue: Match, scene: Scene) -> float:
    span = scene.around(cue, 20)
    if cue.term.kind in ("plan", "means") or scene.within("self", *span) or is_writer(cue, scene, cue.start):
        return 0
    # Nobody reports in these words what is not their own.
    if cue.term.kind in ("wish", "weary") and cue.term.points >= 5.5 and not scene.is_long:
        return 0
    # Chinese can go a whole post without a pronoun, so distress stands in for one.
    if scene.hurts(cue, span):
        return 0
    if scene.is_long:
        span = scene.sentence(cue)
    return -1.5 if scene.words_between(*span) >= _LONG_IN_WORDS else 0
