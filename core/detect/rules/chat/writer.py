"""A cue counts for more when writers say it of themselves."""

from ..scene import Scene
from ..terms import Match
from .subject import is_writer


def weigh(cue: Match, scene: Scene) -> float:
    if is_writer(cue, scene, scene.clause(cue)[0]):
        return 1
    return 0.5 if scene.within("self", *scene.sentence(cue)) else 0
