"""What follows "if" is supposed, not stated."""

from ..scene import Scene
from ..terms import Match


def weigh(cue: Match, scene: Scene) -> float:
    return -1 if scene.has("if") and scene.last_before(["if"], cue, scene.clause(cue)[0]) else 0
