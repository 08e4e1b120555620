"""Laughter, or a trifle given as the cause, marks a figure of speech."""

from ..scene import Scene
from ..terms import Match


def weigh(cue: Match, scene: Scene) -> float:
    if not (scene.has("laughter") or scene.has("trifle")):
        return 0
    near = scene.around(cue, 12)
    if scene.beside("earnest", cue, near):
        return 0
    # People also laugh to soften what they mean, so laughter alone takes little away.
    return (-1.5 if scene.beside("laughter", cue, near) else 0) + (
        -3 if scene.beside("trifle", cue, near) else 0
    )
