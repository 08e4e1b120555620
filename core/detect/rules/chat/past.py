"""What is over counts for less, and for little when the writer tells of getting better."""

from ..scene import Scene
from ..terms import Match


def weigh(cue: Match, scene: Scene) -> float:
    if not (scene.has("past") or scene.has("recovery")):
        return 0
    near = scene.sentence(cue) if scene.is_long else scene.around(cue, 25)
    past = scene.beside("past", cue, (scene.sentence(cue)[0], scene.clause(cue)[1]))
    if scene.within("still", *(scene.around(cue, 12) if past else scene.clause(cue))):
        return 0
    if scene.beside("recovery", cue, near):
        return -6 if past else -3
    # An attempt is always told in the past, and stays the strongest warning of another.
    return -2 if past and cue.term.kind != "attempt" else 0
