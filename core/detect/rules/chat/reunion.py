"""Someone who says when they will be back is only signing off."""

from ..scene import Scene
from ..terms import Match


def weigh(cue: Match, scene: Scene) -> float:
    # Only a vague leaving is explained by it; a stated plan stands.
    if cue.term.kind not in ("goodbye", "plan") or cue.term.points > 4:
        return 0
    return -3.5 if scene.beside("reunion", cue, scene.setting(cue, 12)) else 0
