"""What is over counts for less, and for little when the writer tells of getting better."""

from ..scene import Scene
from ..terms import Match


def weigh(cue: Match, scene: Scene) -> float:
    if not (scene.has("past") or scene.has("recovery")):
        return 0
    recovered = scene.beside("recovery", cue, scene.around(cue, 25))
    past = scene.beside("past", cue, scene.sentence(cue))
    if scene.within("lasting", *scene.clause(cue)) and not past:
        return 0
    if recovered:
        return -6 if past else -3
    return -1.5 if past and not scene.within("lasting", *scene.around(cue, 16)) else 0
