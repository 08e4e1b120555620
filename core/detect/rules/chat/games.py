"""In games and in computing, dying and killing are everyday words."""

from ..scene import Scene
from ..terms import Match


def weigh(cue: Match, scene: Scene) -> float:
    if not scene.has("game") or scene.beside("earnest", cue, scene.around(cue, 12)):
        return 0
    if scene.beside("game", cue, scene.sentence(cue)):
        return -4
    return -1.5 if scene.beside("game", cue, scene.around(cue, 8)) else 0
