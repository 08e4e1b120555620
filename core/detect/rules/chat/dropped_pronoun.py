"""Chat leaves out "I": a cue that opens its clause, with nobody named, is the writer's own."""

from ..scene import Scene
from ..terms import Match
from .subject import find_subject, is_writer


def weigh(cue: Match, scene: Scene) -> float:
    # An English sentence that opens with the noun has no place for an "I".
    if cue.term.kind == "mention" and cue.term.points < 5 and not scene.is_chinese(cue):
        return 0
    start = scene.sentence(cue)[0]
    if find_subject(cue, scene, start) or is_writer(cue, scene, start):
        return 0
    return 0.5 if scene.words_between(scene.clause(cue)[0], cue.start) <= 3 else 0
