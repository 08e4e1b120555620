"""Laughter, a trifle given as the cause, or "so tired that…" marks a figure of speech."""

import re

from ..scene import Scene
from ..terms import Match

# Chinese exaggerates with a complement of degree: 热得想死, 排队排到想死.
_DEGREE = re.compile("(?<![觉想感直遇看听回不逼活找做得])[得到]我?(?:都|真|真的|好|快|只)?$")


def weigh(cue: Match, scene: Scene) -> float:
    near = scene.setting(cue, 12)
    if cue.term.literal or scene.beside("earnest", cue, near):
        return 0
    # People also laugh to soften what they mean, so laughter alone takes little away.
    points = -1.5 if scene.beside("laughter", cue, near) else 0
    if scene.beside("trifle", cue, near) or _DEGREE.search(scene.text, cue.start - 4, cue.start):
        points -= 1 if scene.hurts(cue, near) else 2.5
    return points
