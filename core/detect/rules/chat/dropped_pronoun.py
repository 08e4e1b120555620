"""Chat leaves out "I": a cue that opens its clause, with nobody named, is the writer's own."""

from ..scene import Scene
from ..terms import Match
from .subject import find_subject


def weigh(cue: Match, scene: Scene) -> float:
    if find_subject(cue, scene, scene.sentence(cue)[0]):
        return 0
    lead = scene.text[scene.clause(cue)[0] : cue.start]
    if len(lead) <= 5 if scene.is_chinese(cue) else len(lead.split()) <= 2:
        return 0.5
    # A long run-up probably holds a subject that the lists do not know.
    return -0.5 if scene.is_chinese(cue) else -1.5
