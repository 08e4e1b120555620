"""Those who offer help, or ask how to give it, use the same words as those who need it."""

from ..scene import Scene
from ..terms import Match
from .subject import is_writer


def weigh(cue: Match, scene: Scene) -> float:
    if not scene.has("support") or not scene.beside("support", cue, scene.setting(cue, 16)):
        return 0
    return -1 if is_writer(cue, scene, scene.clause(cue)[0]) else -4
