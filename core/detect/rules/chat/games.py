"""In games and in computing, dying and killing are everyday words."""

from ..scene import Scene
from ..terms import Match
from .subject import is_writer


def weigh(cue: Match, scene: Scene) -> float:
    if not scene.has("game") or scene.beside("earnest", cue, scene.around(cue, 12)):
        return 0
    if scene.beside("game", cue, clause := scene.clause(cue)):
        # A long text holds such words by chance; a player's remark is short.
        return -1.5 if scene.is_long and is_writer(cue, scene, clause[0]) else -4
    if not scene.beside("game", cue, scene.setting(cue, 10)):
        return 0
    return -1.5 if cue.term.literal else -2.5
