"""A bare word of death is a wish when a word of longing stands in its clause, however it is put."""

from ..scene import Scene
from ..terms import Match
from .subject import find_subject, is_writer


def weigh(cue: Match, scene: Scene) -> float:
    if cue.term.kind != "death" or not scene.beside("longing", cue, clause := scene.clause(cue)):
        return 0
    return 2 if is_writer(cue, scene, clause[0]) or not find_subject(cue, scene, clause[0]) else 0
