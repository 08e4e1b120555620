"""A time close at hand turns a hint of a method, a plan or a goodbye into a warning."""

from ..scene import Scene
from ..terms import Match


def weigh(cue: Match, scene: Scene) -> float:
    if (
        cue.term.kind not in ("method", "means", "mention", "in_progress", "plan", "goodbye", "wish")
        or cue.term.points < 3
    ):
        return 0
    return 1 if scene.beside("imminent", cue, scene.setting(cue, 6)) else 0
