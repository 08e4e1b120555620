"""A cue counts for more when writers say it of themselves."""

from ..scene import Scene
from ..terms import Match
from .subject import find_subject


def weigh(cue: Match, scene: Scene) -> float:
    if find_subject(cue, scene, scene.clause(cue)[0]) == "self":
        return 1
    return 0.5 if find_subject(cue, scene, scene.sentence(cue)[0]) == "self" else 0
