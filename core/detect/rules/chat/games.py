"""In games and in computing, dying and killing are everyday words."""

from ..scene import Scene
from ..terms import Match


def weigh(cue: Match, scene: Scene) -> float:
    if not scene.has("game") or scene.beside("earnest", cue, scene.around(cue, 12)):
        return 0
    if scene.beside("game", cue, scene.clause(cue)):
        return -4
    if not scene.beside("game", cue, scene.setting(cue, 10)):
        return 0
    return -1.5 if cue.term.literal else -2.5
